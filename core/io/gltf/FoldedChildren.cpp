#include "core/io/gltf/FoldedChildren.h"

#include "core/bake/Placement.h"
#include "core/base/Names.h"
#include "core/io/gltf/Attachments.h"

#include <ranges>

namespace keyarc::gltf {

bool hasOwn(const Node& node, Property property)
{
    return !std::ranges::equal(node.values.numbers(property), infoOf(property).defaults);
}

FoldedChildren::FoldedChildren(const Document& document, const BakedScene& baked, const AnimationWriter& animations)
    : m_still(baked.still)
{
    QSet<NodeId> needed;
    for (const Shared<Node>& node : m_still.nodes) {
        needed.insert(node->parent);
        if (node->skin) {
            needed.unite({node->skin->joints.begin(), node->skin->joints.end()});
        }
    }
    for (const BakedChannel& channel : baked.channels | std::views::join) {
        needed.insert(channel.node);
    }
    for (const Shared<Node>& node : m_still.nodes) {
        if (node->parent != noNode && !node->passthrough.empty() && !needed.contains(node->id)
            && document.find(node->id) && folds(*node, animations)) {
            m_byParent[node->parent].push_back(&*node);
            m_all.insert(node->id);
        }
    }
}

std::span<const Node* const> FoldedChildren::of(NodeId parent) const
{
    const auto found = m_byParent.find(parent);
    return found == m_byParent.end() ? std::span<const Node* const>() : std::span(found->second);
}

bool FoldedChildren::folds(const Node& node, const AnimationWriter& animations) const
{
    const Node& parent = m_still.node(node.parent);
    const std::span siblings = of(node.parent);
    const auto same = std::ranges::find(siblings, node.type, &Node::type);
    const auto isPlain = [&](Property property, int index, double usual) {
        const Product product = animations.simplified({1, {{node.id, property, index}}});
        return product == Product{usual};
    };
    if (!isPlain(Property::Visible, 0, 1)) {
        return false;
    }
    if (node.passthrough.contains(attachedMark)) {
        const auto isUnmoved = [&](Property property) { return !hasOwn(node, property); };
        return infoOf(node.type).equipment && parent.type != node.type && same == siblings.end()
            && std::ranges::all_of(transformParts, isUnmoved);
    }
    const auto isLike = [&](const Node& first) {
        return first.mesh == node.mesh && first.materials == node.materials && first.skin == node.skin
            && std::ranges::equal(first.values.numbers(Property::Weights), node.values.numbers(Property::Weights));
    };
    return node.passthrough.contains(instanceMark) && node.mesh && !parent.mesh && isPlain(Property::Opacity, 0, 1)
        && isPlain(Property::Color, 0, 1) && isPlain(Property::Color, 1, 1) && isPlain(Property::Color, 2, 1)
        && (same == siblings.end() || isLike(**same));
}

std::map<std::string, Eigen::MatrixXf> FoldedChildren::instancesOf(NodeId parent, Output& output) const
{
    std::map<std::string, Eigen::MatrixXf> arrays;
    const auto count = std::ranges::count(of(parent), NodeType::Mesh, &Node::type);
    for (Eigen::Index column = 0; const Node* node : of(parent)) {
        if (node->type != NodeType::Mesh) {
            continue;
        }
        auto numbers =
            output.resolved(node->passthrough, instanceMark).get<std::map<std::string, std::vector<double>>>();
        for (int part = 0; const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            const auto own = node->values.numbers(transformParts[part++]);
            numbers[name].assign(own.begin(), own.end());
        }
        for (const auto& [name, own] : numbers) {
            Eigen::MatrixXf& array = arrays[name];
            array.size() == 0 ? void(array.setZero(std::ssize(own), count)) : void();
            std::copy_n(own.begin(), std::min(std::ssize(own), array.rows()), array.col(column).begin());
        }
        ++column;
    }
    return arrays;
}

QHash<NodeId, QString> FoldedChildren::namesOnReading() const
{
    QStringList names;
    std::vector<NodeId> ids;
    for (const Shared<Node>& node : m_still.nodes) {
        if (!contains(node->id)) {
            names << node->name;
            ids.push_back(node->id);
        }
    }
    QHash<NodeId, QString> byId;
    for (const auto& [parent, folded] : m_byParent) {
        const Node& holder = m_still.node(parent);
        bool taken = holder.mesh || holder.type == NodeType::Camera;
        for (const NodeType type : {NodeType::Camera, NodeType::Light, NodeType::Mesh}) {
            for (int number = 0;
                 const Node* node : folded | std::views::filter([&](const Node* at) { return at->type == type; })) {
                if (type != NodeType::Mesh && !std::exchange(taken, true)) {
                    byId[node->id] = holder.name;
                } else {
                    names << attachedName(holder.name,
                                          type == NodeType::Mesh ? QString::number(++number) : infoOf(type).name);
                    ids.push_back(node->id);
                }
            }
        }
    }
    for (std::size_t at = 0; const QString& name : uniqueNames(names)) {
        byId[ids[at++]] = name;
    }
    return byId;
}

} // namespace keyarc::gltf

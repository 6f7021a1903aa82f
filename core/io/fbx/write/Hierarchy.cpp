#include "core/base/Names.h"
#include "core/io/fbx/write/Writing.h"

#include <ranges>

/// Decides which nodes are joints, and adds the helper nodes that importers need.
namespace keyarc::fbx {
namespace {

class Arranger {
public:
    explicit Arranger(FbxWriting& writing)
        : m_writing(writing)
        , m_still(writing.baked.still)
    {
        std::ranges::for_each(m_still.nodes, [&](const Shared<Node>& node) { m_names.insert(node->name); });
    }

    void arrange()
    {
        for (const NodeId holder : m_writing.baked.holders) {
            if (Node& node = m_still.editNode(holder); node.mesh && node.mesh->indices.empty()) {
                node.mesh->positions.size() > 0
                    ? void(m_writing.lost << QString("The lines and points of “%1”").arg(node.name))
                    : void();
                node.mesh = nullptr;
                node.skin = nullptr;
            }
        }
        markJoints();
        holdMovingMeshes();
        std::ranges::for_each(m_still.nodes, [&](const Shared<Node>& node) {
            m_writing.models[node->id].joint = m_joints.contains(node->id);
        });
    }

private:
    NodeId addChild(NodeId parent, const QString& suffix)
    {
        // Its id must not be that of a control that was dropped.
        const NodeId id = std::max(m_still.nextId(), m_writing.document.nextId());
        Node child{id, {}, uniqueName(m_still.node(parent).name + suffix, m_names), NodeType::Empty, parent};
        m_names.insert(child.name);
        return m_still.nodes.emplace_back(std::move(child))->id;
    }

    [[nodiscard]] static bool isBare(const Node& node) { return !node.mesh && !infoOf(node.type).equipment; }

    /// A skin's links must be joints, and so must the nodes between them. A model has only one attribute, so one that
    /// has another gets a child as its joint. A skin needs no link to its own node, which unweighted vertices follow.
    void markJoints()
    {
        std::map<NodeId, NodeId> standIns;
        for (const auto nodes = m_still.nodes; const Shared<Node>& node : nodes) {
            node->type == NodeType::Joint&& isBare(*node) ? void(m_joints.insert(node->id)) : void();
            if (!node->skin) {
                continue;
            }
            Skin skin = *node->skin;
            for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
                NodeId& joint = skin.joints[slot];
                if (joint == node->id && skin.inverseBinds[slot].isApprox(Affine::Identity(), 1e-9)) {
                    continue;
                }
                if (!isBare(m_still.node(joint))) {
                    joint = standIns.contains(joint) ? standIns[joint] : standIns[joint] = addChild(joint, " joint");
                }
                m_joints.insert(joint);
            }
            m_still.editNode(node->id).skin = std::make_shared<Skin>(std::move(skin));
        }
        const std::vector<int> order = parentsFirst(m_still);
        QSet<NodeId> aboveJoints;
        for (const int index : order | std::views::reverse) {
            if (const Node& node = *m_still.nodes[index]; m_joints.contains(node.id) || aboveJoints.contains(node.id)) {
                aboveJoints.insert(node.parent);
            }
        }
        for (const int index : order) {
            if (const Node& node = *m_still.nodes[index];
                m_joints.contains(node.parent) && aboveJoints.contains(node.id) && isBare(node)) {
                m_joints.insert(node.id);
            }
        }
    }

    /// Blender drops the keys of a mesh whose parent is a joint or a skeleton's group, so the mesh goes on a child.
    void holdMovingMeshes()
    {
        QSet<NodeId> skeletal = m_joints;
        std::ranges::for_each(m_joints, [&](NodeId joint) { skeletal.insert(m_still.node(joint).parent); });
        skeletal.remove(noNode);
        std::set<NodeId> moving;
        for (const BakedChannel& channel : m_writing.baked.channels | std::views::join) {
            const Node& node = m_still.node(channel.node);
            const auto own = node.values.numbers(channel.property);
            if (channel.property != Property::Weights && node.mesh && !node.skin && skeletal.contains(node.parent)
                && !channel.sampler.holds(Numbers::Map(own.data(), std::ssize(own)))) {
                moving.insert(node.id);
            }
        }
        QHash<NodeId, NodeId> holders;
        for (const NodeId id : moving) {
            Node& holder = m_still.editNode(holders[id] = addChild(id, " shape"));
            holder.mesh = std::exchange(m_still.editNode(id).mesh, nullptr);
            holder.values.setList(Property::Weights, m_still.node(id).values.numbers(Property::Weights));
        }
        std::ranges::for_each(m_writing.baked.holders, [&](NodeId& holder) { holder = holders.value(holder, holder); });
        for (BakedChannel& channel : m_writing.baked.channels | std::views::join) {
            channel.node =
                channel.property == Property::Weights ? holders.value(channel.node, channel.node) : channel.node;
        }
    }

    FbxWriting& m_writing;
    Document& m_still;
    QSet<QString> m_names;
    QSet<NodeId> m_joints;
};

} // namespace

void arrangeHierarchy(FbxWriting& writing)
{
    Arranger(writing).arrange();
}

} // namespace keyarc::fbx

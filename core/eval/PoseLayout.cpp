#include "core/eval/PoseLayout.h"

#include "core/eval/constraints/Constraint.h"
#include "core/eval/secondary/SecondaryMotion.h"

#include <set>

namespace keyarc {
namespace {

enum Mobility : char { Still, Moving, Special };

std::vector<Mobility> ownMotions(const Document& document, const Clip& clip, const PoseLayout& layout)
{
    std::vector<Mobility> motions;
    motions.reserve(document.nodes.size());
    for (const NodePose& node : layout.fixed.nodes) {
        const auto isOn = [&](const ConstraintType& type) {
            return std::ranges::any_of(type.switches, [&](Property property) { return node.values.flag(property); });
        };
        const bool special = std::ranges::any_of(constraintTypes(), isOn) || node.node->type == NodeType::Path
            || SecondaryMotion::mayMove(node);
        motions.push_back(special ? Special : Still);
    }
    const auto note = [&](const Address& address) {
        const PropertyInfo& info = infoOf(address.property);
        if (const int index = info.owner == Owner::Node ? document.indexOf(address.owner) : -1; index >= 0) {
            motions[index] = std::max(motions[index], info.transform ? Moving : Special);
        }
    };
    std::ranges::for_each(clip.channels | std::views::keys, note, &ChannelId::address);
    std::ranges::for_each(clip.stripAddresses(), note);
    for (const Rig& rig : layout.rigs) {
        std::ranges::for_each(rig.members, [&](NodeId id) { motions[document.indexOf(id)] = Special; });
        std::ranges::for_each(rig.limbs, [&](const Limb& limb) { motions[document.indexOf(limb.target)] = Special; });
    }
    const auto correct = [&](const auto& part) {
        std::ranges::for_each(part.tops(), [&](NodeId id) { motions[document.indexOf(id)] = Special; });
    };
    std::ranges::for_each(layout.fliers, correct);
    std::ranges::for_each(layout.springs, correct);
    return motions;
}

/// Which nodes are placed after which, so that the work for one body need not look at the others.
class Followers {
public:
    Followers(const Document& document, const Links& links, std::span<const int> order)
        : m_document(document)
        , m_order(order)
        , m_ranks(order.size())
        , m_next(order.size())
    {
        for (int rank = 0; const int index : order) {
            m_ranks[index] = rank;
            std::vector<NodeId> leaders = links.needsOf(*document.nodes[index]);
            leaders.push_back(document.nodes[index]->parent);
            std::erase(leaders, noNode);
            std::ranges::for_each(leaders, [&](NodeId id) { m_next[rankOf(id)].push_back(rank); });
            ++rank;
        }
    }

    /// Its place in the order.
    [[nodiscard]] int rankOf(NodeId id) const { return m_ranks[m_document.indexOf(id)]; }

    /// The indices of these nodes and of all that follow them, however indirectly, in order.
    [[nodiscard]] std::vector<int> of(std::span<const NodeId> tops) const
    {
        std::set<int> ranks;
        std::ranges::for_each(tops, [&](NodeId id) { ranks.insert(rankOf(id)); });
        std::vector<int> indices;
        for (const int rank : ranks) { // It grows only ahead of the loop.
            indices.push_back(m_order[rank]);
            ranks.insert(m_next[rank].begin(), m_next[rank].end());
        }
        return indices;
    }

private:
    const Document& m_document;
    std::span<const int> m_order;
    std::vector<int> m_ranks;             ///< By index.
    std::vector<std::vector<int>> m_next; ///< By rank, the ranks of those that follow it directly.
};

void addPhysics(PoseLayout& layout, const Document& document, const Clip& clip, const Links& links)
{
    layout.fliers = fliersOf(document, clip, links);
    layout.springs = springSetsOf(document, clip);
    layout.smears =
        std::ranges::any_of(document.nodes, [](const auto& node) { return node->values.flag(Property::SmearLength); });
    if (layout.fliers.empty() && layout.springs.empty()) {
        return;
    }
    const Followers followers(document, links, layout.order);
    const auto addCarriage = [&](auto& part) {
        part.carriage = Carriage(document, links, followers.of(part.tops()), part.tops());
    };
    std::ranges::for_each(layout.fliers, addCarriage);
    std::ranges::for_each(layout.springs, addCarriage);
    std::ranges::sort(layout.fliers, {}, [&](const Flier& flier) { return followers.rankOf(flier.node); });
}

void markMattes(Pose& pose, const Document& document, std::span<const int> order)
{
    for (const NodePose& node : pose.nodes) {
        const int source = node.values.flag(Property::MatteSource)
            ? document.indexOf(node.values.choice<NodeId>(Property::MatteSource))
            : -1;
        if (source >= 0 && node.values.choice<MatteKind>(Property::MatteKind) != MatteKind::Clip) {
            pose.nodes[source].matte = source;
        }
    }
    for (const int index : order) {
        if (NodePose& node = pose.nodes[index]; node.matte < 0 && node.parent >= 0) {
            // A shape that is a matte stands for itself alone, and not for its children.
            const NodePose& parent = pose.nodes[node.parent];
            node.matte = parent.matte == node.parent && infoOf(parent.node->type).flat ? -1 : parent.matte;
        }
    }
}

bool flyAlike(const Flight& a, const Flight& b)
{
    return a.node == b.node && a.linked.body == b.linked.body;
}

/// Whether two channels give the same layout. Keys matter only on a link to another node, since they affect the order
/// in which nodes are placed.
bool areAlike(const ChannelMap::Entry& a, const ChannelMap::Entry& b)
{
    return a.first == b.first && (infoOf(a.first.address.property).type != ValueType::Node || a.second == b.second);
}

} // namespace

PoseLayout layoutOf(const Document& document, const Clip& clip)
{
    const Links links(document, clip);
    PoseLayout layout{.fixed = {.scene = document.scene}, .order = links.order(), .rigs = links.rigs()};
    Pose& fixed = layout.fixed;
    fixed.nodes.reserve(document.nodes.size());
    for (const Shared<Node>& node : document.nodes) {
        fixed.nodes.push_back({&*node, document.indexOf(node->parent), node->values});
    }
    for (const Shared<Material>& material : document.materials) {
        fixed.materials.push_back(material->values);
    }
    assign(fixed, document, clip.fixed);
    const auto fades = [](const Address& address) {
        using enum Property;
        return address.property == Opacity || address.property == Visible || address.property == Hidden
            || address.property == SlotDrawing;
    };
    layout.fades = std::ranges::any_of(clip.channels | std::views::keys, fades, &ChannelId::address)
        || std::ranges::any_of(clip.stripAddresses(), fades);

    addPhysics(layout, document, clip, links);
    markMattes(fixed, document, layout.order);

    std::vector<Mobility> motions = ownMotions(document, clip, layout);
    for (const int index : layout.order) {
        using Kind = PoseLayout::Kind;
        NodePose& node = fixed.nodes[index];
        inherit(fixed, node);
        if (motions[index] == Special) {
            layout.special.push_back(index);
            layout.moving.push_back({index, node.parent, Kind::Special});
        } else if (motions[index] == Moving || (node.parent >= 0 && motions[node.parent] != Still)) {
            motions[index] = Moving;
            const bool unscaled = node.values.flag(Property::InheritScale);
            const bool rested = node.values.rest().matrix() != Mat4::Identity();
            layout.moving.push_back({index, node.parent,
                                     unscaled     ? Kind::Unscaled
                                         : rested ? Kind::Rested
                                                  : Kind::Plain});
        } else {
            fixed.place(node);
        }
    }
    return layout;
}

bool haveOneLayout(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB)
{
    const auto haveOneSet = [](const auto& first, const auto& second) {
        return first.second.isSharedWith(second.second) || std::ranges::equal(*first.second, *second.second, areAlike);
    };
    return std::ranges::equal(a.nodes, b.nodes, &Shared<Node>::isSharedWith) && a.scene == b.scene
        && std::ranges::equal(a.materials, b.materials, &Shared<Material>::isSharedWith) && clipA.fixed == clipB.fixed
        && clipA.layers == clipB.layers && clipA.plants == clipB.plants && clipA.cycle == clipB.cycle
        && clipA.sprung == clipB.sprung && std::ranges::equal(clipA.flights, clipB.flights, flyAlike)
        && std::ranges::equal(clipA.stripAddresses(), clipB.stripAddresses())
        && std::ranges::equal(clipA.channels.pages(), clipB.channels.pages(), haveOneSet);
}

void assign(Pose& pose, const Document& document, const AddressValues& values)
{
    for (const auto& [address, value] : values) {
        const Owner owner = infoOf(address.property).owner;
        if (owner == Owner::Node) {
            pose.nodes[document.indexOf(address.owner)].values.set(address.property, address.index, value);
        } else if (owner == Owner::Scene) {
            pose.scene.set(address.property, address.index, value);
        } else if (const int material = document.indexOfMaterial(address.owner); material >= 0) {
            pose.materials[material].set(address.property, address.index, value);
        }
    }
}

void inherit(const Pose& pose, NodePose& node)
{
    const NodePose* parent = node.parent < 0 ? nullptr : &pose.nodes[node.parent];
    node.opacity = (parent ? parent->opacity : 1) * node.values.number(Property::Opacity);
    node.visible =
        (parent ? parent->visible : node.values.flag(Property::InScene)) && node.values.flag(Property::Visible);
    if (parent && parent->node->type == NodeType::Slot) {
        node.visible = node.visible && parent->values.choice<NodeId>(Property::SlotDrawing) == node.node->id;
    }
    node.hidden = (parent && parent->hidden) || node.values.flag(Property::Hidden);
    node.renders = (!parent || parent->renders) && node.values.flag(Property::Renders);
}

} // namespace keyarc

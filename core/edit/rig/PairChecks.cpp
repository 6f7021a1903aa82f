#include "core/edit/rig/PairChecks.h"

#include "core/base/Error.h"
#include "core/eval/rig/Character.h"

namespace keyarc {
namespace {

/// The most by which a bone's mirror image may miss its partner, as a share of their length. It is about 20°.
constexpr double mostBoneMismatch = 0.35;

/// The world-space vector from the node's parent to the node, at rest.
Vec3 restBone(const Pose& rest, NodeId id)
{
    return rest.of(id).origin() - rest.hierarchyWorld(rest.of(id)).translation();
}

/// `shortest` is the length that shorter bones count as having, since their directions mean little.
double boneMismatch(const Pose& rest, const Symmetry& symmetry, NodeId id, double shortest)
{
    const Vec3 own = restBone(rest, id);
    const Vec3 other = restBone(rest, symmetry.partnerOf(id));
    return (symmetry.reflection().linear() * own - other).norm()
        / std::max({own.norm(), other.norm(), shortest, 1e-100});
}

bool isChosenMiddle(const Node& node)
{
    return node.values.choice<NodeId>(Property::Pair) == node.id;
}

} // namespace

void requireSymmetry(const Pose& rest, const Clip& clip, const Symmetry& symmetry, NodeId root)
{
    const Document& document = *rest.document;
    const std::vector<NodeId> all = document.branches({&root, 1});
    if (symmetry.pairs.empty()
        && std::ranges::none_of(all, [&](NodeId id) { return isChosenMiddle(document.node(id)); })) {
        throw Error(QString("“%1” has no left and right pairs to exchange. Choose them, or what lies in the middle, in "
                            "Rig ▸ Left and Right")
                        .arg(document.node(root).name));
    }
    const bool jointed = std::ranges::any_of(all, [&](NodeId id) { return document.node(id).type == NodeType::Joint; });
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const NodeId hub = hubOf(document, clip, root);
    std::set<NodeId> shaping; // The pairs, and the trunk from the hips to each.
    Box3 body;
    for (const Pair& pair : symmetry.pairs) {
        if (pair.by == PairedBy::Limb || (jointed && document.node(pair.left).type != NodeType::Joint)) {
            continue;
        }
        body.extend(rest.of(pair.left).origin()).extend(rest.of(pair.right).origin());
        for (NodeId id = pair.left; id != hub && document.isWithin(id, hub); id = document.node(id).parent) {
            // In 2D the trunk and shoulders are seldom drawn square on, so they are not checked.
            if (const NodeId parent = document.node(id).parent; !flat || symmetry.partnerOf(parent) != parent) {
                shaping.insert(id);
            }
        }
    }
    const auto mismatchOf = [&](NodeId id) { return boneMismatch(rest, symmetry, id, body.diagonal().norm() / 10); };
    const auto worst = std::ranges::max_element(shaping, {}, mismatchOf);
    if (worst == shaping.end() || mismatchOf(*worst) <= mostBoneMismatch) {
        return;
    }
    const NodeId other = symmetry.partnerOf(*worst);
    throw Error(
        QString("The rest pose is not symmetric: “%1” %2. Pose the character evenly, select its joints and choose "
                "Rig ▸ Use This Pose as Rest")
            .arg(document.node(*worst).name,
                 other == *worst ? "is off the middle" : "does not mirror “" + document.node(other).name + "”"));
}

bool hasMirrorImage(const Pose& rest, const Symmetry& symmetry, NodeId node)
{
    const Document& document = *rest.document;
    const Node& own = document.node(node);
    if (symmetry.partnerOf(node) != node || isChosenMiddle(own)) {
        return true;
    }
    for (NodeId above = own.parent; above != noNode; above = document.node(above).parent) {
        if (symmetry.partnerOf(above) != above) {
            return false;
        }
    }
    // A limb is a chain of three joints or more that leaves the trunk to one side, and carries no pair.
    const std::vector<NodeId> branch = document.branches({&node, 1});
    const auto isJoint = [&](NodeId id) { return document.node(id).type == NodeType::Joint; };
    if (own.parent != noNode && isJoint(own.parent) && limbChildren(document, own.parent).size() > 1
        && std::ranges::count_if(branch, isJoint) >= 3
        && std::ranges::all_of(branch, [&](NodeId id) { return symmetry.partnerOf(id) == id; })
        && boneMismatch(rest, symmetry, node, restBone(rest, branch.back()).norm() / 2) > 2 * mostBoneMismatch) {
        throw Error(QString("“%1” lies to one side and has no partner. Choose one, or put it in the middle, in Rig ▸ "
                            "Left and Right")
                        .arg(own.name));
    }
    return true;
}

void choosePair(Document& document, NodeId node, NodeId partner)
{
    for (Shared<Node>& other : document.nodes) {
        if (const auto old = other->values.choice<NodeId>(Property::Pair);
            old != noNode && (old == node || old == partner)) {
            other.edit().values.setNumber(Property::Pair, noNode);
        }
    }
    document.editNode(node).values.setNumber(Property::Pair, partner);
    if (partner != noNode) {
        document.editNode(partner).values.setNumber(Property::Pair, node);
    }
}

} // namespace keyarc

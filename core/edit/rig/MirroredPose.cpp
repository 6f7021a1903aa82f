#include "core/edit/rig/MirroredPose.h"

#include "core/base/Error.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/PairChecks.h"
#include "core/edit/rig/PastedLimbs.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Track.h"
#include "core/eval/constraints/Constraint.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/NodeMirror.h"

#include <ranges>
#include <set>

namespace keyarc {
namespace {

/// The copied nodes, with the targets and poles of any tips in IK among them.
std::set<NodeId> copiedWithControls(const Clipboard& clipboard)
{
    std::set<NodeId> copied(clipboard.nodes.begin(), clipboard.nodes.end());
    for (const NodeId id : clipboard.nodes) {
        if (const NodePose& node = clipboard.shown->of(id); node.reach() && node.reach()->blend > 0) {
            copied.insert(
                {node.values.choice<NodeId>(Property::IkTarget), node.values.choice<NodeId>(Property::IkPole)});
        }
    }
    std::erase_if(copied, [&](NodeId id) { return id == noNode || clipboard.shown->of(id).node->skin; });
    return copied;
}

/// Maps the nodes of a copied pose, which may come from another clip or scene, to their mirror partners in this scene.
class PoseMirror {
public:
    PoseMirror(const Document& document, int clip, const Pose& copied, double rounds)
        : m_clip(*document.clips[clip])
        , m_copied(copied)
        , m_rounds(rounds)
        , m_symmetries(document, m_clip)
    {
        std::ranges::for_each(document.nodes, [this](const Shared<Node>& node) { m_named[node->name] = node->id; });
        for (const Limb& limb : limbsKnownTo(copied)) {
            m_served.insert({{limb.target, limb}, {limb.pole, limb}});
        }
    }

    /// The node's id in this scene, or noNode.
    [[nodiscard]] NodeId namesakeOf(NodeId copied) const
    {
        return m_named.value(m_copied.of(copied).node->name, noNode);
    }

    /// The copied limb of which the node is the target or the pole, or null.
    [[nodiscard]] const Limb* servedBy(NodeId copied) const
    {
        const auto limb = m_served.find(copied);
        return limb == m_served.end() ? nullptr : &limb->second;
    }

    /// The node that takes this one's pose, or noNode. A control has one only where the other side has IK.
    [[nodiscard]] NodeId partnerOf(NodeId copied)
    {
        const Limb* served = servedBy(copied);
        const NodeId own = namesakeOf(served ? served->tip : copied);
        if (own == noNode || namesakeOf(copied) == noNode
            || !hasMirrorImage(m_symmetries.rest(), symmetryAt(own), own)) {
            return noNode;
        }
        const NodeId other = symmetryAt(own).partnerOf(own);
        if (!served) {
            return other;
        }
        const Limb* limb = m_symmetries.limbAt(other);
        if (!limb) {
            return noNode;
        }
        return served->target == copied ? limb->target : limb->pole;
    }

    /// `to` is the node's partnerOf().
    [[nodiscard]] Rigging across(const NodePose& from, NodeId to, const Rigging& posed)
    {
        const Limb* served = servedBy(from.node->id);
        const Symmetry& symmetry = symmetryAt(namesakeOf(served ? served->tip : from.node->id));
        const NodeMirror mirror(m_symmetries.rest(), symmetry, namesakeOf(from.node->id), to);
        Rigging rigging = served ? mirror.directly(posed) : mirror.fromRest(posed);
        for (int axis = 0; axis < 3; ++axis) {
            rigging.position[axis] += m_rounds * m_clip.rootMotionOf({to, Property::Position, axis});
        }
        return rigging;
    }

private:
    const Symmetry& symmetryAt(NodeId member)
    {
        const Symmetry& symmetry = m_symmetries.of(member);
        if (const NodeId root = m_symmetries.rootOf(member); m_checked.insert(root).second) {
            requireSymmetry(m_symmetries.rest(), m_clip, symmetry, root);
        }
        return symmetry;
    }

    const Clip& m_clip;
    const Pose& m_copied;
    double m_rounds;
    Symmetries m_symmetries;
    QHash<QString, NodeId> m_named;
    std::map<NodeId, Limb> m_served; ///< The copied limbs, by target and by pole.
    std::set<NodeId> m_checked;      ///< Characters' roots.
};

/// Whether IK gives the limb another pose than its joints' keys do, as happens when the two sides' hinges differ.
bool bendsElsewhere(const Document& document, const EditContext& context, const Limb& limb)
{
    const Pose keyed = limbPose(document, context, limb, 0);
    const Pose solved = limbPose(document, context, limb);
    return std::ranges::any_of(limb.joints, [&](NodeId id) {
        return degreesBetween(keyed.of(id).rigged().rotation, solved.of(id).rigged().rotation) > 0.01;
    });
}

/// Keys the pole at the world-space point `wanted`, swung about the limb's axis onto the side where the pole is now.
void swingPoleFrom(Document& document, const EditContext& context, const Limb& limb, const Vec3& wanted)
{
    const Pose pose = limbPose(document, context, limb);
    const NodePose& pole = pose.of(limb.pole);
    const auto line = Eigen::ParametrizedLine<double, 3>::Through(pose.of(limb.joints.front()).origin(),
                                                                  pose.of(limb.target).origin());
    const Vec3 side = (pole.origin() - line.projection(pole.origin())).normalized();
    if (line.distance(wanted) > 1e-3 * line.distance(pole.origin())) {
        Rigging rigging = pole.rigged();
        moveToward(pose, pole, rigging, line.projection(wanted) + line.distance(wanted) * side, 1);
        keyValues(document, context, vectorValues(limb.pole, Property::Position, rigging.position));
    }
}

} // namespace

std::vector<NodeId> pasteMirrored(Document& document, const EditContext& context, const Clipboard& clipboard,
                                  double rounds)
{
    const std::set<NodeId> copied = copiedWithControls(clipboard);
    if (std::ranges::none_of(copied,
                             [&](NodeId id) { return document.findByName(clipboard.shown->of(id).node->name); })) {
        throw Error("Copy a pose of this scene's nodes first");
    }
    const Document before = document;
    const Clip& clip = *before.clips[context.clip];
    EditContext later = context;
    later.frame += rounds * (clip.end - clip.start);

    PoseMirror mirror(before, context.clip, *clipboard.shown, rounds);
    PoseMapping mapping{
        .copied = copied,
        .counterpart = [&](NodeId id) { return mirror.partnerOf(id); },
        .solved = [&](const NodePose& from, NodeId to) { return mirror.across(from, to, from.rigged()); }};
    std::map<NodeId, AddressValues> pasted;
    for (const NodeId from : copied) {
        const NodePose& node = clipboard.shown->of(from);
        const NodeId to = mirror.partnerOf(from);
        if (to == noNode || !before.isEditable(to)) {
            continue;
        }
        const bool control = mirror.servedBy(from) != nullptr;
        Rigging own = node.rigged();
        // A joint is pasted without IK stretch, and any other node without its constraints.
        own.position = control ? own.position : node.values.vector(Property::Position);
        own.rotation = control || node.reach() || own.solved > 0 ? own.rotation : node.values.rotation();
        const Rigging posed = mirror.across(node, to, own);
        AddressValues values = turnValues(document, later, to, posed.rotation);
        values.merge(vectorValues(to, Property::Position, posed.position));
        values.merge(vectorValues(to, Property::Scale, node.values.vector(Property::Scale)));
        for (const Property shared : {Property::IkBlend, Property::IkRoll, Property::IkRotation}) {
            if (node.reach() && takesPastedPose(before, clip, {to, shared})) {
                values[{to, shared}] = node.values.get(shared, 0);
            }
        }
        for (const auto& [property, sign] : {std::pair(Property::IkPivot, -1), std::pair(Property::Curl, 1)}) {
            if (node.values.flag(property) || playedValue(before, clip, {to, property}, later.frame).x() != 0) {
                values[{to, property}] = sign * node.values.get(property, 0);
            }
        }
        keyValues(document, later, pasted[to] = values);
        mapping.sources[to] = from;
    }
    const std::set<NodeId> completed = completeLimbs(document, before, later, *clipboard.shown, mapping);
    std::set<NodeId> keyed = completed;
    std::ranges::copy(pasted | std::views::keys, std::inserter(keyed, keyed.end()));
    if (keyed.empty()) {
        throw Error("Nothing that was copied has a partner that is unlocked and in view, and a target has none in a "
                    "clip where it is not in use. Copy the limb's joints, or see Rig ▸ Left and Right");
    }
    for (const Limb& limb : limbsOf(before, clip)) {
        // A limb pasted from IK to IK by its controls is matched again if its pole bends it the wrong way.
        if (std::ranges::all_of(chainOf(limb), [&](NodeId id) { return pasted.contains(id); })
            && pasted.contains(limb.target) && !completed.contains(limb.pole == noNode ? limb.target : limb.pole)
            && bendsElsewhere(document, later, limb)) {
            const Pose unmatched = limbPose(document, later, limb);
            matchIkToFk(document, later, limb);
            keyValues(document, later, pasted[limb.target]);
            if (keyed.contains(limb.pole)) {
                swingPoleFrom(document, later, limb, unmatched.of(limb.pole).origin());
            }
        }
    }
    return {keyed.begin(), keyed.end()};
}

} // namespace keyarc

#include "core/edit/MirroredPose.h"

#include "core/base/Error.h"
#include "core/edit/Character.h"
#include "core/edit/Matching.h"
#include "core/edit/Pairs.h"
#include "core/edit/RestPose.h"
#include "core/edit/Setting.h"
#include "core/motion/Constraints.h"

#include <set>

namespace keyarc {
namespace {

/// From the space of a node's position to the world, at rest.
Affine restSpace(const Pose& rest, NodeId id)
{
    return rest.hierarchyWorld(rest.of(id)) * rest.of(id).values.rest();
}

/// What `from` does, measured from its rest pose, done by `to` in the mirror. The two may have any axes. A target or a
/// pole has no rest pose to speak of, and mirrors its own place.
Rigging mirrored(const Pose& rest, const Symmetry& symmetry, NodeId from, NodeId to, const Rigging& posed, bool control)
{
    const Affine source = restSpace(rest, from);
    const Affine goal = restSpace(rest, to);
    if (!isInvertible(goal.linear())) {
        return posed;
    }
    const Affine across = goal.inverse() * symmetry.reflection() * source;
    const Quat turn = properTurn(across.linear());
    if (control) {
        return {across * posed.position, turn * posed.rotation * turn.conjugate()};
    }
    const Rigging home = rest.of(from).rigged();
    const Rigging other = rest.of(to).rigged();
    return {other.position + across.linear() * (posed.position - home.position),
            turn * posed.rotation * home.rotation.conjugate() * turn.conjugate() * other.rotation};
}

/// By their ids in this document, the copied nodes, with the targets and poles of any tips among them.
std::map<NodeId, const NodePose*> copiedNodes(const Document& document, const Clipboard& clipboard)
{
    std::map<NodeId, const NodePose*> copied;
    for (const NodeId id : clipboard.nodes) {
        const NodePose& node = clipboard.shown->of(id);
        for (const NodePose* own : {&node, clipboard.shown->linked(node, Property::IkTarget),
                                    clipboard.shown->linked(node, Property::IkPole)}) {
            if (const Node* same = own && !own->node->skin ? document.findByName(own->node->name) : nullptr) {
                copied[same->id] = own;
            }
        }
    }
    return copied;
}

/// Whether the pole takes the limb from the pose of its own keys, as it does where the two sides' hinges differ.
bool bendsElsewhere(const Document& document, const EditContext& context, const Limb& limb)
{
    const Pose keyed = limbPose(document, context, limb, 0);
    const Pose solved = limbPose(document, context, limb);
    return std::ranges::any_of(limb.joints, [&](NodeId id) {
        return degreesBetween(keyed.of(id).rigged().rotation, solved.of(id).rigged().rotation) > 0.01;
    });
}

/// Keys the pole at `wanted`, in the world, but swung about the limb onto the side where the pole is now.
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
    const auto copied = copiedNodes(document, clipboard);
    if (copied.empty()) {
        throw Error("Copy a pose of this scene's nodes first");
    }
    const Document before = document;
    const Clip& clip = *before.clips[context.clip];
    const Pose rest = restPose(before);
    const std::vector<Limb> limbs = limbsOf(before, clip);
    EditContext later = context;
    later.frame += rounds * (clip.end - clip.start);

    std::map<NodeId, Symmetry> symmetries;
    std::map<NodeId, AddressValues> pasted;
    std::set<NodeId> keyed;
    for (const auto& entry : copied) {
        const NodeId from = entry.first;
        const NodePose& node = *entry.second;
        const NodeId root = characterRoot(before, clip, from);
        const Symmetry& symmetry =
            symmetries.contains(root) ? symmetries[root] : symmetries[root] = symmetryOf(before, clip, root);
        const NodeId to = symmetry.partnerOf(from);
        const auto served =
            std::ranges::find_if(limbs, [&](const Limb& limb) { return limb.target == from || limb.pole == from; });
        if (served != limbs.end() && to == from && symmetry.partnerOf(served->tip) != served->tip) {
            continue; // The other side has no IK, and takes the solved joints instead.
        }
        const bool solved = served != limbs.end() || node.reach() || node.rigged().solved > 0;
        const Rigging own{node.values.vector(Property::Position), node.values.rotation()};
        Rigging posed = mirrored(rest, symmetry, from, to, solved ? node.rigged() : own, served != limbs.end());
        if (served == limbs.end()) {
            posed.position = mirrored(rest, symmetry, from, to, own, false).position; // Without any stretch.
        }
        for (int axis = 0; axis < 3; ++axis) {
            posed.position[axis] += rounds * clip.strideOf({to, Property::Position, axis});
        }
        AddressValues values = turnValues(document, later, to, posed.rotation);
        values.merge(vectorValues(to, Property::Position, posed.position));
        values.merge(vectorValues(to, Property::Scale, node.values.vector(Property::Scale)));
        for (const Property shared : {Property::IkBlend, Property::IkRoll, Property::IkRotation}) {
            if (node.reach() && linkOf(before, clip, to, Property::IkTarget) != noNode) {
                values[{to, shared}] = node.values.get(shared, 0);
            }
        }
        keyValues(document, later, pasted[to] = values);
        keyed.insert(to);
    }
    for (const Limb& limb : limbs) {
        if (keyed.contains(limb.tip) && (!keyed.contains(limb.target) || bendsElsewhere(document, later, limb))) {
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

#include "core/eval/rig/Reaching.h"

#include "core/eval/constraints/Constraint.h"
#include "core/eval/rig/Plants.h"
#include "core/rig/Solver.h"

namespace keyarc {
namespace {

int indexIn(std::span<const NodeId> nodes, NodeId id)
{
    const auto found = std::ranges::find(nodes, id);
    return found == nodes.end() ? -1 : static_cast<int>(found - nodes.begin());
}

NodePose& edited(Pose& pose, NodeId id)
{
    return pose.nodes[pose.document->indexOf(id)];
}

/// From the space in which `node` rotates to the space that its parent's rotation leaves.
Affine offsetFrom(const NodePose& parent, const NodePose& node, const Vec3& position)
{
    Affine offset = Affine(parent.stretch()) * node.values.rest() * Eigen::Translation3d(position);
    if (node.values.flag(Property::InheritScale)) {
        offset.linear() = parent.values.postRotation() * node.values.rest().linear();
    }
    return node.values.isOriented() ? offset * node.values.preRotation() : offset;
}

/// Rotates the tip toward the goal's rotation. The chain above it must be placed already.
void turnTip(const Pose& pose, const NodePose& tip, Rigging& rigging, const Pull& pull, bool planar)
{
    if (!pull.goal.rotation || pull.blend * pull.turnWeight <= 0) {
        return;
    }
    Bone bone{.limits = limitsOf(tip.values), .order = tip.values.angleOrder()};
    const Quat wanted = pose.rotationFor(tip, *pull.goal.rotation);
    const double angle = angleAbout(Vec3::UnitZ(), rigging.rotation * Vec3::UnitX(), wanted * Vec3::UnitX());
    bone.setTurn(planar ? Eigen::AngleAxisd(angle, Vec3::UnitZ()) * rigging.rotation : wanted);
    rigging.rotation = rigging.rotation.slerp(pull.blend * pull.turnWeight, bone.turn);
}

Reach reachOf(const Pose& pose, const Limb& limb, const Pull& pull, bool planar)
{
    const Vec3 tip = pose.of(limb.tip).origin();
    const Vec3 top = pose.of(limb.joints.front()).origin();
    double length = (tip - pose.of(limb.joints.back()).origin()).norm();
    for (std::size_t index = 1; index < limb.joints.size(); ++index) {
        length += (pose.of(limb.joints[index]).origin() - pose.of(limb.joints[index - 1]).origin()).norm();
    }
    const auto measured = [&](const Vec3& vector) { return planar ? vector.head<2>().norm() : vector.norm(); };
    // With a partial blend or soft IK the tip misses on purpose, so only the distance beyond the straight limb counts.
    const bool exact = pull.blend >= 1 && pull.goal.soft == 0;
    const double beyond = (measured(pull.goal.bearing.goal - top) - length) * (pull.goal.stretch < 1 ? 1 : 0);
    const double missed = exact ? measured(pull.goal.bearing.goal - tip) : std::max(beyond, 0.0);
    return {static_cast<int>(limb.joints.size()), pull.blend, pull.blend > 0 && length > 0 ? missed / length : 0};
}

} // namespace

JointLimits limitsOf(const PropertyValues& values)
{
    return {values.vector(Property::LimitMin), values.vector(Property::LimitMax)};
}

Affine solveSpace(const Pose& pose, NodeId top)
{
    return Eigen::Translation3d(pose.of(top).origin()) * Affine(pose.rotationSpace(pose.of(top)));
}

bool isPlanar(const Pose& pose, std::span<const NodeId> nodes)
{
    return pose.scene.choice<Space>(Property::Space) == Space::TwoD && std::ranges::all_of(nodes, [&](NodeId id) {
               const Vec3 axis = pose.rotationSpace(pose.of(id)).col(2);
               return axis.head<2>().norm() <= 1e-6 * axis.norm();
           });
}

Bones bonesOf(const Pose& pose, std::span<const NodeId> nodes)
{
    const bool planar = isPlanar(pose, nodes);
    Bones bones;
    for (const NodeId id : nodes) {
        const NodePose& node = pose.of(id);
        const Rigging rigging = node.rigged();
        Bone& bone = bones.emplace_back(Bone{.parent = indexIn(nodes, node.node->parent),
                                             .turn = rigging.rotation,
                                             .limits = limitsOf(node.values),
                                             .order = node.values.angleOrder(),
                                             .freedom = 1 - node.values.number(Property::Stiffness)});
        if (bone.parent >= 0) {
            bone.offset = offsetFrom(pose.nodes[node.parent], node, rigging.position);
            bone.offset.translation().z() *= planar ? 0 : 1;
            bone.offsetTurn = properTurn(bone.offset.linear());
        }
    }
    return bones;
}

Stance footprintOf(const Pose& pose, const NodePose& tip)
{
    return unrolled({tip.origin(), pose.worldTurn(tip) * offsetOf(tip.values, Property::IkOffset).conjugate()},
                    tip.values);
}

void solveRig(Pose& pose, const Rig& rig, std::span<const Pull> pulls)
{
    const Affine space = solveSpace(pose, rig.members.front());
    const bool planar = isPlanar(pose, rig.members);
    const bool solvable = isInvertible(space.linear());
    const Affine inward = solvable ? space.inverse() : Affine::Identity();
    const auto inside = [&](const Vec3& point) {
        return Vec3((inward * point).cwiseProduct(Vec3(1, 1, planar ? 0 : 1)));
    };
    std::vector<TipGoal> goals;
    for (std::size_t index = 0; index < pulls.size(); ++index) {
        const Limb& limb = rig.limbs[index];
        LimbGoal goal = pulls[index].goal;
        goal.bearing.goal = inside(goal.bearing.goal);
        goal.bearing.pole = goal.bearing.pole ? std::optional(inside(*goal.bearing.pole)) : std::nullopt;
        if (goal.rotation) {
            goal.rotation = properTurn(space.linear()).conjugate()
                * pose.worldTurn(pose.of(limb.tip)).slerp(pulls[index].turnWeight, *goal.rotation)
                * pose.of(limb.tip).values.postRotation().conjugate();
        }
        goals.push_back({indexIn(rig.members, limb.tip), static_cast<int>(limb.joints.size()),
                         solvable ? pulls[index].blend : 0, goal});
    }
    const Bones keyed = bonesOf(pose, rig.members);
    Bones bones = keyed;
    const std::vector<int> seeds = solveTree(bones, goals, planar);

    for (std::size_t member = 0; member < bones.size(); ++member) {
        NodePose& node = edited(pose, rig.members[member]);
        Rigging rigging = node.rigged();
        rigging.rotation = bones[member].turn.coeffs().allFinite() ? bones[member].turn : rigging.rotation;
        const Vec3 grown = bones[member].offset.translation() - keyed[member].offset.translation();
        if (!grown.isZero(0) && grown.allFinite() && node.parent >= 0) {
            const Mat3 own = pose.nodes[node.parent].stretch() * node.values.rest().linear();
            rigging.position += isInvertible(own) ? Vec3(own.inverse() * grown) : Vec3::Zero();
        }
        bool turnsOthers = false;
        for (std::size_t index = 0; index < pulls.size(); ++index) {
            if (std::ranges::count(rig.limbs[index].joints, node.node->id) > 0) {
                rigging.solved = std::max(rigging.solved, pulls[index].blend);
                turnsOthers = true;
            }
        }
        pose.rig(node, rigging);
        if (const auto limb = std::ranges::find(rig.limbs, node.node->id, &Limb::tip); limb != rig.limbs.end()) {
            const auto index = limb - rig.limbs.begin();
            turnsOthers ? void() : turnTip(pose, node, rigging, pulls[index], planar);
            rigging.reach = reachOf(pose, *limb, pulls[index], planar);
            rigging.reach->seed = seeds[index];
            pose.rig(node, rigging);
        }
    }
}

void reachTargets(Pose& pose, const Rig& rig)
{
    std::vector<Pull> pulls;
    for (const Limb& limb : rig.limbs) {
        const PropertyValues& values = pose.of(limb.tip).values;
        const NodePose& target = pose.of(limb.target);
        const double planted = target.rigging ? target.rigging->planted : 0;
        const double blend = values.number(Property::IkBlend);
        const bool turns = planted > 0 || values.flag(Property::IkRotation) || values.flag(Property::IkRoll)
            || values.flag(Property::IkPivot);
        const Stance stance = rolled({target.origin(), turns ? pose.worldTurn(target) : Quat::Identity()}, values);
        Pull& pull = pulls.emplace_back(Pull{{.bearing = {stance.place},
                                              .bend = values.vector(Property::IkBend),
                                              .soft = values.number(Property::IkSoft),
                                              .stretch = values.number(Property::IkStretch),
                                              .held = planted},
                                             raisedByPlant(blend, planted)});
        if (pull.blend <= 0) {
            continue;
        }
        if (limb.pole != noNode && blend > 0) {
            pull.goal.bearing.pole = pose.of(limb.pole).origin();
            pull.goal.bearing.poleWeight = blend / pull.blend; // A planted limb in FK keeps its keyed knee.
        }
        pull.turnWeight = raisedByPlant(blend * values.number(Property::IkRotation), planted) / pull.blend;
        if (pull.turnWeight > 0) {
            pull.goal.rotation = stance.turn * offsetOf(values, Property::IkOffset);
        }
    }
    solveRig(pose, rig, pulls);
}

} // namespace keyarc

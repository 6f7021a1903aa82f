#include "core/edit/rig/Feet.h"

#include "core/edit/rig/RestPose.h"
#include "core/eval/rig/Character.h"

namespace keyarc {
namespace {

bool isJoint(const Document& document, NodeId id)
{
    return id != noNode && document.node(id).type == NodeType::Joint;
}

std::vector<NodeId> jointsFrom(const Document& document, NodeId top)
{
    std::vector<NodeId> joints = document.branches({&top, 1});
    std::erase_if(joints, [&](NodeId id) { return !isJoint(document, id); });
    return joints;
}

Vec3 level(const Vec3& vector)
{
    return {vector.x(), 0, vector.z()};
}

/// Whether the joint has the shape of a shin that stands on `ankle`: about as long as its thigh, and upright.
bool standsOn(const Document& document, const Pose& rest, NodeId shin, const Vec3& ankle)
{
    const NodeId thigh = document.node(shin).parent;
    if (!isJoint(document, thigh) || limbChildren(document, thigh).size() != 1) {
        return false;
    }
    const Vec3 bone = ankle - rest.of(shin).origin();
    const double upper = (rest.of(shin).origin() - rest.of(thigh).origin()).norm();
    const auto marksItsEnd = [&](NodeId id) { return id == shin || (rest.of(id).origin() - ankle).norm() < upper / 3; };
    return bone.norm() > 0.4 * upper && bone.norm() < 2.5 * upper && bone.y() < -0.6 * bone.norm()
        && std::ranges::all_of(jointsFrom(document, shin), marksItsEnd);
}

} // namespace

Vec3 toeOf(const Document& document, const Pose& rest, const Limb& limb, const Vec3& bend)
{
    const Vec3 ankle = rest.of(limb.tip).origin();
    const double reach = (ankle - rest.of(limb.joints.front()).origin()).norm();
    const std::vector<NodeId> joints = jointsFrom(document, limb.tip);
    Vec3 toe = Vec3::Zero();
    for (const NodeId id : joints) {
        toe = std::max<Vec3>(toe, rest.of(id).origin() - ankle,
                             [](const Vec3& a, const Vec3& b) { return level(a).norm() < level(b).norm(); });
    }
    if (level(toe).norm() < 0.03 * reach) {
        return 0.2 * reach * level(bend).normalized() - std::clamp(ankle.y(), 0.0, 0.1 * reach) * Vec3::UnitY();
    }
    // A single joint below the ankle is the ball of the foot, and the toes go on from there.
    return joints.size() > 2 ? toe : Vec3(toe + 0.4 * level(toe));
}

bool standsOnGround(const Document& document, const Clip& clip, NodeId joint)
{
    const Vec3 place = restWorld(document, joint).translation();
    Box3 body(place);
    for (const NodeId id : jointsFrom(document, characterRoot(document, clip, joint))) {
        body.extend(restWorld(document, id).translation());
    }
    return place.y() - body.min().y() <= body.sizes().y() / 4;
}

NodeId shinOver(const Document& document, NodeId foot)
{
    const NodeId parent = document.node(foot).parent;
    if (!isJoint(document, foot) || !isJoint(document, parent) || limbChildren(document, parent).size() < 2
        || jointsFrom(document, foot).size() > 3) {
        return noNode;
    }
    const Pose rest = restPose(document);
    const Vec3 ankle = rest.of(foot).origin();
    Box3 body;
    std::pair nearest(HUGE_VAL, noNode);
    for (const NodeId id : jointsFrom(document, parent)) {
        body.extend(rest.of(id).origin());
        if (!document.isWithin(id, foot) && standsOn(document, rest, id, ankle)) {
            nearest = std::min(nearest, {(rest.of(id).origin() - ankle).norm(), id});
        }
    }
    return ankle.y() - body.min().y() < 0.15 * body.sizes().y() ? nearest.second : noNode;
}

} // namespace keyarc

#include "core/humanoid/ReferencePose.h"

#include "core/eval/rig/RestView.h"
#include "core/humanoid/Signals.h"
#include "core/scene/Units.h"

namespace keyarc {
namespace {

/// Half-way between a joint of the left limb and its partner.
Vec3 betweenLimbs(const WorldMotion& motion, const Humanoid& map, HumanBone left, int sample)
{
    return (motion[map[left]][sample].place + motion[map[sided(left, rightSide)]][sample].place) / 2;
}

Vec3 trunkDirection(const WorldMotion& motion, const Humanoid& map, int sample)
{
    return (betweenLimbs(motion, map, HumanBone::UpperArm, sample) - seatOf(motion, map, sample)).normalized();
}

/// From the feet to the seat.
Vec3 legsDirection(const WorldMotion& motion, const Humanoid& map, int sample)
{
    return (seatOf(motion, map, sample) - betweenLimbs(motion, map, HumanBone::Foot, sample)).normalized();
}

/// As uprightTurn() numbers them.
int nearestAxis(const Vec3& direction)
{
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return direction[axis] < 0 ? -axis - 1 : axis + 1;
}

/// The most that a limb's bone is from its partner's mirror image, in degrees.
double asymmetryOf(const WorldMotion& pose, const Humanoid& map)
{
    const auto at = [&](NodeId id) { return pose[id].front().place; };
    const Vec3 across = (at(map.leg(leftSide)[0]) - at(map.leg(rightSide)[0])).normalized();
    double worst = 0;
    for (const HumanBone upper : {HumanBone::UpperArm, HumanBone::UpperLeg}) {
        const auto left = map.limb(upper, leftSide);
        const auto right = map.limb(upper, rightSide);
        for (int bone = 0; bone < 2; ++bone) {
            const Vec3 own = at(left[bone + 1]) - at(left[bone]);
            const Vec3 other = at(right[bone + 1]) - at(right[bone]);
            const Vec3 mirrored = other - 2 * across * across.dot(other);
            worst = std::max(worst, toDegrees(std::atan2(own.cross(mirrored).norm(), own.dot(mirrored))));
        }
    }
    return worst;
}

WorldMotion restOf(const Document& document, const WorldMotion& motion)
{
    const Pose rest = restPose(document);
    WorldMotion pose{.nodes = motion.nodes};
    std::ranges::for_each(pose.nodes,
                          [&](const CarriedNode& node) { pose.tracks[node.id] = {rigidOf(rest.of(node.id).world)}; });
    return pose;
}

/// The pose with every joint's own rotation at zero. A file of animation alone often rests on its first frame, and
/// keeps its T-pose in its joints' pre-rotations.
WorldMotion zeroPoseOf(Document document, const WorldMotion& motion)
{
    for (const auto& [id, carrier] : motion.nodes) {
        if (document.node(id).type == NodeType::Joint) {
            PropertyValues& values = document.editNode(id).values;
            values.setNumber(Property::RotationMode, 0);
            values.setVector(Property::Rotation, Vec3::Zero());
        }
    }
    return restOf(document, motion);
}

/// The pose in which the skin that has most of the limbs was bound, at the rest pose's size.
std::optional<WorldMotion> bindPoseOf(const Document& document, const Humanoid& map, const WorldMotion& rest)
{
    std::map<NodeId, RigidTrack> bound;
    for (const Shared<Node>& node : document.nodes) {
        std::map<NodeId, RigidTrack> own;
        for (std::size_t slot = 0; node->skin && slot < node->skin->joints.size(); ++slot) {
            if (const Affine& inverse = node->skin->inverseBinds[slot];
                rest.tracks.contains(node->skin->joints[slot]) && isInvertible(inverse.linear())) {
                own[node->skin->joints[slot]] = {rigidOf(inverse.inverse())};
            }
        }
        bound = own.size() > bound.size() ? own : bound;
    }
    const auto [thigh, shin, foot] = map.leg(leftSide);
    if (!bound.contains(thigh) || !bound.contains(shin) || !bound.contains(map.arm(leftSide)[0])) {
        return {};
    }
    const double scale =
        (rest[thigh][0].place - rest[shin][0].place).norm() / (bound[thigh][0].place - bound[shin][0].place).norm();
    std::ranges::for_each(bound | std::views::values, [&](RigidTrack& track) { track[0].place *= scale; });
    // Hips that deform nothing are not in the skin, and are placed by the joint above them that is.
    if (const NodeId spine = map[HumanBone::Spine]; !bound.contains(map.hips()) && bound.contains(spine)) {
        bound[map.hips()] = {bound[spine][0] * rest.relativeTo(spine, map.hips())[0]};
    }
    WorldMotion pose = rest;
    pose.replace(bound);
    return std::isfinite(scale) ? std::optional(pose) : std::nullopt;
}

/// The sample on which the trunk and the legs are nearest upright, and the shoulders are square to the hips.
int straightestSample(const WorldMotion& motion, const Humanoid& map)
{
    const auto line = [&](NodeId from, NodeId to, int sample) {
        return Vec3((motion[to][sample].place - motion[from][sample].place).normalized());
    };
    return std::ranges::max(std::views::iota(0, motion.size()), {}, [&](int sample) {
        double score = 2 * trunkDirection(motion, map, sample).y()
            + line(map.leg(0)[0], map.leg(1)[0], sample).dot(line(map.arm(0)[0], map.arm(1)[0], sample));
        for (const int side : bothSides) {
            const auto [thigh, shin, foot] = map.leg(side);
            score += line(shin, thigh, sample).y() + line(foot, shin, sample).y();
        }
        return score;
    });
}

} // namespace

double legLengthOf(const WorldMotion& motion, const Humanoid& map)
{
    const auto at = [&](NodeId id) { return motion[id].front().place; };
    double length = 0;
    if (map.has(HumanBone::UpperLeg)) {
        for (const int side : bothSides) {
            const auto [thigh, shin, foot] = map.leg(side);
            length += ((at(thigh) - at(shin)).norm() + (at(shin) - at(foot)).norm()) / 2;
        }
        return length;
    }
    std::set<NodeId> body{map.hips()};
    for (const auto& [id, carrier] : motion.nodes) {
        if (body.contains(carrier)) {
            length = std::max(length, (at(*body.insert(id).first) - at(map.hips())).norm());
        }
    }
    return length > 0 ? length : 1;
}

ReferencePose referencePoseOf(const Document& document, const Humanoid& map, const WorldMotion& motion,
                              ReferenceChoice choice, int sample)
{
    constexpr double exact = 3; // Degrees of asymmetry.
    constexpr double tolerable = 25;
    ReferencePose reference{restOf(document, motion)};
    if (choice == ReferenceChoice::Automatic && map.isComplete()) {
        const double asymmetry = asymmetryOf(reference.pose, map);
        const auto bound = asymmetry > exact ? bindPoseOf(document, map, reference.pose) : std::nullopt;
        if (bound && asymmetryOf(*bound, map) < std::min(asymmetry - exact, tolerable)) {
            reference = {*bound, false};
        } else if (const WorldMotion zero = zeroPoseOf(document, motion); asymmetry > exact
                   && asymmetryOf(zero, map) < exact
                   && trunkDirection(zero, map, 0).dot(legsDirection(zero, map, 0)) > 0.95) {
            reference = {zero, false};
        } else if (asymmetry > tolerable) {
            choice = ReferenceChoice::Frame;
            sample = straightestSample(motion, map);
        }
    }
    if (choice == ReferenceChoice::Frame) {
        reference = {motion.part(sample, sample), false, true};
    }
    if (map.isComplete()) {
        const Vec3 trunk = trunkDirection(reference.pose, map, 0);
        const Vec3 legs = legsDirection(reference.pose, map, 0);
        reference.standing = trunk.dot(legs) > 0.6;
        if (const int up = nearestAxis(trunk + legs); reference.standing && up != 2) {
            reference.pose.transform({Quat(uprightTurn(up))});
            reference.isRest = false;
        }
        // A bind pose has axes of its own, so it is turned by quarters to face as the rest pose does.
        const auto headingIn = [&](const WorldMotion& pose) {
            return headingOf(pose[map.leg(leftSide)[0]][0].place - pose[map.leg(rightSide)[0]][0].place);
        };
        if (const WorldMotion rest = restOf(document, motion);
            !reference.isRest && !reference.isFrame && nearestAxis(trunkDirection(rest, map, 0)) == 2) {
            reference.pose.transform(
                {turnAbout(Vec3::UnitY(), 90 * std::round((headingIn(rest) - headingIn(reference.pose)) / 90))});
        }
    }
    return reference;
}

Quat uprightTurnOf(const Document& document, const Humanoid& map, const WorldMotion& motion)
{
    if (!map.isComplete()) {
        return Quat::Identity();
    }
    std::map<int, int> standing; // How many samples stand along each axis.
    std::vector<double> heights;
    for (int sample = 0; sample < motion.size(); ++sample) {
        const Vec3 trunk = trunkDirection(motion, map, sample);
        const Vec3 legs = legsDirection(motion, map, sample);
        standing[nearestAxis(trunk + legs)] += trunk.dot(legs) > 0.5 ? 1 : 0;
        heights.push_back(seatOf(motion, map, sample).y());
    }
    const int up = std::ranges::max_element(standing, {}, [](const auto& entry) { return entry.second; })->first;
    if (standing[2] > motion.size() / 20 || standing[up] < motion.size() / 2 || up == -2) {
        return Quat::Identity();
    }
    // It may be lying down or swimming. Then it stands along Y at rest, and its feet are on no floor along that axis.
    const Quat turn(uprightTurn(up));
    const WorldMotion rest = restOf(document, motion);
    const double leg = legLengthOf(motion, map);
    std::vector<double> feet(motion.size());
    for (int sample = 0; sample < motion.size(); ++sample) {
        feet[sample] = (turn * betweenLimbs(motion, map, HumanBone::Foot, sample)).y();
    }
    const bool restsOnY = nearestAxis(trunkDirection(rest, map, 0) + legsDirection(rest, map, 0)) == 2;
    const bool hasFloor = std::abs(quantile(feet, 0.3)) < 0.3 * leg;
    const bool liesOnY = quantile(heights, 0.1) > -0.1 * leg && quantile(heights, 0.9) < 1.5 * leg;
    return restsOnY && liesOnY && !hasFloor ? Quat::Identity() : turn;
}

} // namespace keyarc

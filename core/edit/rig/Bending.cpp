#include "core/edit/rig/Bending.h"

#include "core/edit/rig/RestPose.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Reaching.h"
#include "core/geometry/RouteFrames.h"
#include "core/rig/Curling.h"

#include <QRegularExpression>
#include <ranges>

namespace keyarc {
namespace {

/// The likely bend direction of a straight limb, in world space.
Vec3 likelyBend(const Document& document, const Pose& pose, const Limb& limb)
{
    static const QRegularExpression armWords("arm|hand|wrist|elbow", QRegularExpression::CaseInsensitiveOption);
    const Vec3 tip = pose.of(limb.tip).origin();
    const Vec3 along = (tip - pose.of(limb.joints.front()).origin()).normalized();
    const bool arm = along.y() > -0.85
        || armWords.match(document.node(limb.tip).name + document.node(limb.joints.back()).name).hasMatch();
    Vec3 toes = Vec3::Zero();
    std::ranges::for_each(limbChildren(document, limb.tip),
                          [&](NodeId child) { toes += pose.of(child).origin() - tip; });
    if (!arm && along.cross(toes).norm() > 0.3 * toes.norm()) {
        return toes;
    }
    if (pose.scene.choice<Space>(Property::Space) == Space::TwoD) {
        return arm ? Vec3(-1, -1, 0) : Vec3::UnitX();
    }
    return arm ? Vec3(0, -0.01, -1) : Vec3(0, 0.01, 1);
}

struct RestBone {
    NodeId joint; ///< The joint that rotates the bone.
    Vec3 span;    ///< In world space.
};

/// From the tip up to where the skeleton branches, and no farther than a limb could go.
std::vector<RestBone> restBonesAbove(const Document& document, const Clip& clip, NodeId tip)
{
    constexpr int mostBones = 6;
    const std::vector<NodeId> above = chainAbove(document, clip, tip, mostBones);
    std::vector<RestBone> bones;
    NodeId below = tip;
    for (const NodeId joint : std::views::reverse(above)) {
        // A joint with a second chain below it is a palm or a trunk. A lone extra joint is only a socket or a helper.
        if (std::ranges::any_of(limbChildren(document, joint),
                                [&](NodeId id) { return id != below && !limbChildren(document, id).empty(); })) {
            break;
        }
        bones.push_back({joint, restWorld(document, below).translation() - restWorld(document, joint).translation()});
        below = joint;
    }
    return bones;
}

/// Whether the first four are two long bones that are each split by a joint in line, with a bend between the two.
bool hasTwistJoints(std::span<const RestBone> bones)
{
    if (bones.size() < 4) {
        return false;
    }
    const auto bendAt = [&](int index) {
        const Vec3& upper = bones[index + 1].span;
        return toDegrees(std::atan2(upper.cross(bones[index].span).norm(), upper.dot(bones[index].span)));
    };
    const double lower = (bones[0].span + bones[1].span).norm();
    const double upper = (bones[2].span + bones[3].span).norm();
    return bendAt(0) < 1 && bendAt(2) < 5 && bendAt(1) > std::max(bendAt(2), 2.0)
        && std::max(lower, upper) < 1.5 * std::min(lower, upper);
}

} // namespace

std::vector<NodeId> chainOf(const Limb& limb)
{
    std::vector<NodeId> chain = limb.joints;
    chain.push_back(limb.tip);
    return chain;
}

ChainGuess guessChain(const Document& document, const Clip& clip, NodeId tip)
{
    const std::vector<RestBone> bones = restBonesAbove(document, clip, tip);
    if (hasTwistJoints(bones)) {
        return {4, {bones[0].joint, bones[2].joint}};
    }
    constexpr double shortShare = 0.5; // Of the shorter long bone.
    for (int count = 3; count <= std::ssize(bones); ++count) {
        std::vector<RestBone> byLength(bones.begin(), bones.begin() + count);
        std::ranges::stable_sort(byLength, std::greater(), [](const RestBone& bone) { return bone.span.norm(); });
        if (const NodeId top = bones[count - 1].joint; (byLength[0].joint == top || byLength[1].joint == top)
            && byLength[2].span.norm() < shortShare * byLength[1].span.norm()) {
            ChainGuess guess{count};
            std::ranges::transform(byLength | std::views::drop(2), std::back_inserter(guess.stiff), &RestBone::joint);
            return guess;
        }
    }
    return {};
}

std::optional<Vec3> bendIn(const Pose& pose, const Limb& limb, double degrees)
{
    const Bones chain = bonesOf(pose, chainOf(limb));
    const auto hinge = bendAxis(chain, degrees);
    if (!hinge) {
        return {};
    }
    const PlacedBones placement(chain);
    const Vec3 along = chain.size() == 3 ? placement.origin(1) : placement.tip();
    return chain[0].turn.conjugate() * hinge->cross(along).normalized();
}

BendGuess guessBend(const Document& document, const Pose& pose, const Limb& limb)
{
    constexpr int samples = 12;
    std::vector<Pose> poses{pose, restPose(document)};
    for (int clip = 0; clip < std::min<int>(std::ssize(document.clips), 20); ++clip) {
        const Evaluator evaluator(excerpt(document, clip, {limb.tip}), 0);
        for (int sample = 0; sample < samples && !evaluator.clip().channels.empty(); ++sample) {
            poses.push_back(
                evaluator.evaluate(std::lerp(evaluator.clip().start, evaluator.clip().end, 1.0 * sample / samples)));
        }
    }
    for (const double degrees : {40.0, 15.0, 5.0, 0.5}) {
        for (const Pose& other : poses) {
            if (const auto bend = bendIn(other, limb, degrees)) {
                return {*bend, true};
            }
        }
    }
    const NodePose& top = pose.of(limb.joints.front());
    const Mat3 own = pose.rotationSpace(top) * top.rigged().rotation;
    const Vec3 along = (pose.of(limb.tip).origin() - top.origin()).normalized();
    const Vec3 bend = levelled(likelyBend(document, pose, limb), along).value_or(Vec3::UnitZ().cross(along));
    return {isInvertible(own) ? Vec3((own.inverse() * bend).normalized()) : Vec3::Zero()};
}

} // namespace keyarc

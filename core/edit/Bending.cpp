#include "core/edit/Bending.h"

#include "core/edit/Character.h"
#include "core/edit/RestPose.h"
#include "core/geometry/RouteFrames.h"
#include "core/motion/Excerpt.h"
#include "core/motion/Plan.h"
#include "core/motion/Reaching.h"
#include "core/rig/Curling.h"

#include <QRegularExpression>

namespace keyarc {
namespace {

/// In the world.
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

} // namespace

std::vector<NodeId> chainOf(const Limb& limb)
{
    std::vector<NodeId> chain = limb.joints;
    chain.push_back(limb.tip);
    return chain;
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
        const Plan plan(excerpt(document, clip, {limb.tip}), 0);
        for (int sample = 0; sample < samples && !plan.clip().channels.empty(); ++sample) {
            poses.push_back(plan.evaluate(std::lerp(plan.clip().start, plan.clip().end, 1.0 * sample / samples)));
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

#include "core/edit/clips/RootMotion.h"

#include "core/base/Numbers.h"
#include "core/edit/Invariants.h"
#include "core/edit/clips/Seams.h"
#include "core/edit/clips/Timing.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/RestView.h"
#include "core/eval/rig/Symmetry.h"

namespace keyarc {

NodeId likelyRoot(const Document& document, const Clip& clip, NodeId active)
{

    if (clip.cycle && clip.cycle->root != noNode) {
        return clip.cycle->root;
    }
    // A selected limb stands for its hips. IK targets and poles only follow the root, so they are passed over.

    std::set<NodeId> controls;
    std::ranges::for_each(limbsOf(document, clip),
                          [&](const Limb& limb) { controls.insert({limb.target, limb.pole}); });
    if (const NodeId hub = active == noNode ? noNode : hubOf(document, clip, active);
        active != noNode && document.node(hub).type == NodeType::Joint && !document.isWithin(hub, active)) {
        active = hub;
    }
    NodeId best = active;
    for (const Shared<Node>& node : document.nodes) {
        if (measuredRootMotion(clip, active).isZero() && !controls.contains(node->id)
            && measuredRootMotion(clip, node->id).norm() > measuredRootMotion(clip, best).norm()) {
            best = node->id;
        }
    }
    return best;
}

Vec3 likelyRootMotion(const Clip& clip, NodeId root)
{
    const Vec3 motion = measuredRootMotion(clip, root);
    return (motion.array().abs() < 0.05 * motion.norm()).select(0.0, motion);
}

Vec3 walkingRootMotion(const Evaluator& evaluator, const Pose& shown)
{
    const Pose rest = restPose(evaluator.document());
    const auto legOf = [&](const Limb& limb) {
        return Vec3(rest.of(limb.joints.front()).origin() - rest.of(limb.tip).origin());
    };
    std::vector<Limb> legs = limbsOf(evaluator.document(), evaluator.clip());
    std::erase_if(legs, [&](const Limb& limb) { return legOf(limb).y() <= 0.8 * legOf(limb).norm(); });
    if (legs.empty()) {
        return Vec3::Zero();
    }
    // A hanging arm is vertical too, so the limb with the lowest tip is taken as the leg.
    const Limb leg = std::ranges::min(legs, {}, [&](const Limb& limb) { return rest.of(limb.tip).origin().y(); });
    const Vec3 toe = evaluator.document().node(leg.tip).values.vector(Property::IkToe);
    const int axis = std::abs(toe.x()) > std::abs(toe.z()) ? 0 : 2;
    const NodeId other = symmetryOf(evaluator.document(), evaluator.clip(), leg.tip).partnerOf(leg.tip);
    const auto stepIn = [&](const Pose& pose) {
        return std::abs((pose.of(leg.tip).origin() - pose.of(other).origin())[axis]);
    };
    const double step = std::max(stepIn(shown), stepIn(evaluator.evaluate(evaluator.clip().start, Unkeyed::Show)));
    const double length = legOf(leg).norm();
    const double motion = step > 0.2 * length ? 2 * step : 1.4 * length;
    return toe[axis] == 0 ? Vec3::Zero() : Vec3(snapped(std::copysign(motion, toe[axis]), 0.01) * Vec3::Unit(axis));
}

double cycleInPlace(Document& document, int clip, NodeId root)
{
    const Document before = document;
    const Clip& old = *before.clips[clip];
    restoreSeam(document, clip);
    setCycle(document, clip, Cycle());
    const bool isSkeleton = root != noNode && document.node(root).type == NodeType::Joint;
    const Vec3 motion = isSkeleton ? likelyRootMotion(old, root) : Vec3::Zero();
    if (motion.norm() <= 1e-4) {
        return 0;
    }
    Document moving = before;
    setCycle(moving, clip, Cycle{root, motion});
    restoreInvariants(moving, before); // Finds the targets that follow the root.
    for (const auto& [follower, own] : moving.clips[clip]->cycle.value_or(Cycle()).followers) {
        removeRootMotion(document, clip, follower, measuredRootMotion(old, follower).isZero() ? Vec3::Zero() : own);
    }
    removeRootMotion(document, clip, root, motion);
    return motion.norm();
}

void cycleWithRootMotion(Document& document, int clip, NodeId root, const Vec3& motion)
{
    const std::optional<Cycle> old = document.clips[clip]->cycle;
    const Cycle made{root, (motion.array().abs() < 1e-6 * motion.norm()).select(0.0, motion)};
    restoreSeam(document, clip);
    setCycle(document, clip, made);
    restoreInvariants(document, Document(document)); // Finds the targets that follow the root.
    if (old && old->root == noNode) {
        std::map movers = document.clips[clip]->cycle.value_or(made).followers;
        movers[root] = made.rootMotion;
        for (const auto& [node, own] : movers) {
            removeRootMotion(document, clip, node, -own);
        }
    }
}

} // namespace keyarc

#include "core/eval/rig/Jolts.h"

#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"

namespace keyarc {

Jolt sharpestJolt(const Document& document, int clip, const Limb& limb)
{

    const Evaluator evaluator(excerpt(document, clip, {limb.tip}), 0);
    const int frames = static_cast<int>(std::min(evaluator.clip().end - evaluator.clip().start, 2000.0)) + 1;
    const auto stiffnessOf = [&](NodeId id) {
        return fixedValue(evaluator.document(), evaluator.clip(), {id, Property::Stiffness}).x();
    };
    const NodeId bending = std::ranges::min(std::views::reverse(limb.joints), {}, stiffnessOf);
    Vec3 bends = Vec3::Zero();
    Jolt sharpest;
    for (int frame = 0; frame < frames; ++frame) {
        const Pose pose = evaluator.evaluate(evaluator.clip().start + frame);
        const Vec3 knee = pose.of(bending).origin();
        const Vec3 upper = knee - pose.of(limb.joints.front()).origin();
        const Vec3 lower = pose.of(limb.tip).origin() - knee;
        bends = Vec3(bends.y(), bends.z(), toDegrees(std::atan2(upper.cross(lower).norm(), upper.dot(lower))));
        if (const double degrees = std::abs(bends.dot(Vec3(1, -2, 1))); frame >= 2 && degrees > sharpest.degrees) {
            sharpest = {degrees, pose.frame - 1};
        }
    }
    return sharpest;
}

} // namespace keyarc

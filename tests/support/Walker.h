#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc::test {

/// How a made-up humanoid is built. Lengths are in metres, before `size`.
struct Build {
    /// Space-separated: hips, spine, chest, neck and head; then shoulder, upper arm, forearm, hand, thigh, shin, foot
    /// and toes; then a pattern for the fingers. ~ is a space, {Side}, {side}, {S} and {s} are the side, and {f} and
    /// {n} are a finger's name and joint. Empty for names that mean nothing.
    QString names =
        "Hips Spine Chest Neck Head {Side}Shoulder {Side}Arm {Side}ForeArm {Side}Hand {Side}UpLeg {Side}Leg "
        "{Side}Foot {Side}ToeBase {Side}Hand{f}{n}";
    QString prefix;
    double legs = 1;  ///< A factor on the legs, whose thigh and shin are each 0.42.
    double arms = 1;  ///< A factor on the arms.
    double droop = 0; ///< Degrees by which the arms hang below a T-pose.
    double size = 1;
    int moreSpine = 0;
    bool fingers = false;
    bool twists = false;
    bool anyAxes = false;   ///< Each joint gets random axes, and quaternions.
    bool looseFeet = false; ///< They are children of a root.
};

/// A skeleton that stands on the floor and faces +Z, with one empty clip. Each node's file id is its VRM bone name.
[[nodiscard]] Document figureOf(const Build& build = {});
/// The node whose file id this is.
[[nodiscard]] NodeId partOf(const Document& document, const QString& fileId);

/// The default figure, walking along +Z with a key on every frame, at 30 frames a second. It moves 0.035 a frame, and a
/// stride takes 32 frames. The left foot stands from frame 0 to 19 of each, and the right half a stride later; each
/// lies flat from frame 3 to 13 of its stance, and then rises 35° onto its toes. Standing feet slide by `slide` a
/// frame.
[[nodiscard]] Document walker(int frames = 96, double slide = 0, const Build& build = {});

/// Where a part is in a clip.
[[nodiscard]] Vec3 placeOf(const Evaluator& evaluator, const QString& fileId, double frame);

} // namespace keyarc::test

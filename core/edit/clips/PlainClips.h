#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

/// Turns a clip's strips, time warp, layers or rigs into plain keys.
namespace keyarc {

constexpr double bakedDegrees = 0.05;

/// Replaces the clip's strips and time warp by as few keys as stay within `degrees` of them, and within the distance
/// that such a turn moves the scene's longest bone. Layers that have no keys left go too. Returns how many keys it
/// made.
int bakeClip(Document& document, int clip, double degrees, Progress& progress);

/// The motion of a clip, perhaps mirrored, as FK keys on the base of a clip without rigs or a cycle. Without a range,
/// it has the clip's.
[[nodiscard]] Clip solvedClip(Document document, int clip, bool mirrored, Progress& progress,
                              std::optional<FrameRange> range = {});
/// The clip itself if the keys on its base are all its motion, or else solvedClip().
[[nodiscard]] Clip plainClip(const Document& document, int clip, Progress& progress);

/// Replaces the clip by the rest pose plus its difference from the pose of `reference` on `frame`, and marks it so.
void makeAdditive(Document& document, int clip, int reference, double frame, Progress& progress);

/// Multiplies each key of a rotation by `turn`, on the left.
void turnKeys(Channel& channel, const Quat& turn);

} // namespace keyarc

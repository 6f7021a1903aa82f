#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// When each frame of a reference's footage begins.
struct FootageTimes {
    std::vector<double> starts; ///< Ascending from 0, and never empty.
    bool inSeconds = false;     ///< As a video's are. Pictures count in the scene's frames.
    double step = 1;            ///< How long a frame usually lasts.
    QString damage;             ///< What is wrong with a video of which only a part can be shown.

    [[nodiscard]] int count() const { return static_cast<int>(starts.size()); }
    /// From the start of the first frame to that of the last, in the scene's frames at a speed of 1.
    [[nodiscard]] double length(double fps) const { return starts.back() * (inSeconds ? fps : 1); }
};

/// Whether the reference's own frame is set or keyed, so that its offset and speed do not count.
[[nodiscard]] bool isRetimedReference(const NodePose& reference, const Clip& clip);
/// The index of the frame that a reference shows. Of a video, it is the frame nearest in time, so that a rate which is
/// a little off the scene's drops and doubles as few as it can. The first and last frames hold.
[[nodiscard]] int footageFrame(const Pose& pose, const NodePose& reference, const Clip& clip,
                               const FootageTimes& times);
/// The frames of the clip from the reference's first picture to its last or, if it is keyed, those of its keys.
[[nodiscard]] FrameRange footageRange(const Pose& pose, const NodePose& reference, const Clip& clip,
                                      const FootageTimes& times);

/// The references that are visible at any time of the clip.
[[nodiscard]] std::vector<NodeId> referencesOf(const Document& document, const Clip& clip);
/// The references that lie behind or over a view through `camera`, which is noNode for a free view. It is left to the
/// caller to ask whether each is hidden, or renders.
[[nodiscard]] std::vector<const NodePose*> referencesInView(const Pose& pose, NodeId camera);
[[nodiscard]] inline bool liesBehind(const NodePose& reference)
{
    return reference.values.choice<ReferencePlace>(Property::ReferencePlace) == ReferencePlace::Behind;
}
/// Where footage of this size lies, given the camera's picture. Both boxes are in pixels.
[[nodiscard]] Box2 footageArea(const NodePose& reference, const Vec2& size, const Box2& picture);
/// The reference that panels and commands act on: the last that is selected, or else the first that is visible. Null
/// if there is none.
[[nodiscard]] const NodePose* currentReference(const Pose& pose, std::span<const NodeId> selected);

} // namespace keyarc

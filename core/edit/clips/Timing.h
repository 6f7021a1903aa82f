#pragma once

#include "core/curve/Retiming.h"
#include "core/scene/Document.h"

/// Edits of time itself, which move keys, markers and ranges together.
namespace keyarc {

/// Moves everything after `frame` later by `count` frames. A negative count first removes that many frames, with their
/// keys. Given nodes, only their keys move. Returns how many keys were removed.
int rippleTime(Document& document, int clip, double frame, double count, std::span<const NodeId> nodes = {});

/// Makes the range last `length` frames, and moves all that follows it. Given nodes, only their keys move. A curve that
/// passes an end of the range gets a key there, so that the motion outside keeps its speed.
void stretchRange(Document& document, int clip, const FrameRange& range, double length, std::span<const NodeId> nodes);

/// Everything in the clip, locked or not, with frames multiplied by `factor`.
[[nodiscard]] Clip stretched(Clip clip, double factor, bool wholeFrames = false);
/// Multiplies the node's own values that are measured in frames.
void stretchDurations(Shared<Node>& node, double factor);

/// With `keepSeconds`, every clip and every duration is stretched so as to play at the same speed.
void setFrameRate(Document& document, double fps, bool keepSeconds, bool wholeFrames = false);

/// Makes the clip cyclic or not. The root and its followers get a key on each unkeyed axis that has root motion.
void setCycle(Document& document, int clip, const std::optional<Cycle>& cycle);
/// How far the node's own keys carry it from the clip's start to its end.
[[nodiscard]] Vec3 measuredRootMotion(const Clip& clip, NodeId root);

/// Subtracts a steady root motion, of `motion` over the clip's range, from the node's position keys.
void removeRootMotion(Document& document, int clip, NodeId root, const Vec3& motion);

/// Does nothing where a marker stands already.
void addMarker(Clip& clip, double frame);
/// Does nothing if another marker stands at `to`.
void moveMarker(Clip& clip, double from, double to);

} // namespace keyarc

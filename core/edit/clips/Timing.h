#pragma once

#include "core/curve/Retiming.h"
#include "core/scene/Document.h"

/// Edits of time itself, which take keys, markers and ranges along.
namespace keyarc {

/// Moves everything after `frame` later by `count` frames. A negative count first removes that many frames, with their
/// keys. Given nodes, only their keys move. Returns how many keys were removed.
int rippleTime(Document& document, int clip, double frame, double count, std::span<const NodeId> nodes = {});

/// Everything in the clip, locked or not, with frames multiplied by `factor`.
[[nodiscard]] Clip stretched(Clip clip, double factor, bool wholeFrames = false);
/// Multiplies the node's own values that are measured in frames.
void stretchDurations(Shared<Node>& node, double factor);

/// With `keepSeconds`, every clip and every duration is stretched so as to play at the same speed.
void setFrameRate(Document& document, double fps, bool keepSeconds, bool wholeFrames = false);

/// Makes the clip cyclic or not. A root is given a key on each axis along which it must travel.
void setCycle(Document& document, int clip, const std::optional<Cycle>& cycle);
/// How far the node's own keys carry it from the clip's start to its end.
[[nodiscard]] Vec3 measuredRootMotion(const Clip& clip, NodeId root);

/// Takes a steady travel of `stride` over the range out of the node's position keys.
void removeRootMotion(Document& document, int clip, NodeId root, const Vec3& stride);

/// Does nothing where a marker stands already.
void addMarker(Clip& clip, double frame);
/// Does nothing if another marker stands at `to`.
void moveMarker(Clip& clip, double from, double to);

} // namespace keyarc

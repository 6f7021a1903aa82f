#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"
#include "core/humanoid/WorldMotion.h"

namespace keyarc {

/// Removes a channel's keys from `range`, and keys what it plays on the frames just outside, so that whatever is then
/// keyed within the range leaves the rest of the motion alone.
void clearRange(Document& document, const EditContext& context, const Address& address, const FrameRange& range);

/// Keys the node over the range so that it is where `worldAt` says, on every whole frame and at both ends. It keeps as
/// few keys as will do, and the motion outside the range. Returns how many keys the range has.
int keyInWorld(Document& document, const EditContext& context, NodeId node, const FrameRange& range,
               const std::function<Rigid(double frame)>& worldAt, Progress& progress, bool moves = true);

/// Where the node is in the world on any frame, as the document stands now, with its flights.
[[nodiscard]] std::function<Rigid(double frame)> worldMotionOf(const Document& document, int clip, NodeId node);

/// What a parent constraint must name for the node to stay still in the world. That is noNode if it has no parent, and
/// otherwise an empty that never moves, which is added if there is none.
NodeId worldSpaceFor(Document& document, NodeId node);

/// Puts the node in the space of `parent` over the range, and keys it anew so that it moves in the world as before.
void bakeIntoSpace(Document& document, const EditContext& context, NodeId node, NodeId parent, const FrameRange& range,
                   Progress& progress);

/// From the context's frame on, the node sits at the socket's origin, in its axes, and goes with it.
void snapToSocket(Document& document, const EditContext& context, NodeId node, NodeId socket);

} // namespace keyarc

#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"
#include "core/humanoid/WorldMotion.h"

namespace keyarc {

/// Removes a channel's keys from `range`, and keys what it plays on the frames just outside, so that whatever is then
/// keyed within the range leaves the rest of the motion alone. With `blendsOut`, the curve instead runs on from the
/// range to its next key.
void clearRange(Document& document, const EditContext& context, const Address& address, const FrameRange& range,
                bool blendsOut = false);

/// Where a node is, or should be, in the world on each frame.
struct WorldPath {
    std::function<Rigid(double frame)> at;
    Secondary physics = Secondary::Flights; ///< Whether that is with the clip's flights.
    bool moves = true;                      ///< Otherwise only its turn counts.
};

[[nodiscard]] WorldPath worldPathOf(const Document& document, int clip, NodeId node, Secondary physics);
[[nodiscard]] WorldPath stillAt(const Rigid& place);

/// Keys the node over the range so that it follows the path, on every whole frame and at both ends. It keeps as few
/// keys as will do, and the keyed motion outside the range. Throws Error if something else places the node there.
void keyInWorld(Document& document, const EditContext& context, NodeId node, const FrameRange& range,
                const WorldPath& path, Progress& progress);

/// What a parent constraint must name for the node to stay still in the world. That is noNode if it has no parent, and
/// otherwise an empty that never moves, which is added if there is none.
NodeId worldSpaceFor(Document& document, NodeId node);

/// Puts the node in the space of `parent` over the range, and keys it anew so that it moves in the world as before.
void bakeIntoSpace(Document& document, const EditContext& context, NodeId node, NodeId parent, const FrameRange& range,
                   Progress& progress);

/// From the context's frame on, the node sits at the socket's origin, in its axes, and goes with it.
void snapToSocket(Document& document, const EditContext& context, NodeId node, NodeId socket);

} // namespace keyarc

#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"

namespace keyarc {

struct Throw {
    Vec3 velocity = Vec3::Zero(); ///< Units a second, in world space.
    double bounce = 0.6;          ///< The share of its vertical speed that it keeps at each contact.
    double carry = 0.75;          ///< Likewise of its speed along the floor.
    bool rolls = true;
};

struct Thrown {
    int contacts = 0;
    double end = 0; ///< The frame on which it comes to rest.
};

/// Keys the node's whole bounce on the floor, in place of its keys from the context's frame on. Each contact is a key
/// on a whole frame with contact tangents, and each apex a flat key, so the arcs stay parabolas when they are dragged.
/// Throws Error if the node's parent is tilted.
Thrown keyThrow(Document& document, const EditContext& context, NodeId node, const Throw& settings, Progress& progress);

} // namespace keyarc

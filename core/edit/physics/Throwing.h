#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/physics/Bounces.h"

namespace keyarc {

struct Thrown {
    int contacts = 0;
    double end = 0;    ///< The frame on which it comes to rest.
    double lifted = 0; ///< How far it was raised, because it started below the floor.
};

/// Keys the node's whole bounce on the floor, in place of its keys from the context's frame on. Each contact is a key
/// on a whole frame with contact tangents, and each apex a flat key, so the arcs stay parabolas when they are dragged.
/// A node that something carries is let go first.
Thrown keyThrow(Document& document, const EditContext& context, NodeId node, const Throw& settings, Progress& progress);

} // namespace keyarc

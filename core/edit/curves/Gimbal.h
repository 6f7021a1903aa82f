#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Closer to gimbal lock than this many degrees, two of the three angles turn about nearly the same axis.
constexpr double gimbalWarning = 15;

/// Gives each of the nodes' Euler keys the equivalent angles that are nearest the previous key's, which removes flips
/// and wraps. Returns how many frames changed.
int filterEuler(Document& document, int clip, std::span<const NodeId> nodes);

struct OrderAdvice {
    EulerOrder order = EulerOrder::Xyz;
    double margin = 0; ///< The nearest that it comes to gimbal lock, in degrees.
};

/// The order that stays clearest of gimbal lock on `now` and on the node's motion in every clip.
[[nodiscard]] OrderAdvice adviseOrder(const Document& document, NodeId node, const Quat& now);

} // namespace keyarc

#pragma once

#include "core/scene/Body.h"

namespace keyarc {

/// The masses of the branch below `top`, and its legs. Those that its nodes are given count as they are. A humanoid
/// that is given none has a human's, and a branch without either has those of its meshes, as if they were water.
[[nodiscard]] Body bodyOf(const Document& document, NodeId top);

/// The node whose branch is the whole body that `node` is a part of, or controls. For a character that is its hips, or
/// the lowest node above all its bones. Any other node is its own.
[[nodiscard]] NodeId bodyTopOf(const Document& document, const Clip& clip, NodeId node);

/// For a skeleton that is absurdly large in metres, as those of files without a unit often are: the length of a unit,
/// in metres, that would make it life-size.
[[nodiscard]] std::optional<double> likelyUnitOf(const Document& document, NodeId top);

/// Gives each flight its body. Throws Error if a flight is reversed, too long, without mass, or overlaps another of
/// its node.
void linkFlights(Document& document);

} // namespace keyarc

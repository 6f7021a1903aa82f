#pragma once

#include "core/eval/Evaluator.h"

namespace keyarc {

/// The nodes that give a mesh its shape: its own, its lattices and its joints.
[[nodiscard]] std::vector<NodeId> shapersOf(const Node& node);

/// Extra sample times for where a mesh crosses one of its lattices too fast for four samples a frame. They ascend, lie
/// between the `marks`, and are so close that the mesh moves by at most a fifth of the lattice from each to the next,
/// down to a spacing of 1/256 frame.
[[nodiscard]] std::vector<double> latticePasses(const Evaluator& evaluator, NodeId node,
                                                const std::vector<double>& marks,
                                                const std::function<void()>& checkpoint);

} // namespace keyarc

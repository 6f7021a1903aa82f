#pragma once

#include "core/edit/keys/KeyEdits.h"
#include "core/eval/Pose.h"

namespace keyarc {

enum class StaggerOrder { Selected, LeftToRight, TopToBottom, Outward, Random };

/// How many steps each node is delayed, from 0. Nodes that tie go together.
[[nodiscard]] std::vector<int> staggerSteps(const Pose& pose, std::span<const NodeId> nodes, StaggerOrder order,
                                            bool reversed);

/// Moves the keys of each node, and of all below it that is not itself among the nodes, by its steps times `frames`. If
/// `keys` is not empty, only those move. Returns the keys as they now lie.
KeySelection stagger(Document& document, int clip, std::span<const NodeId> nodes, std::span<const int> steps,
                     double frames, const KeySelection& keys);

} // namespace keyarc

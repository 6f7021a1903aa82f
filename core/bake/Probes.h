#pragma once

#include "core/bake/Take.h"

namespace keyarc {

/// A time at which an export may stray only briefly, so that evenly spaced samples could miss it.
struct Probe {
    double frame = 0;  ///< The take's.
    double gap = 0;    ///< The frames between the keys on either side. Keys are closest where a curve is steepest.
    bool mesh = false; ///< Its keys shape a mesh, so the vertices must be compared too.
};

/// Ascending: the middle of every segment that was written, each key of the take with the middle between it and the
/// next, and quick passes through lattices. `meshes` are the copy's nodes that hold one.
[[nodiscard]] std::vector<Probe> probesOf(const Take& take, const Evaluator& copy, const std::set<NodeId>& meshes,
                                          const std::function<void()>& checkpoint);

/// At most about so many: of each run of neighbours, the one between the closest keys.
[[nodiscard]] std::vector<Probe> steepestOf(const std::vector<Probe>& probes, double most);

} // namespace keyarc

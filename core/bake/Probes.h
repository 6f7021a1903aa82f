#pragma once

#include "core/bake/Take.h"

namespace keyarc {

/// A time at which an export may be wrong so briefly that evenly spaced samples could miss it.
struct Probe {
    double frame = 0;  ///< In the take's frames.
    double gap = 0;    ///< The frames between the keys on either side. Keys are closest where a curve is steepest.
    bool mesh = false; ///< The keys deform a mesh, so the vertices must be compared too.
};

/// Probes in ascending order: the middle of every segment that was written, each key of the take and the middle between
/// it and the next, and fast passes through lattices. `meshes` are the copy's nodes that have a mesh.
[[nodiscard]] std::vector<Probe> probesOf(const Take& take, const Evaluator& copy, const std::set<NodeId>& meshes,
                                          const std::function<void()>& checkpoint);

/// Thins the probes to about `most`, keeping the one with the smallest gap from each run of neighbours.
[[nodiscard]] std::vector<Probe> steepestOf(const std::vector<Probe>& probes, double most);

} // namespace keyarc

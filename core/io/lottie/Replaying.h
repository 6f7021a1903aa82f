#pragma once

#include "core/bake/Fidelity.h"
#include "core/base/Progress.h"

namespace keyarc::lottie {

/// Plays a written Lottie's transforms and paths, on whole and half frames, and returns how many pixels its worst point
/// lies from the scene's. `nodes` gives, by a layer's `ind`, the index of the node that it draws.
[[nodiscard]] Worst worstPointOf(const QByteArray& bytes, const std::map<int, int>& nodes, const Take& take,
                                 Progress& progress);

} // namespace keyarc::lottie

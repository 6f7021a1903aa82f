#pragma once

#include "core/base/Progress.h"
#include "core/deform/Deform.h"

namespace keyarc {

/// One mesh laid over the surface of another.
struct Resampled {
    Mesh mesh;        ///< The source, with the vertices that had to be added.
    Vertices shape;   ///< Where each lies on the target. It has normals if the target has.
    double worst = 0; ///< The gap between the two surfaces, both ways, as a share of the target's longest side.
    double mean = 0;
};

/// Stretches the source to the target's box and then carries each vertex onto the target: along the line from the
/// middle or to the nearest place, whichever fits better. Triangles that miss by more than `tolerance`, a share as
/// above, are divided, up to a budget. Both meshes need triangles, and some size.
[[nodiscard]] Resampled resample(const Mesh& source, const Mesh& target, double tolerance, Progress& progress);

[[nodiscard]] Box3 boxOf(const Points& points);

} // namespace keyarc

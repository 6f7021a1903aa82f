#pragma once

#include "core/base/Progress.h"
#include "core/deform/Deform.h"

namespace keyarc {

/// One mesh laid over the surface of another.
struct Resampled {
    Mesh mesh;        ///< The source, with the vertices that had to be added.
    Vertices shape;   ///< Each vertex's position on the target. It has normals if the target has.
    double worst = 0; ///< The largest gap between the surfaces, either way, as a fraction of the target's longest side.
    double mean = 0;
};

/// Stretches the source to the target's bounding box and then projects each vertex onto the target: along the line from
/// the centre or to the nearest point, whichever fits better. Triangles that miss by more than `tolerance`, in the
/// units of Resampled::worst, are subdivided, up to a budget. Both meshes need triangles and a non-zero size.
[[nodiscard]] Resampled resample(const Mesh& source, const Mesh& target, double tolerance, Progress& progress);

[[nodiscard]] Box3 boxOf(const Points& points);

} // namespace keyarc

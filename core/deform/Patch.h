#pragma once

#include "core/deform/Deform.h"
#include "core/scene/ControlGrid.h"

namespace keyarc {

/// A column for each pair of parameters, with U running fastest.
struct PatchSamples {
    Eigen::Matrix3Xd places;
    Eigen::Matrix3Xd byU; ///< Derivatives.
    Eigen::Matrix3Xd byV;
};

/// Samples the rational surface of a control grid of one layer, at parameters from 0 to 1.
[[nodiscard]] PatchSamples samplePatch(const ControlGrid& grid, const GridPoints& points, const Eigen::VectorXd& us,
                                       const Eigen::VectorXd& vs);

/// The vertices of a sheet with `cells` cells a side. Its edge loops fall on the surface's knots, so creases stay
/// sharp.
[[nodiscard]] Vertices patchVertices(const ControlGrid& grid, const GridPoints& points, int cells);

} // namespace keyarc

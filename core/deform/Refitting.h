#pragma once

#include "core/scene/ControlGrid.h"

namespace keyarc {

/// Multiplies the points of a grid by one matrix along each axis. Each matrix has a column for every point on its axis.
[[nodiscard]] GridPoints alongAxes(GridPoints points, const std::array<Eigen::MatrixXd, 3>& matrices);

/// Finds the points of one control grid that best match the shape of another, by least squares. The fit is exact where
/// the new grid can represent the old shape.
class Refit {
public:
    /// With `keepsBoundary`, the new boundary rows depend only on the old boundary rows, so that a closed seam stays
    /// closed.
    Refit(const ControlGrid& from, const ControlGrid& to, bool keepsBoundary);
    [[nodiscard]] GridPoints operator()(const GridPoints& points) const;

private:
    std::array<Eigen::MatrixXd, 3> m_matrices;
};

} // namespace keyarc

#pragma once

#include "core/scene/ControlGrid.h"

namespace keyarc {

/// Multiplies the points of a grid by one matrix along each axis. Each has a column for every point along it.
[[nodiscard]] GridPoints alongAxes(GridPoints points, const std::array<Eigen::MatrixXd, 3>& matrices);

/// Finds the points of one net that come nearest the shape of another, by least squares. It is exact where the new net
/// can make the old shape.
class Refit {
public:
    /// With `pinned`, the boundary rows come only from the old ones, so that a closed seam stays closed.
    Refit(const ControlGrid& from, const ControlGrid& to, bool pinned);
    [[nodiscard]] GridPoints operator()(const GridPoints& points) const;

private:
    std::array<Eigen::MatrixXd, 3> m_matrices;
};

} // namespace keyarc

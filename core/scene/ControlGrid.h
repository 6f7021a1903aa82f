#pragma once

#include "core/geometry/SplineBasis.h"
#include "core/scene/PropertyValues.h"

namespace keyarc {

using Counts = Eigen::Array3i;
/// A column for each control point: its place and its weight.
using GridPoints = Eigen::Matrix4Xd;

enum class GridBasis { Linear, Bezier, BSpline, Nurbs };

/// How the control points of a lattice or a patch are laid out and blended. At rest they fill −0.5..0.5 evenly.
struct ControlGrid {
    Counts counts{2, 2, 2};
    GridBasis basis = GridBasis::BSpline;
    Counts regions{1, 1, 1};                  ///< Of a Bézier net.
    bool smoothJoins = false;                 ///< Likewise.
    Eigen::Array2i degrees{3, 3};             ///< Of a NURBS patch, where it has the points for them.
    std::array<std::vector<double>, 2> knots; ///< Likewise: the inner ones.

    [[nodiscard]] int size() const { return counts.prod(); }
    [[nodiscard]] int stride(int axis) const { return axis == 0 ? 1 : counts.head(axis).prod(); }
    /// A point's column, row and layer.
    [[nodiscard]] Counts placeOf(int index) const;
    [[nodiscard]] Vec3 restOf(int index) const;
    [[nodiscard]] SplineBasis basisAlong(int axis) const;
    /// Whether two regions share the point along this axis.
    [[nodiscard]] bool isJoin(int index, int axis) const;
    /// Likewise, and it is held half-way between its neighbours, which makes the two regions C1 there.
    [[nodiscard]] bool isSmoothJoin(int index, int axis) const;
    /// From offsets, three for each point, and weights, of which there may be none.
    [[nodiscard]] GridPoints points(std::span<const double> offsets, std::span<const double> weights) const;
    /// Puts each smooth join in its place.
    void smoothen(GridPoints& points) const;
};

[[nodiscard]] ControlGrid controlGridOf(NodeType type, const PropertyValues& values);
/// Stores the net, with every point at rest. Throws Error, naming the limit or the fault, if it cannot be.
void layOut(NodeType type, const ControlGrid& grid, PropertyValues& values);

/// Multiplies each place by its weight, or back. Rational splines are linear in those.
[[nodiscard]] GridPoints weighted(GridPoints points);
[[nodiscard]] GridPoints unweighted(GridPoints points);

} // namespace keyarc

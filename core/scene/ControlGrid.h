#pragma once

#include "core/geometry/SplineBasis.h"
#include "core/scene/PropertyValues.h"

namespace keyarc {

using Counts = Eigen::Array3i;
/// A column for each control point: its position and its weight.
using GridPoints = Eigen::Matrix4Xd;

enum class GridBasis { Linear, Bezier, BSpline, Nurbs };

/// How the control points of a lattice or a patch are laid out and blended. At rest they fill −0.5..0.5 evenly.
///
/// Lattices and patches share this type, and so share the code that edits, keys and refits them.
struct ControlGrid {
    Counts counts{2, 2, 2};
    GridBasis basis = GridBasis::BSpline;
    Counts regions{1, 1, 1};                  ///< For a Bézier grid, the number of regions along each axis.
    bool smoothJoins = false;                 ///< For a Bézier grid, whether its regions join smoothly.
    Eigen::Array2i degrees{3, 3};             ///< Of a NURBS patch, where it has the points for them.
    std::array<std::vector<double>, 2> knots; ///< Of a NURBS patch: the inner knots along U and V.

    [[nodiscard]] int size() const { return counts.prod(); }
    [[nodiscard]] int stride(int axis) const { return axis == 0 ? 1 : counts.head(axis).prod(); }
    /// A point's column, row and layer.
    [[nodiscard]] Counts placeOf(int index) const;
    [[nodiscard]] Vec3 restOf(int index) const;
    [[nodiscard]] SplineBasis basisAlong(int axis) const;
    /// Whether two regions share the point along this axis.
    [[nodiscard]] bool isJoin(int index, int axis) const;
    /// Whether the point is a join that is kept half-way between its neighbours, which makes the two regions C1 there.
    [[nodiscard]] bool isSmoothJoin(int index, int axis) const;
    /// Builds the points from their offsets from rest, three numbers each, and their weights, which may be empty.
    [[nodiscard]] GridPoints points(std::span<const double> offsets, std::span<const double> weights) const;
    /// Moves each smooth join half-way between its neighbours. This is done at evaluation, since tangents that are
    /// computed channel by channel would break the joins between keys.
    void smoothen(GridPoints& points) const;
};

[[nodiscard]] ControlGrid controlGridOf(NodeType type, const PropertyValues& values);
/// Stores the control grid in `values`, with every point at rest. Throws Error, naming the limit or the fault, if the
/// grid is invalid.
void layOut(NodeType type, const ControlGrid& grid, PropertyValues& values);

/// Convert to and from homogeneous coordinates, position times weight, in which rational splines are linear.
[[nodiscard]] GridPoints weighted(GridPoints points);
[[nodiscard]] GridPoints unweighted(GridPoints points);

} // namespace keyarc

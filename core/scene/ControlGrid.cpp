#include "core/scene/ControlGrid.h"

#include "core/base/Error.h"

namespace keyarc {
namespace {

constexpr std::array knotLists{Property::KnotsU, Property::KnotsV};
constexpr std::array degreeSettings{Property::DegreeU, Property::DegreeV};

void requireSound(NodeType type, const ControlGrid& grid)
{
    const Counts& counts = grid.counts;
    const QString resolution = QString("A resolution of %1×%2×%3").arg(counts.x()).arg(counts.y()).arg(counts.z());
    if (counts.maxCoeff() > limits::gridSide || counts.prod() > limits::gridPoints) {
        throw Error(QString("%1 is past the limit of %2 points a side and %3 in all")
                        .arg(resolution)
                        .arg(limits::gridSide)
                        .arg(limits::gridPoints));
    }
    if (counts.head<2>().minCoeff() < 2) {
        throw Error(resolution + " is too low: X and Y need 2 points or more");
    }
    if (type == NodeType::Patch && counts.z() != 1) {
        throw Error(resolution + " has depth, and a patch has 1 point along Z");
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (std::max(counts[axis] - 1, 1) % grid.regions[axis] != 0) {
            throw Error(QString("%1 cannot be shared among %2 equal regions along %3")
                            .arg(resolution)
                            .arg(grid.regions[axis])
                            .arg(QChar('X' + axis)));
        }
    }
}

} // namespace

Counts ControlGrid::placeOf(int index) const
{
    return {index % counts.x(), index / counts.x() % counts.y(), index / stride(2)};
}

Vec3 ControlGrid::restOf(int index) const
{
    const Eigen::Array3d cells = (counts - 1).cast<double>();
    return (placeOf(index).cast<double>() - cells / 2) / cells.max(1);
}

SplineBasis ControlGrid::basisAlong(int axis) const
{
    switch (axis == 2 && basis == GridBasis::Nurbs ? GridBasis::Linear : basis) {
    case GridBasis::Bezier: return SplineBasis::bezier(counts[axis], regions[axis]);
    case GridBasis::BSpline: return SplineBasis::natural(counts[axis]);
    case GridBasis::Nurbs: return {counts[axis], knots[axis]};
    default: return SplineBasis::linear(counts[axis]);
    }
}

bool ControlGrid::isJoin(int index, int axis) const
{
    const int place = placeOf(index)[axis];
    return basis == GridBasis::Bezier && place > 0 && place < counts[axis] - 1
        && place % ((counts[axis] - 1) / regions[axis]) == 0;
}

bool ControlGrid::isSmoothJoin(int index, int axis) const
{
    return smoothJoins && counts[axis] - 1 > regions[axis] && isJoin(index, axis);
}

GridPoints ControlGrid::points(std::span<const double> offsets, std::span<const double> weights) const
{
    GridPoints all(4, size());
    for (int index = 0; index < size(); ++index) {
        all.col(index) << restOf(index) + Vec3(&offsets[3 * index]), weights.empty() ? 1 : weights[index];
    }
    smoothen(all);
    return all;
}

void ControlGrid::smoothen(GridPoints& points) const
{
    if (!smoothJoins) {
        return;
    }
    points = weighted(points);
    for (int axis = 0; axis < 3; ++axis) {
        for (int index = 0; index < size(); ++index) {
            if (isSmoothJoin(index, axis)) {
                points.col(index) = (points.col(index - stride(axis)) + points.col(index + stride(axis))) / 2;
            }
        }
    }
    points = unweighted(points);
}

ControlGrid controlGridOf(NodeType type, const PropertyValues& values)
{
    ControlGrid grid{values.vector(Property::Resolution).cwiseMin(1e9).cast<int>(),
                     type == NodeType::Patch ? static_cast<GridBasis>(1 + values.choice<int>(Property::PatchBasis))
                                             : values.choice<GridBasis>(Property::Basis),
                     values.vector(Property::Regions).cast<int>(), values.flag(Property::SmoothJoins)};
    for (const int axis : {0, 1}) {
        grid.degrees[axis] = values.choice<int>(degreeSettings[axis]);
        std::ranges::copy(values.numbers(knotLists[axis]), std::back_inserter(grid.knots[axis]));
    }
    return grid;
}

void layOut(NodeType type, const ControlGrid& grid, PropertyValues& values)
{
    requireSound(type, grid);
    const bool patch = type == NodeType::Patch;
    values.setVector(Property::Resolution, grid.counts.cast<double>());
    values.setNumber(patch ? Property::PatchBasis : Property::Basis, static_cast<int>(grid.basis) - int(patch));
    values.setVector(Property::Regions, grid.regions.cast<double>());
    values.setNumber(Property::SmoothJoins, grid.smoothJoins ? 1 : 0);
    for (const Property list : {Property::Offsets, Property::Freedom, Property::PointWeights}) {
        values.resize(list, 0);
        values.resize(list, patch || list != Property::PointWeights ? grid.size() : 0);
    }
    for (int axis = 0; axis < 2 && patch; ++axis) {
        const std::vector<double> even = evenKnots(grid.counts[axis], grid.degrees[axis]);
        values.setNumber(degreeSettings[axis], grid.degrees[axis]);
        values.setList(knotLists[axis], grid.knots[axis].size() == even.size() ? grid.knots[axis] : even);
    }
}

GridPoints weighted(GridPoints points)
{
    points.topRows<3>().array().rowwise() *= points.row(3).array();
    return points;
}

GridPoints unweighted(GridPoints points)
{
    points.topRows<3>().array().rowwise() /= points.row(3).array();
    return points;
}

} // namespace keyarc

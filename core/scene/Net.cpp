#include "core/scene/Net.h"

#include "core/base/Error.h"

namespace keyarc {
namespace {

constexpr std::array knotLists{Property::KnotsU, Property::KnotsV};
constexpr std::array degreeSettings{Property::DegreeU, Property::DegreeV};

void requireSound(NodeType type, const Net& net)
{
    const Counts& counts = net.counts;
    const QString resolution = QString("A resolution of %1×%2×%3").arg(counts.x()).arg(counts.y()).arg(counts.z());
    if (counts.maxCoeff() > limits::netSide || counts.prod() > limits::netPoints) {
        throw Error(QString("%1 is past the limit of %2 points a side and %3 in all")
                        .arg(resolution)
                        .arg(limits::netSide)
                        .arg(limits::netPoints));
    }
    if (counts.head<2>().minCoeff() < 2) {
        throw Error(resolution + " is too low: X and Y need 2 points or more");
    }
    if (type == NodeType::Patch && counts.z() != 1) {
        throw Error(resolution + " has depth, and a patch has 1 point along Z");
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (std::max(counts[axis] - 1, 1) % net.regions[axis] != 0) {
            throw Error(QString("%1 cannot be shared among %2 equal regions along %3")
                            .arg(resolution)
                            .arg(net.regions[axis])
                            .arg(QChar('X' + axis)));
        }
    }
}

} // namespace

Counts Net::placeOf(int index) const
{
    return {index % counts.x(), index / counts.x() % counts.y(), index / stride(2)};
}

Vec3 Net::restOf(int index) const
{
    const Eigen::Array3d cells = (counts - 1).cast<double>();
    return (placeOf(index).cast<double>() - cells / 2) / cells.max(1);
}

SplineBasis Net::basisAlong(int axis) const
{
    switch (axis == 2 && basis == NetBasis::Nurbs ? NetBasis::Linear : basis) {
    case NetBasis::Bezier: return SplineBasis::bezier(counts[axis], regions[axis]);
    case NetBasis::BSpline: return SplineBasis::natural(counts[axis]);
    case NetBasis::Nurbs: return {counts[axis], knots[axis]};
    default: return SplineBasis::linear(counts[axis]);
    }
}

bool Net::isJoin(int index, int axis) const
{
    const int place = placeOf(index)[axis];
    return basis == NetBasis::Bezier && place > 0 && place < counts[axis] - 1
        && place % ((counts[axis] - 1) / regions[axis]) == 0;
}

bool Net::isSmoothJoin(int index, int axis) const
{
    return smoothJoins && counts[axis] - 1 > regions[axis] && isJoin(index, axis);
}

NetPoints Net::points(std::span<const double> offsets, std::span<const double> weights) const
{
    NetPoints all(4, size());
    for (int index = 0; index < size(); ++index) {
        all.col(index) << restOf(index) + Vec3(&offsets[3 * index]), weights.empty() ? 1 : weights[index];
    }
    smoothen(all);
    return all;
}

void Net::smoothen(NetPoints& points) const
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

Net netOf(NodeType type, const PropertyValues& values)
{
    Net net{values.vector(Property::Resolution).cwiseMin(1e9).cast<int>(),
            type == NodeType::Patch ? static_cast<NetBasis>(1 + values.choice<int>(Property::PatchBasis))
                                    : values.choice<NetBasis>(Property::Basis),
            values.vector(Property::Regions).cast<int>(), values.flag(Property::SmoothJoins)};
    for (const int axis : {0, 1}) {
        net.degrees[axis] = values.choice<int>(degreeSettings[axis]);
        std::ranges::copy(values.numbers(knotLists[axis]), std::back_inserter(net.knots[axis]));
    }
    return net;
}

void layOut(NodeType type, const Net& net, PropertyValues& values)
{
    requireSound(type, net);
    const bool patch = type == NodeType::Patch;
    values.setVector(Property::Resolution, net.counts.cast<double>());
    values.setNumber(patch ? Property::PatchBasis : Property::Basis, static_cast<int>(net.basis) - int(patch));
    values.setVector(Property::Regions, net.regions.cast<double>());
    values.setNumber(Property::SmoothJoins, net.smoothJoins ? 1 : 0);
    for (const Property list : {Property::Offsets, Property::Freedom, Property::PointWeights}) {
        values.resize(list, 0);
        values.resize(list, patch || list != Property::PointWeights ? net.size() : 0);
    }
    for (int axis = 0; axis < 2 && patch; ++axis) {
        const std::vector<double> even = evenKnots(net.counts[axis], net.degrees[axis]);
        values.setNumber(degreeSettings[axis], net.degrees[axis]);
        values.setList(knotLists[axis], net.knots[axis].size() == even.size() ? net.knots[axis] : even);
    }
}

NetPoints weighted(NetPoints points)
{
    points.topRows<3>().array().rowwise() *= points.row(3).array();
    return points;
}

NetPoints unweighted(NetPoints points)
{
    points.topRows<3>().array().rowwise() /= points.row(3).array();
    return points;
}

} // namespace keyarc

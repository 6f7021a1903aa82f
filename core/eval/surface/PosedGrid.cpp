#include "core/eval/surface/PosedGrid.h"

namespace keyarc {

Affine boxToWorld(const NodePose& node)
{
    const Vec3 shear = node.values.vector(Property::Shear);
    Mat3 slant;
    slant << 1, shear.x(), shear.y(), 0, 1, shear.z(), 0, 0, 1;
    Affine box = node.world * node.values.geometry();
    if (node.node->type == NodeType::Lattice) {
        box.linear() *= slant;
    }
    return node.node->values.vector(Property::Resolution).z() == 1 ? withDepth(box) : box;
}

GridPoints gridPoints(const NodePose& node)
{
    const ControlGrid grid = controlGridOf(*node.node);
    GridPoints points =
        grid.points(node.values.numbers(Property::Offsets), node.values.numbers(Property::PointWeights));
    if (node.sway) {
        points.topRows<3>() += *node.sway;
        grid.smoothen(points);
    }
    return points;
}

Cage cageOf(const NodePose& lattice)
{
    Cage cage{controlGridOf(*lattice.node), gridPoints(lattice).topRows<3>(), lattice.values.number(Property::Falloff)};
    for (int index = 0; index < cage.grid.size(); ++index) {
        cage.offsets.col(index) -= cage.grid.restOf(index);
    }
    cage.offsets *= lattice.values.number(Property::Influence);
    return cage;
}

Eigen::Matrix3Xd controlPoints(const NodePose& node)
{
    if (hasControlGrid(node.node->type)) {
        return boxToWorld(node) * Eigen::Matrix3Xd(gridPoints(node).topRows<3>());
    }
    return node.world
        * Eigen::Matrix3Xd(Eigen::Map<const Eigen::Matrix3Xd>(node.values.numbers(Property::Points).data(), 3,
                                                              node.values.length(Property::Points)));
}

} // namespace keyarc

#include "core/view/picking/ControlShapes.h"

namespace keyarc {
namespace {

/// Closed loops that fill a box of size 1 about the origin. Flat shapes lie in XZ, and face +Z.
std::vector<std::vector<Vec3>> loopsOf(ControlShape shape)
{
    std::vector<std::vector<Vec3>> loops;
    if (shape == ControlShape::Box) {
        for (const double side : {-0.5, 0.5}) {
            loops.push_back({{side, -0.5, -0.5}, {side, 0.5, -0.5}, {side, 0.5, 0.5}, {side, -0.5, 0.5}});
            loops.push_back({{-0.5, side, -0.5}, {0.5, side, -0.5}, {0.5, side, 0.5}, {-0.5, side, 0.5}});
        }
        return loops;
    }
    constexpr int corners = 32;
    std::vector<Vec3>& loop = loops.emplace_back();
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = toRadians(360.0 * corner / corners);
        Vec3 point(std::sin(angle) / 2, 0, std::cos(angle) / 2);
        if (shape == ControlShape::Sole) {
            point.x() = std::copysign(std::sqrt(std::abs(point.x()) / 2), point.x()) * (0.85 + 0.3 * point.z());
        }
        loop.emplace_back(point * (shape == ControlShape::Arrow && corner == 0 ? 1.3 : 1));
    }
    return loops;
}

} // namespace

std::vector<std::array<Vec3, 2>> controlLinesOf(const NodePose& node)
{
    const PropertyValues& values = node.values;
    Affine toWorld = node.world;
    toWorld.linear() *= toWorld.linear().determinant() < 0 ? -1 : 1;
    toWorld = toWorld * Eigen::Translation3d(values.vector(Property::ControlCentre))
        * fromEuler(values.vector(Property::ControlTurn), EulerOrder::Xyz)
        * Eigen::Scaling(values.vector(Property::ControlSize));
    std::vector<std::array<Vec3, 2>> lines;
    for (const std::vector<Vec3>& loop : loopsOf(values.choice<ControlShape>(Property::ControlShape))) {
        for (std::size_t corner = 0; corner < loop.size(); ++corner) {
            lines.push_back({toWorld * loop[corner], toWorld * loop[(corner + 1) % loop.size()]});
        }
    }
    return lines;
}

} // namespace keyarc

#include "core/eval/surface/OutlineShape.h"

#include "core/eval/routes/PathShape.h"
#include "core/geometry/Filling.h"
#include "core/geometry/SplineBasis.h"

#include <QCache>
#include <mutex>
#include <ranges>

namespace keyarc {
namespace {

std::vector<Vec2> bSplineCurve(const PropertyValues& outline, int steps)
{
    // A closed curve is the middle part of an open curve whose control points wrap round.
    const int count = outline.length(Property::Points);
    const int lap = outline.flag(Property::Closed) ? 1 : 0;
    const SplineBasis basis = SplineBasis::natural(count + 3 * lap);
    std::vector<Vec2> curve;
    for (int step = 0; step <= (count - 1 + lap) * steps - lap; ++step) {
        const SplineBasis::Span span = basis.at((lap + double(step) / steps) / (basis.count() - 1));
        Vec3 sum = Vec3::Zero();
        for (int index = 0; index < basis.order(); ++index) {
            const int point = (span.first + index + count - lap) % count;
            sum += span.weights[index] * outline.numbers(Property::PointWeights)[point]
                * outline.vector(Property::Points, point).head<2>().homogeneous();
        }
        curve.emplace_back(sum.hnormalized());
    }
    return curve;
}

Mesh makeMesh(const PropertyValues& outline, int divisions)
{
    const std::vector<Vec2> curve = outlineCurve(outline);
    Mesh mesh =
        filledMesh(outline.flag(Property::Filled) ? curve : Contour(),
                   strokeOf(curve, outline.flag(Property::Closed), outline.number(Property::StrokeWidth)), divisions);
    mesh.parts.back().stroke = true;
    return mesh;
}

} // namespace

std::vector<Vec2> outlineCurve(const PropertyValues& outline)
{
    const int count = outline.length(Property::Points);
    if (count < 2) {
        return {};
    }
    const int steps = std::clamp(600 / count, 4, 32);
    if (outline.choice<OutlineBasis>(Property::OutlineBasis) == OutlineBasis::BSpline) {
        return bSplineCurve(outline, steps);
    }
    const std::vector<PathPoint> points = pathPoints(outline);
    std::vector<Vec2> curve;
    for (int index = 0; index < count; ++index) {
        const PathPoint& from = points[index];
        const PathPoint& to = points[(index + 1) % count];
        const Cubic cubic{{from.place, from.place + from.out, to.place + to.in, to.place}};
        for (int step = 0; step < (index + 1 < count || outline.flag(Property::Closed) ? steps : 1); ++step) {
            curve.emplace_back(cubic.at(double(step) / steps).head<2>());
        }
    }
    return curve;
}

std::shared_ptr<const Mesh> outlineMesh(const PropertyValues& outline, int divisions)
{
    constexpr int keptVertices = 400'000;
    static QCache<QList<double>, std::shared_ptr<const Mesh>> recent(keptVertices);
    static std::mutex mutex;

    QList<double> source{double(divisions)};
    for (const Property property :
         {Property::Closed, Property::Alpha, Property::OutlineBasis, Property::Filled, Property::StrokeWidth}) {
        std::ranges::copy(outline.numbers(property), std::back_inserter(source));
    }
    for (const Property list : pointLists) {
        std::ranges::copy(outline.numbers(list), std::back_inserter(source));
    }
    const std::scoped_lock lock(mutex);
    if (const auto* known = recent.object(source)) {
        return *known;
    }
    auto mesh = std::make_shared<const Mesh>(makeMesh(outline, divisions));
    recent.insert(source, new std::shared_ptr(mesh), std::max<qsizetype>(mesh->positions.cols(), 1000));
    return mesh;
}

Points outlineMovedTo(const Points& vertices, const PropertyValues& from, const PropertyValues& to)
{
    const std::vector<Vec2> before = outlineCurve(from);
    const std::vector<Vec2> after = outlineCurve(to);
    const double width = from.number(Property::StrokeWidth);
    const std::size_t count = before.size();
    const std::size_t sides = from.flag(Property::Closed) ? count : std::max<std::size_t>(count, 1) - 1;
    Points moved = vertices;
    for (Eigen::Index index = 0; index < moved.cols() && sides > 0; ++index) {
        const Vec2 point = moved.col(index).head<2>().cast<double>();
        const auto along = [&](const std::vector<Vec2>& curve, std::size_t side) -> Vec2 {
            return curve[(side + 1) % count] - curve[side];
        };
        const auto shareOf = [&](std::size_t side) {
            return std::clamp((point - before[side]).dot(along(before, side))
                                  / (along(before, side).squaredNorm() + 1e-300),
                              0.0, 1.0);
        };
        const auto offsetFrom = [&](std::size_t side) -> Vec2 {
            return point - before[side] - shareOf(side) * along(before, side);
        };
        const std::size_t side = std::ranges::min(std::views::iota(std::size_t{0}, sides), {},
                                                  [&](std::size_t at) { return offsetFrom(at).squaredNorm(); });
        Vec2 offset = offsetFrom(side);
        // Vertices of the stroke rotate with the curve, and scale with the stroke width.
        if (const Vec2 was = along(before, side), is = along(after, side); offset.norm() < width) {
            offset = Eigen::Rotation2Dd(std::atan2(was.x() * is.y() - was.y() * is.x(), was.dot(is))) * offset
                * to.number(Property::StrokeWidth) / width;
        }
        moved.col(index).head<2>() = (after[side] + shareOf(side) * along(after, side) + offset).cast<float>();
    }
    return moved;
}

} // namespace keyarc

#include "core/eval/art/FigureMesh.h"

#include <QCache>
#include <mutex>

namespace keyarc {
namespace {

int stepsFor(const Figure& figure, const PropertyValues& values)
{
    const auto knots = static_cast<int>(std::max<std::size_t>(knotCount(figure), 1));
    const int most = values.flag(Property::OutlineBasis) ? 4 : 32; // A B-spline's spans are in several pieces already.
    return knots > 10'000 ? 1 : std::clamp(600 / knots, 4, most);
}

/// All that decides the mesh, as the key of the cache.
QList<double> recipeOf(const Figure& figure, const PropertyValues& values, const Affine2& toMesh, int divisions)
{
    using enum Property;
    QList<double> recipe{double(divisions), toMesh(0, 0), toMesh(1, 1)};
    for (const Property property : {Filled, FillRule, StrokeWidth, StrokeJoin, StrokeCap, MiterLimit, TrimStart,
                                    TrimEnd, TrimOffset, Dash, DashGap, DashOffset, MoreDashes}) {
        std::ranges::copy(values.numbers(property), std::back_inserter(recipe));
    }
    for (const Subpath& subpath : figure) {
        recipe << double(subpath.knots.size()) << double(subpath.closed);
        for (const auto& [point, in, out] : subpath.knots) {
            recipe << point.x() << point.y() << in.x() << in.y() << out.x() << out.y();
        }
    }
    return recipe;
}

Mesh tessellated(const Figure& figure, const PropertyValues& values, const Affine2& toMesh, int divisions)
{
    const int steps = stepsFor(figure, values);
    std::vector<Contour> fill;
    for (const Subpath& subpath : values.flag(Property::Filled) ? std::span(figure) : std::span<const Subpath>()) {
        fill.push_back(flattened(subpath, steps));
    }
    Mesh mesh = filledMesh(fill, values.choice<FillRule>(Property::FillRule),
                           strokeOf(strokedPartOf(figure, values), strokeStyleOf(figure, values), steps), divisions);
    mesh.positions.topRows<2>() = toMesh.linear().cast<float>() * mesh.positions.topRows<2>();
    mesh.parts.back().stroke = true;
    return mesh;
}

using LineSide = std::array<Vec2, 2>;

std::vector<LineSide> lineSidesOf(const Figure& figure, int steps)
{
    std::vector<LineSide> sides;
    for (const Subpath& subpath : figure) {
        const std::vector<Vec2> points = flattened(subpath, steps, false);
        for (std::size_t index = subpath.closed ? 0 : 1; index < points.size(); ++index) {
            sides.push_back({points[(index + points.size() - 1) % points.size()], points[index]});
        }
    }
    return sides;
}

/// Vertices within `width` of the curve are of the stroke. They rotate with it, and scale by `widening`.
Vec2 followed(const Vec2& point, std::span<const LineSide> before, std::span<const LineSide> after, double width,
              double widening)
{
    const auto shareOf = [&](const LineSide& side) {
        return std::clamp((point - side[0]).dot(side[1] - side[0]) / ((side[1] - side[0]).squaredNorm() + 1e-300), 0.0,
                          1.0);
    };
    const auto offsetFrom = [&](const LineSide& side) -> Vec2 {
        return point - side[0] - shareOf(side) * (side[1] - side[0]);
    };
    const auto nearest =
        std::ranges::min_element(before, {}, [&](const LineSide& side) { return offsetFrom(side).squaredNorm(); });
    const LineSide& moved = after[nearest - before.begin()];
    const Vec2 was = (*nearest)[1] - (*nearest)[0];
    const Vec2 is = moved[1] - moved[0];
    Vec2 offset = offsetFrom(*nearest);
    if (offset.norm() < width) {
        offset = Eigen::Rotation2Dd(std::atan2(was.x() * is.y() - was.y() * is.x(), was.dot(is))) * offset * widening;
    }
    return moved[0] + shareOf(*nearest) * is + offset;
}

} // namespace

bool isTessellated(const Node& node, const PropertyValues& values)
{
    const NodeTypeInfo& type = infoOf(node.type);
    return type.figure && !node.mesh
        && (type.spline || values.flag(Property::StrokeWidth) || !values.flag(Property::Filled)
            || (node.type == NodeType::Rectangle && values.flag(Property::CornerRadius)));
}

std::shared_ptr<const Mesh> figureMesh(const Node& node, const PropertyValues& values, int divisions)
{
    constexpr int keptVertices = 2'000'000;
    static QCache<QList<double>, std::shared_ptr<const Mesh>> recent(keptVertices);
    static std::mutex mutex;

    const Figure figure = figureOf(node, values);
    const Affine2 toMesh = figureToMesh(node.type, values);
    const QList<double> recipe = recipeOf(figure, values, toMesh, divisions);
    const std::scoped_lock lock(mutex);
    if (const auto* known = recent.object(recipe)) {
        return *known;
    }
    auto mesh = std::make_shared<const Mesh>(tessellated(figure, values, toMesh, divisions));
    recent.insert(recipe, new std::shared_ptr(mesh),
                  std::clamp<qsizetype>(mesh->positions.cols() + recipe.size() / 4, 100, keptVertices / 2));
    return mesh;
}

Points figureMovedTo(const Points& vertices, const Node& node, const PropertyValues& from, const PropertyValues& to)
{
    const Figure first = figureOf(node, from);
    const Figure last = figureOf(node, to);
    const double width = from.number(Property::StrokeWidth);
    const double widening = width > 0 ? to.number(Property::StrokeWidth) / width : 1;
    const std::vector<LineSide> before = lineSidesOf(first, stepsFor(first, from));
    const std::vector<LineSide> after = lineSidesOf(last, stepsFor(first, from));
    // Curves that do not correspond, or are too large to search, keep their vertices.
    if ((first == last && widening == 1) || before.empty() || before.size() != after.size()
        || double(before.size()) * double(vertices.cols()) > 2e8) {
        return vertices;
    }
    const Affine2 fromMesh = figureToMesh(node.type, from).inverse();
    const Affine2 toMesh = figureToMesh(node.type, to);
    Points moved = vertices;
    for (auto vertex : moved.colwise()) {
        vertex.head<2>() =
            (toMesh * followed(fromMesh * Vec2(vertex.head<2>().cast<double>()), before, after, width, widening))
                .cast<float>();
    }
    return moved;
}

} // namespace keyarc

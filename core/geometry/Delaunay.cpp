#include "core/geometry/Delaunay.h"

#include "core/base/Error.h"

#include <map>
#include <set>

namespace keyarc {
namespace {

using PointPair = std::pair<int, int>;

/// Bowyer and Watson's insertion. The first three points are a triangle round all the others.
class Triangulation {
public:
    explicit Triangulation(const Box2& box)
        : m_size(box.sizes().maxCoeff())
    {
        for (const Vec2& way : {Vec2(-1, -1), Vec2(1, -1), Vec2(0, 1)}) {
            m_points.emplace_back(box.center() + 8 * m_size * way);
        }
        addTriangle(0, 1, 2);
    }

    /// Returns the point's index, which is that of an earlier one in the same place.
    int add(const Vec2& point)
    {
        const auto same =
            std::ranges::find_if(m_points, [&](const Vec2& at) { return (at - point).norm() < 1e-6 * m_size; });
        if (same != m_points.end()) {
            return static_cast<int>(same - m_points.begin());
        }
        const auto index = static_cast<int>(m_points.size());
        m_points.push_back(point);
        std::set<PointPair> cavity;
        std::erase_if(m_triangles, [&](const Triangle& triangle) {
            // The margin keeps points on one circle, as those of a grid are, from being judged both ways.
            const bool within = (point - triangle.centre).squaredNorm() < triangle.squaredRadius * (1 - 1e-11);
            for (int side = 0; within && side < 3; ++side) {
                const PointPair edge(triangle.corners[side], triangle.corners[(side + 1) % 3]);
                cavity.erase({edge.second, edge.first}) == 0 ? void(cavity.insert(edge)) : void();
            }
            return within;
        });
        std::ranges::for_each(cavity, [&](const PointPair& edge) { addTriangle(edge.first, edge.second, index); });
        return index;
    }

    /// Halves the sides that are not edges, and returns whether there were none.
    bool conformTo(std::vector<PointPair>& sides)
    {
        std::set<PointPair> edges;
        for (const Triangle& triangle : m_triangles) {
            for (int side = 0; side < 3; ++side) {
                edges.insert({triangle.corners[side], triangle.corners[(side + 1) % 3]});
            }
        }
        const std::size_t count = sides.size();
        for (std::size_t index = 0; index < count; ++index) {
            if (const auto [from, to] = sides[index]; from != to && !edges.contains({from, to})) {
                sides[index].second = add((m_points[from] + m_points[to]) / 2);
                sides.emplace_back(int(sides[index].second), to);
            }
        }
        return sides.size() == count;
    }

    [[nodiscard]] Mesh meshWithin(const std::vector<Contour>& contours) const
    {
        std::map<int, std::uint32_t> vertices;
        Mesh mesh;
        for (const auto& [corners, centre, squaredRadius] : m_triangles) {
            const Vec2& a = m_points[corners[0]];
            const Vec2 b = m_points[corners[1]] - a;
            const Vec2 c = m_points[corners[2]] - a;
            if (b.x() * c.y() - b.y() * c.x() > 1e-6 * b.norm() * c.norm() && isWithin(contours, a + (b + c) / 3)) {
                mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
            }
        }
        std::ranges::for_each(mesh.indices, [&](std::uint32_t point) { vertices[int(point)]; });
        mesh.positions.setZero(3, std::ssize(vertices));
        for (std::uint32_t next = 0; auto& [point, vertex] : vertices) {
            mesh.positions.col(vertex = next++).head<2>() = m_points[point].cast<float>();
        }
        std::ranges::for_each(mesh.indices, [&](std::uint32_t& point) { point = vertices[int(point)]; });
        mesh.parts = {{.indexCount = static_cast<int>(mesh.indices.size())}};
        return mesh;
    }

private:
    struct Triangle {
        std::array<int, 3> corners; ///< Anticlockwise.
        Vec2 centre;
        double squaredRadius;
    };

    void addTriangle(int first, int second, int third)
    {
        const Vec2 b = m_points[second] - m_points[first];
        const Vec2 c = m_points[third] - m_points[first];
        const double twice = std::max(2 * (b.x() * c.y() - b.y() * c.x()), 1e-30 * m_size * m_size);
        const Vec2 offset =
            Vec2(c.y() * b.squaredNorm() - b.y() * c.squaredNorm(), b.x() * c.squaredNorm() - c.x() * b.squaredNorm())
            / twice;
        m_triangles.push_back({{first, second, third}, m_points[first] + offset, offset.squaredNorm()});
    }

    double m_size;
    std::vector<Vec2> m_points;
    std::vector<Triangle> m_triangles;
};

bool anyCross(const std::vector<Contour>& contours)
{
    std::vector<std::array<Vec2, 2>> sides;
    for (const Contour& contour : contours) {
        for (std::size_t index = 0; index < contour.size(); ++index) {
            sides.push_back({contour[index], contour[(index + 1) % contour.size()]});
        }
    }
    const auto parts = [](const std::array<Vec2, 2>& line, const std::array<Vec2, 2>& ends) {
        const Vec2 across = Vec2(line[0].y() - line[1].y(), line[1].x() - line[0].x());
        return across.dot(ends[0] - line[0]) * across.dot(ends[1] - line[0])
            < -1e-10 * across.squaredNorm() * across.squaredNorm();
    };
    for (auto side = sides.begin(); side != sides.end(); ++side) {
        if (std::any_of(sides.begin(), side,
                        [&](const auto& other) { return parts(*side, other) && parts(other, *side); })) {
            return true;
        }
    }
    return false;
}

} // namespace

bool isWithin(const std::vector<Contour>& contours, const Vec2& point)
{
    bool within = false;
    for (const Contour& contour : contours) {
        for (std::size_t index = 0, before = contour.size() - 1; index < contour.size(); before = index++) {
            const Vec2& a = contour[before];
            const Vec2& b = contour[index];
            within ^= (a.y() > point.y()) != (b.y() > point.y())
                && point.x() < std::lerp(a.x(), b.x(), (point.y() - a.y()) / (b.y() - a.y()));
        }
    }
    return within;
}

Mesh conformingDelaunay(const std::vector<Contour>& contours, std::span<const Vec2> inner)
{
    constexpr int mostRounds = 12;
    Box2 box;
    for (const Contour& contour : contours) {
        std::ranges::for_each(contour, [&](const Vec2& point) { box.extend(point); });
    }
    if (box.isEmpty() || !(box.volume() > 0) || anyCross(contours)) {
        throw Error("The mesh’s edge would cross itself, or enclose nothing");
    }
    Triangulation triangulation(box);
    std::vector<PointPair> sides;
    for (const Contour& contour : contours) {
        std::vector<int> points;
        std::ranges::transform(contour, std::back_inserter(points),
                               [&](const Vec2& point) { return triangulation.add(point); });
        for (std::size_t index = 0; index < points.size(); ++index) {
            sides.emplace_back(points[index], points[(index + 1) % points.size()]);
        }
    }
    for (const Vec2& point : inner) {
        isWithin(contours, point) ? void(triangulation.add(point)) : void();
    }
    for (int round = 0; round < mostRounds && !triangulation.conformTo(sides); ++round) {}
    Mesh mesh = triangulation.meshWithin(contours);
    if (mesh.indices.empty()) {
        throw Error("The mesh’s edge would enclose nothing");
    }
    return mesh;
}

} // namespace keyarc

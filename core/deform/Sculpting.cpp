#include "core/deform/Sculpting.h"

#include "core/geometry/Rotation.h"

#include <queue>

namespace keyarc {

std::vector<double> softWeights(const Welded& welded, const Eigen::Matrix3Xd& points, std::span<const int> chosen,
                                double radius)
{
    // Distance is measured straight to the selected vertex that reached the point, so the falloff is round whichever
    // way the edges run.
    using Front = std::tuple<double, int, int>;
    std::priority_queue<Front, std::vector<Front>, std::greater<>> fronts;
    std::vector<double> distances(welded.first.size(), HUGE_VAL);
    std::ranges::for_each(chosen, [&](int vertex) { fronts.emplace(0, welded.pointOf[vertex], vertex); });
    while (!fronts.empty()) {
        const auto [distance, point, source] = fronts.top();
        fronts.pop();
        if (distance >= distances[point]) {
            continue;
        }
        distances[point] = distance;
        for (const int next : welded.neighbours[point]) {
            if (const double far = (points.col(welded.first[next]) - points.col(source)).norm();
                far < std::min(radius, distances[next])) {
                fronts.emplace(far, next, source);
            }
        }
    }
    std::vector<double> weights;
    std::ranges::transform(welded.pointOf, std::back_inserter(weights), [&](int point) {
        const double t = distances[point] == 0 ? 0 : std::min(distances[point] / radius, 1.0);
        return 1 - t * t * (3 - 2 * t);
    });
    return weights;
}

NormalTurner::NormalTurner(const Mesh& mesh, const Welded& welded, Vertices from)
    : m_mesh(mesh)
    , m_from(std::move(from))
{
    std::vector<std::vector<int>> groupsAt(welded.first.size());
    for (int vertex = 0; vertex < m_from.normals.cols(); ++vertex) {
        std::vector<int>& groups = groupsAt[welded.pointOf[vertex]];
        const auto alike = std::ranges::find_if(groups, [&](int other) {
            return m_from.normals.col(other).normalized().dot(m_from.normals.col(vertex).normalized()) > 0.99F;
        });
        m_groups.push_back(alike == groups.end() ? groups.emplace_back(vertex) : *alike);
    }
    m_facing = facing(m_from.positions);
}

Points NormalTurner::facing(const Points& positions) const
{
    Points sums = Points::Zero(3, m_from.normals.cols());
    for (std::size_t at = 0; at + 2 < m_mesh.indices.size() && sums.size() > 0; at += 3) {
        const auto corners = std::span(m_mesh.indices).subspan(at, 3);
        const Eigen::Vector3f area = (positions.col(corners[1]) - positions.col(corners[0]))
                                         .cross(positions.col(corners[2]) - positions.col(corners[0]));
        std::ranges::for_each(corners, [&](std::uint32_t vertex) { sums.col(m_groups[vertex]) += area; });
    }
    return sums;
}

Points NormalTurner::normalsAt(const Points& positions) const
{
    const Points now = facing(positions);
    Points normals = m_from.normals;
    for (int vertex = 0; vertex < normals.cols(); ++vertex) {
        const Vec3 before = m_facing.col(m_groups[vertex]).cast<double>();
        const Vec3 after = now.col(m_groups[vertex]).cast<double>();
        if (before != after && !before.isZero(0) && !after.isZero(0)) {
            const Quat turn = swingBetween(before.normalized(), after.normalized(), before.unitOrthogonal());
            normals.col(vertex) = turn.cast<float>() * normals.col(vertex);
        }
    }
    return normals;
}

} // namespace keyarc

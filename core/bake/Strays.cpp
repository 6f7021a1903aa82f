#include "core/bake/Strays.h"

#include "core/geometry/TriangleTree.h"

namespace keyarc {
namespace {

using Indices = std::vector<std::uint32_t>;

Indices looseCornersOf(const Mesh& mesh)
{
    Indices corners;
    for (const MeshPart& part : mesh.parts) {
        corners.insert(corners.end(), part.lines.begin(), part.lines.end());
        corners.insert(corners.end(), part.points.begin(), part.points.end());
    }
    return corners;
}

Indices trianglesOf(const Mesh& mesh, const MeshPart& part)
{
    const auto first = mesh.indices.begin() + part.firstIndex;
    return {first, first + part.indexCount};
}

/// Where a copy has kept the order of the vertices, each is measured once, and not once for each of its corners. None
/// if it has not, or if its worst triangle may only be wound the other way.
std::optional<Stray> farthestVertex(const Surface& source, const Vec3& shift, const Surface& copy)
{
    const Indices& corners = source.mesh->indices;
    if (!copy.mesh || corners.empty() || copy.positions().cols() != source.positions().cols()
        || copy.mesh->indices != corners || !looseCornersOf(*source.mesh).empty()) {
        return {};
    }
    const Mat3 own = source.toWorld.linear();
    const Mat3 copied = copy.toWorld.linear();
    const Vec3 offset = source.toWorld.translation() + shift - copy.toWorld.translation();
    const Points& from = source.positions();
    const Points& to = copy.positions();
    const auto gap = [&](Eigen::Index vertex, Eigen::Index other) {
        return (own * from.col(vertex).cast<double>() - copied * to.col(other).cast<double>() + offset).squaredNorm();
    };
    Stray most{0, 0, corners.front()};
    for (Eigen::Index vertex = 0; vertex < from.cols(); ++vertex) {
        most.keepLarger({gap(vertex, vertex), 0, vertex});
    }
    const auto corner = std::ranges::find(corners, most.vertex) - corners.begin();
    const auto isNearer = [&](std::uint32_t other) { return gap(most.vertex, other) < most.amount; };
    if (corner == std::ssize(corners) || std::ranges::any_of(std::span(corners).subspan(corner / 3 * 3, 3), isNearer)) {
        return {};
    }
    most.amount = std::sqrt(most.amount);
    return most;
}

double farthestFrom(const Points& points, const Indices& triangles, const Points& others, const Indices& theirs)
{
    if (triangles.empty() || theirs.empty()) {
        // The other surface is missing, so the error is this one's size.
        Box3 box;
        std::ranges::for_each(triangles, [&](std::uint32_t at) { box.extend(points.col(at).cast<double>()); });
        return box.isEmpty() ? 0 : box.diagonal().norm();
    }
    const TriangleTree tree(others, theirs);
    double most = 0;
    Vec3 last = others.col(theirs.front()).cast<double>();
    const auto measure = [&](const Vec3& point) {
        if ((point - last).norm() > most) {
            last = tree.nearest(point).point;
            most = std::max(most, (point - last).norm());
        }
    };
    std::vector<bool> seen(points.cols());
    for (std::size_t first = 0; first < triangles.size(); first += 3) {
        Vec3 middle = Vec3::Zero();
        for (const std::uint32_t vertex : std::span(triangles).subspan(first, 3)) {
            middle += points.col(vertex).cast<double>() / 3;
            seen[vertex] ? void() : measure(points.col(vertex).cast<double>());
            seen[vertex] = true;
        }
        measure(middle);
    }
    return most;
}

} // namespace

Stray farthestCorner(const Surface& source, const Vec3& shift, const Surface& copy)
{
    if (const auto most = farthestVertex(source, shift, copy)) {
        return *most;
    }
    const Eigen::Matrix3Xd from = source.worldPositions().colwise() + shift;
    const Eigen::Matrix3Xd to = copy.worldPositions();
    const Indices none;
    const Indices& copied = copy.mesh ? copy.mesh->indices : none;
    Stray most{0};
    std::size_t next = 0;
    for (const MeshPart& part : source.mesh->parts) {
        for (int first = part.firstIndex; first < part.firstIndex + part.indexCount; first += 3, next += 3) {
            if (next + 3 > copied.size()) {
                return {HUGE_VAL};
            }
            const auto gap = [&](int corner, int other) {
                return (from.col(source.mesh->indices[first + corner]) - to.col(copied[next + other])).squaredNorm();
            };
            const bool rewound = std::max(gap(1, 2), gap(2, 1)) < std::max(gap(1, 1), gap(2, 2));
            for (int corner = 0; corner < 3; ++corner) {
                most.keepLarger(
                    {gap(corner, rewound ? (3 - corner) % 3 : corner), 0, source.mesh->indices[first + corner]});
            }
        }
    }
    const Indices loose = looseCornersOf(*source.mesh);
    const Indices copiedLoose = copy.mesh ? looseCornersOf(*copy.mesh) : none;
    for (std::size_t at = 0; at < loose.size() && loose.size() == copiedLoose.size(); ++at) {
        most.keepLarger({(from.col(loose[at]) - to.col(copiedLoose[at])).squaredNorm(), 0, loose[at]});
    }
    most.amount = std::sqrt(most.amount);
    return most;
}

double distanceBetween(const Surface& source, const Vec3& shift, const Surface& copy, const Mesh& exported)
{
    // Positions are floats, so a nearby origin preserves their precision.
    const Vec3 origin = source.toWorld.translation() + shift;
    const Points from = (source.worldPositions().colwise() + (shift - origin)).cast<float>();
    const Points to = (copy.worldPositions().colwise() - origin).cast<float>();
    double most = 0;
    for (std::size_t part = 0, copied = 0; part < exported.parts.size(); ++part) {
        const Indices own = trianglesOf(*source.mesh, source.mesh->parts[part]);
        const bool there = exported.parts[part].indexCount > 0 && copy.mesh && copied < copy.mesh->parts.size();
        const Indices theirs = there ? trianglesOf(*copy.mesh, copy.mesh->parts[copied++]) : Indices();
        most = std::max({most, farthestFrom(from, own, to, theirs), farthestFrom(to, theirs, from, own)});
    }
    return most;
}

} // namespace keyarc

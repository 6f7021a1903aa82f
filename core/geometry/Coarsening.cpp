#include "core/geometry/Coarsening.h"

#include <QHash>
#include <numeric>
#include <span>

namespace keyarc {
namespace {

using Vertex = std::uint32_t;

/// Marks the vertices that share their position with another vertex.
std::vector<bool> seamsOf(const Points& positions)
{
    std::vector<bool> seams(positions.cols());
    QHash<QByteArrayView, Vertex> known;
    known.reserve(positions.cols());
    for (Vertex vertex = 0; vertex < seams.size(); ++vertex) {
        const QByteArrayView place(reinterpret_cast<const char*>(&positions(0, vertex)), 3 * sizeof(float));
        if (const Vertex first = known.value(place, vertex); first != vertex) {
            seams[vertex] = seams[first] = true;
        } else {
            known.insert(place, vertex);
        }
    }
    return seams;
}

/// For each vertex, the representative of its cluster. A cluster is the vertices connected by edges within one grid
/// cell.
std::vector<Vertex> clustersOf(const Mesh& mesh, float cell)
{
    const std::vector<bool> seams = seamsOf(mesh.positions);
    const Points cells = (mesh.positions / cell).array().floor();
    std::vector<Vertex> clusters(seams.size());
    std::iota(clusters.begin(), clusters.end(), 0);
    const auto rootOf = [&](Vertex vertex) {
        while (clusters[vertex] != vertex) {
            vertex = clusters[vertex] = clusters[clusters[vertex]];
        }
        return vertex;
    };
    for (std::size_t corner = 0; corner < mesh.indices.size() / 3 * 3; ++corner) {
        const Vertex from = mesh.indices[corner];
        const Vertex to = mesh.indices[corner - corner % 3 + (corner + 1) % 3];
        if (!seams[from] && !seams[to] && cells.col(from) == cells.col(to)) {
            const Vertex root = rootOf(to);
            clusters[rootOf(from)] = root;
        }
    }
    for (Vertex vertex = 0; vertex < clusters.size(); ++vertex) {
        clusters[vertex] = rootOf(vertex);
    }
    return clusters;
}

/// For each cluster, its vertex that is nearest its middle.
std::vector<Vertex> middlesOf(const Points& positions, const std::vector<Vertex>& clusters)
{
    Eigen::Matrix4Xf sums = Eigen::Matrix4Xf::Zero(4, positions.cols());
    for (Vertex vertex = 0; vertex < clusters.size(); ++vertex) {
        sums.col(clusters[vertex]) += positions.col(vertex).homogeneous().eval();
    }
    std::vector<Vertex> middles = clusters;
    for (Vertex vertex = 0; vertex < clusters.size(); ++vertex) {
        const Eigen::Vector3f centre = sums.col(clusters[vertex]).hnormalized();
        Vertex& middle = middles[clusters[vertex]];
        if ((positions.col(vertex) - centre).squaredNorm() < (positions.col(middle) - centre).squaredNorm()) {
            middle = vertex;
        }
    }
    return middles;
}

} // namespace

Triangles coarsened(const Mesh& mesh, int wanted)
{
    double area = 0;
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        const auto corner = [&](int which) { return mesh.positions.col(mesh.indices[first + which]); };
        area += (corner(1) - corner(0)).cross(corner(2) - corner(0)).norm() / 2;
    }
    // A slanting surface crosses about three cells for every two that would tile it, and each gives two triangles.
    const std::vector<Vertex> clusters = clustersOf(mesh, static_cast<float>(std::sqrt(3 * area / wanted)));
    const std::vector<Vertex> middles = middlesOf(mesh.positions, clusters);

    Triangles result{{}, mesh.parts};
    for (MeshPart& part : result.parts) {
        const auto own = std::span(mesh.indices).subspan(part.firstIndex, part.indexCount);
        part.firstIndex = static_cast<int>(result.indices.size());
        for (std::size_t first = 0; first + 2 < own.size(); first += 3) {
            const auto corner = [&](int which) { return middles[clusters[own[first + which]]]; };
            if (corner(0) != corner(1) && corner(1) != corner(2) && corner(2) != corner(0)) {
                result.indices.insert(result.indices.end(), {corner(0), corner(1), corner(2)});
            }
        }
        // A part that is too small to keep a triangle costs little as it is.
        if (std::ssize(result.indices) == part.firstIndex) {
            result.indices.insert(result.indices.end(), own.begin(), own.end());
        }
        part.indexCount = static_cast<int>(result.indices.size()) - part.firstIndex;
    }
    return result;
}

} // namespace keyarc

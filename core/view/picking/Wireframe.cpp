#include "core/view/picking/Wireframe.h"

#include <algorithm>
#include <span>

namespace keyarc {

std::vector<std::uint32_t> wireframeOf(const Mesh& mesh, const MeshPart& part)
{
    struct Edge {
        std::pair<std::uint32_t, std::uint32_t> ends;
        Eigen::Vector3f normal; ///< The triangle's normal if this is its longest edge, and otherwise zero.
    };
    std::vector<Edge> edges;
    const auto indices = std::span(mesh.indices).subspan(part.firstIndex, part.indexCount);
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const auto vertex = [&](int corner) { return indices[first + corner % 3]; };
        Eigen::Matrix3f sides;
        for (int side = 0; side < 3; ++side) {
            sides.col(side) = mesh.positions.col(vertex(side + 1)) - mesh.positions.col(vertex(side));
        }
        int longest = 0;
        sides.colwise().squaredNorm().maxCoeff(&longest);
        const Eigen::Vector3f normal = sides.col(0).cross(sides.col(1)).normalized();
        for (int side = 0; side < 3; ++side) {
            edges.push_back({std::minmax({vertex(side), vertex(side + 1)}), normal * float(side == longest)});
        }
    }
    std::ranges::sort(edges, {}, &Edge::ends);
    std::vector<std::uint32_t> ends;
    for (auto edge = edges.begin(); edge != edges.end();) {
        const auto next = std::find_if(edge, edges.end(), [&](const Edge& other) { return other.ends != edge->ends; });
        if (const bool diagonal = next - edge == 2 && edge[0].normal.dot(edge[1].normal) > 0.999F; !diagonal) {
            ends.insert(ends.end(), {edge->ends.first, edge->ends.second});
        }
        edge = next;
    }
    return ends;
}

} // namespace keyarc

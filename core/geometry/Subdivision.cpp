#include "core/geometry/Subdivision.h"

#include <map>

namespace keyarc {

Mesh subdivided(Mesh mesh, const Mat3& linear, double longest)
{
    using Index = std::uint32_t;
    using Triangle = std::array<Index, 3>;
    std::vector<Eigen::Matrix<float, 8, 1>> vertices(mesh.positions.cols());
    for (int index = 0; index < std::ssize(vertices); ++index) {
        vertices[index] << mesh.positions.col(index), mesh.normals.col(index), mesh.uvs.col(index);
    }
    std::vector<Triangle> waiting;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
        waiting.push_back({mesh.indices[at], mesh.indices[at + 1], mesh.indices[at + 2]});
    }
    mesh.indices.clear();
    // Whether an edge is halved depends on that edge alone, so neighbours agree and no crack opens.
    std::map<std::pair<Index, Index>, Index> middles;
    while (!waiting.empty()) {
        Triangle corners = waiting.back();
        waiting.pop_back();
        Vec3 lengths;
        for (int edge = 0; edge < 3; ++edge) {
            lengths[edge] =
                (linear * (vertices[corners[edge]] - vertices[corners[(edge + 1) % 3]]).head<3>().cast<double>())
                    .norm();
        }
        int edge = 0;
        if (!(lengths.maxCoeff(&edge) > longest)) {
            mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
            continue;
        }
        std::ranges::rotate(corners, corners.begin() + edge);
        const auto [middle, added] =
            middles.try_emplace(std::minmax(corners[0], corners[1]), static_cast<Index>(vertices.size()));
        if (added) {
            vertices.emplace_back(((vertices[corners[0]] + vertices[corners[1]]) / 2).eval());
        }
        waiting.push_back({corners[0], middle->second, corners[2]});
        waiting.push_back({middle->second, corners[1], corners[2]});
    }
    const Eigen::Map<const Eigen::Matrix<float, 8, Eigen::Dynamic>> all(vertices.front().data(), 8,
                                                                        std::ssize(vertices));
    mesh.positions = all.topRows<3>();
    mesh.normals = all.middleRows<3>(3);
    mesh.uvs = all.bottomRows<2>();
    mesh.parts.front().indexCount = static_cast<int>(mesh.indices.size());
    return mesh;
}

} // namespace keyarc

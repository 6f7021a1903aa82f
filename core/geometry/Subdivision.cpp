#include "core/geometry/Subdivision.h"

#include <map>

namespace keyarc {
namespace {

using Index = std::uint32_t;
using Edge = std::pair<Index, Index>;

class Splitter {
public:
    Splitter(const Points& positions, const Mat3& linear, const EdgeTest& splits)
        : m_linear(linear)
        , m_splits(splits)
    {
        for (Eigen::Index vertex = 0; vertex < positions.cols(); ++vertex) {
            m_places.emplace_back(positions.col(vertex));
        }
    }

    /// Whether an edge is halved depends on that edge alone, so neighbours agree and no crack opens.
    void add(std::array<Index, 3> corners)
    {
        Vec3 lengths;
        for (int edge = 0; edge < 3; ++edge) {
            const Index a = corners[edge];
            const Index b = corners[(edge + 1) % 3];
            const double length = (m_linear * (m_places[a] - m_places[b]).cast<double>()).norm();
            lengths[edge] = m_splits(a, b, length) ? length : -1;
        }
        int longest = 0;
        if (!(lengths.maxCoeff(&longest) >= 0)) {
            indices.insert(indices.end(), corners.begin(), corners.end());
            return;
        }
        std::ranges::rotate(corners, corners.begin() + longest);
        const auto [middle, added] =
            m_middles.try_emplace(std::minmax(corners[0], corners[1]), static_cast<Index>(m_places.size()));
        if (added) {
            m_places.emplace_back(((m_places[corners[0]] + m_places[corners[1]]) / 2).eval());
            halved.push_back(middle->first);
        }
        add({middle->second, corners[1], corners[2]});
        add({corners[0], middle->second, corners[2]});
    }

    std::vector<Index> indices;
    std::vector<Edge> halved; ///< One for each new vertex.

private:
    const Mat3& m_linear;
    const EdgeTest& m_splits;
    std::vector<Eigen::Vector3f> m_places;
    std::map<Edge, Index> m_middles;
};

template <class Array>
void appendMeans(Array& array, const std::vector<Edge>& halved)
{
    Eigen::Index vertex = array.cols();
    array.conservativeResize(Eigen::NoChange, vertex + std::ssize(halved));
    for (const auto& [a, b] : halved) {
        array.col(vertex++) = (array.col(a) + array.col(b)) / 2;
    }
}

/// Each new vertex takes the joints with the largest weights at the two ends of its edge.
void appendInfluences(Mesh& mesh, const std::vector<Edge>& halved)
{
    Eigen::Index vertex = mesh.weights.cols();
    const Eigen::Index rows = mesh.weights.rows();
    mesh.joints.conservativeResizeLike(decltype(mesh.joints)::Zero(rows, vertex + std::ssize(halved)));
    mesh.weights.conservativeResizeLike(Eigen::MatrixXf::Zero(rows, mesh.joints.cols()));
    for (const auto& [a, b] : halved) {
        std::map<std::uint16_t, float> sums;
        for (Eigen::Index row = 0; row < rows; ++row) {
            sums[mesh.joints(row, a)] += mesh.weights(row, a);
            sums[mesh.joints(row, b)] += mesh.weights(row, b);
        }
        for (Eigen::Index row = 0; row < rows && !sums.empty(); ++row) {
            const auto heaviest = std::ranges::max_element(sums, {}, [](const auto& entry) { return entry.second; });
            std::tie(mesh.joints(row, vertex), mesh.weights(row, vertex)) = *heaviest;
            sums.erase(heaviest);
        }
        mesh.weights.col(vertex) /= std::max(mesh.weights.col(vertex).sum(), 1e-20F);
        ++vertex;
    }
}

} // namespace

Mesh subdivided(Mesh mesh, const Mat3& linear, const EdgeTest& splits)
{
    Splitter splitter(mesh.positions, linear, splits);
    for (MeshPart& part : mesh.parts) {
        const auto first = static_cast<int>(splitter.indices.size());
        for (int at = part.firstIndex; at < part.firstIndex + part.indexCount; at += 3) {
            splitter.add({mesh.indices[at], mesh.indices[at + 1], mesh.indices[at + 2]});
        }
        part.firstIndex = first;
        part.indexCount = static_cast<int>(splitter.indices.size()) - first;
    }
    mesh.indices = std::move(splitter.indices);
    forEachVertexArray(mesh, [&](auto& array) { appendMeans(array, splitter.halved); });
    if (mesh.weights.size() > 0) {
        appendInfluences(mesh, splitter.halved);
    }
    return mesh;
}

Mesh subdivided(Mesh mesh, const Mat3& linear, double longest)
{
    return subdivided(std::move(mesh), linear, [longest](Index, Index, double length) { return length > longest; });
}

} // namespace keyarc

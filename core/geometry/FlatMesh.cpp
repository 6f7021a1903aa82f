#include "core/geometry/FlatMesh.h"

#include "core/base/Memo.h"

namespace keyarc {

FlatMesh::FlatMesh(const Mesh& mesh)
    : m_positions(mesh.positions)
    , m_indices(mesh.indices)
    , m_tree(m_positions, m_indices)
{
    for (std::size_t at = 0; at < m_indices.size(); ++at) {
        const std::uint32_t from = m_indices[at];
        const std::uint32_t to = m_indices[at % 3 == 2 ? at - 2 : at + 1];
        if (m_rim.erase({to, from}) == 0) {
            m_rim.insert({from, to});
        }
    }
    for (auto left = m_rim; !left.empty();) {
        std::vector<std::uint32_t>& loop = m_loops.emplace_back();
        for (auto edge = left.begin(); edge != left.end() && (loop.empty() || edge->first != loop.front());) {
            const auto [from, to] = *edge;
            loop.push_back(from);
            left.erase(edge);
            edge = left.lower_bound({to, 0});
            edge = edge != left.end() && edge->first == to ? edge : left.end();
        }
    }
}

std::shared_ptr<const FlatMesh> FlatMesh::of(const std::shared_ptr<const Mesh>& mesh)
{
    static Memo<Mesh, FlatMesh> made;
    return made.of(mesh, [&] { return std::make_shared<FlatMesh>(*mesh); });
}

std::vector<Contour> FlatMesh::contours() const
{
    std::vector<Contour> all;
    for (const std::vector<std::uint32_t>& loop : m_loops) {
        std::ranges::transform(loop, std::back_inserter(all.emplace_back()),
                               [this](std::uint32_t vertex) { return point(vertex); });
    }
    return all;
}

} // namespace keyarc

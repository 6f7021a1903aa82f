#include "widgets/render/MeshBuffers.h"

#include "core/geometry/Coarsening.h"
#include "core/view/picking/Wireframe.h"

namespace keyarc {

MeshBuffers::MeshBuffers(const Mesh& mesh, Qt3DCore::QNode* holder)
    : m_mesh(mesh)
    , m_holder(holder)
{
}

Qt3DCore::QBuffer* MeshBuffers::bufferOf(const QByteArray& bytes) const
{
    auto* buffer = new Qt3DCore::QBuffer(m_holder);
    buffer->setData(bytes);
    return buffer;
}

MeshBuffers::Elements MeshBuffers::triangles(int part, int mostTriangles)
{
    if (mostTriangles == 0) {
        m_indices = m_indices ? m_indices : bufferOf(bytesOf(m_mesh.indices));
        return {m_indices, m_mesh.parts[part].firstIndex, m_mesh.parts[part].indexCount};
    }
    auto& [indices, parts] = m_coarse[mostTriangles];
    if (!indices) {
        Triangles fewer = coarsened(m_mesh, mostTriangles);
        indices = bufferOf(bytesOf(fewer.indices));
        parts = std::move(fewer.parts);
    }
    return {indices, parts[part].firstIndex, parts[part].indexCount};
}

MeshBuffers::Elements MeshBuffers::elements(int part, Primitive primitive, int mostTriangles)
{
    if (primitive == Primitive::Triangles) {
        return triangles(part, mostTriangles);
    }
    Elements& made = m_others[{part, primitive}];
    if (!made.indices) {
        const MeshPart& own = m_mesh.parts[part];
        const std::vector<std::uint32_t> indices = primitive == Primitive::Edges
            ? wireframeOf(m_mesh, own)
            : (primitive == Primitive::Lines ? own.lines : own.points);
        made = {bufferOf(bytesOf(indices)), 0, static_cast<int>(indices.size())};
    }
    return made;
}

Qt3DCore::QBuffer* MeshBuffers::vertices(const std::shared_ptr<const Vertices>& deformed)
{
    auto found = std::ranges::find(m_vertices, deformed, &VertexBuffer::holds);
    if (found == m_vertices.end()) {
        // Vertices that something else still holds are likely to be drawn again.
        found = std::ranges::find_if(m_vertices, [](const VertexBuffer& at) { return at.holds.use_count() == 1; });
        if (found == m_vertices.end()) {
            found = m_vertices.insert(found, {new Qt3DCore::QBuffer(m_holder)});
        }
        const Points& normals = deformed ? deformed->normals : m_mesh.normals;
        Eigen::Matrix<float, 6, Eigen::Dynamic> both = Eigen::MatrixXf::Zero(6, m_mesh.positions.cols());
        both.topRows<3>() = deformed ? deformed->positions : m_mesh.positions;
        if (normals.size() > 0) {
            both.bottomRows<3>() = normals;
        }
        found->holds = deformed;
        found->buffer->setData(bytesOf(both));
    }

    return found->buffer;
}

Qt3DCore::QBuffer* MeshBuffers::colors()
{
    if (!m_colors) {
        m_colors = bufferOf(m_mesh.colors.size() > 0 ? bytesOf(m_mesh.colors)
                                                     : bytesOf(std::vector(4 * m_mesh.positions.cols(), 1.0F)));
    }
    return m_colors;
}

Qt3DCore::QBuffer* MeshBuffers::uvs(int set)
{
    Qt3DCore::QBuffer*& buffer = m_uvs[set];
    if (!buffer) {
        const Eigen::Matrix2Xf places = uvSetOf(m_mesh, set);
        buffer =
            bufferOf(places.size() > 0 ? bytesOf(places) : bytesOf(std::vector(2 * m_mesh.positions.cols(), 0.0F)));
    }
    return buffer;
}

Qt3DCore::QBuffer* MeshBuffers::tangents()
{
    m_tangents = m_tangents ? m_tangents : bufferOf(bytesOf(*findAttribute(m_mesh.attributes, "TANGENT")));
    return m_tangents;
}

} // namespace keyarc

#pragma once

#include "widgets/render/DrawList.h"

#include <Qt3DCore/QBuffer>
#include <Qt3DCore/QEntity>

namespace keyarc {

template <class T>
[[nodiscard]] QByteArray bytesOf(const T& array)
{
    return {reinterpret_cast<const char*>(array.data()), qsizetype(array.size() * sizeof(*array.data()))};
}

/// One mesh's OpenGL buffers, each uploaded on first use. `holder` owns them. The mesh must outlive this object.
class MeshBuffers {
public:
    struct Elements {
        Qt3DCore::QBuffer* indices = nullptr;
        int first = 0;
        int count = 0;

        auto operator<=>(const Elements&) const = default;
    };

    MeshBuffers(const Mesh& mesh, Qt3DCore::QNode* holder);

    /// Unless `mostTriangles` is 0, the mesh is coarsened() to about that many.
    [[nodiscard]] Elements elements(int part, Primitive primitive, int mostTriangles);
    /// Positions and normals, interleaved. A null `deformed` gives the mesh's undeformed vertices.
    [[nodiscard]] Qt3DCore::QBuffer* vertices(const std::shared_ptr<const Vertices>& deformed);
    [[nodiscard]] Qt3DCore::QBuffer* colors();
    /// Gives zeros for a UV set that the mesh lacks.
    [[nodiscard]] Qt3DCore::QBuffer* uvs(int set);
    /// The mesh must have tangents.
    [[nodiscard]] Qt3DCore::QBuffer* tangents();

private:
    struct VertexBuffer {
        Qt3DCore::QBuffer* buffer = nullptr;
        std::shared_ptr<const Vertices> holds;
    };

    [[nodiscard]] Qt3DCore::QBuffer* bufferOf(const QByteArray& bytes) const;
    [[nodiscard]] Elements triangles(int part, int mostTriangles);

    const Mesh& m_mesh;
    Qt3DCore::QNode* m_holder;
    Qt3DCore::QBuffer* m_indices = nullptr;
    std::map<int, std::pair<Qt3DCore::QBuffer*, std::vector<MeshPart>>> m_coarse; ///< By their most triangles.
    std::map<std::pair<int, Primitive>, Elements> m_others;
    std::vector<VertexBuffer> m_vertices;
    Qt3DCore::QBuffer* m_colors = nullptr;
    std::map<int, Qt3DCore::QBuffer*> m_uvs;
    Qt3DCore::QBuffer* m_tangents = nullptr;
};

} // namespace keyarc

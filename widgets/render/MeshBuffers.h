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

    /// With `coarse`, a large mesh is drawn with fewer triangles; see coarsened().
    [[nodiscard]] Elements elements(int part, Primitive primitive, bool coarse);
    /// Positions and normals, interleaved. A null `deformed` gives the mesh's undeformed vertices.
    [[nodiscard]] Qt3DCore::QBuffer* vertices(const std::shared_ptr<const Vertices>& deformed);
    /// Lets later vertices() calls reuse the buffers of the deformed vertices requested so far.
    void releaseVertices();
    [[nodiscard]] Qt3DCore::QBuffer* colors();
    /// Gives zeros for a UV set that the mesh lacks.
    [[nodiscard]] Qt3DCore::QBuffer* uvs(int set);
    /// The mesh must have tangents.
    [[nodiscard]] Qt3DCore::QBuffer* tangents();

private:
    struct VertexBuffer {
        Qt3DCore::QBuffer* buffer = nullptr;
        std::shared_ptr<const Vertices> holds;
        bool used = false;
    };

    [[nodiscard]] Qt3DCore::QBuffer* bufferOf(const QByteArray& bytes) const;
    [[nodiscard]] Elements triangles(int part, bool coarse);

    const Mesh& m_mesh;
    Qt3DCore::QNode* m_holder;
    Qt3DCore::QBuffer* m_indices = nullptr;
    Qt3DCore::QBuffer* m_coarseIndices = nullptr;
    std::vector<MeshPart> m_coarseParts;
    std::map<std::pair<int, Primitive>, Elements> m_others;
    std::vector<VertexBuffer> m_vertices;
    Qt3DCore::QBuffer* m_colors = nullptr;
    std::map<int, Qt3DCore::QBuffer*> m_uvs;
    Qt3DCore::QBuffer* m_tangents = nullptr;
};

} // namespace keyarc

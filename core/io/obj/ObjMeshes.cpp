#include "core/io/obj/ObjMeshes.h"

#include "core/base/Error.h"
#include "core/geometry/Polygon.h"
#include "core/io/Imported.h"

namespace keyarc {
namespace {

/// Gives each corner a vertex of its own, and welds them at the end.
class ObjMeshBuilder {
public:
    ObjMeshBuilder(const ObjGroup& group, const ObjVertices& vertices)
        : m_group(group)
        , m_vertices(vertices)
    {
        for (const ObjRun& run : group.runs) {
            m_corners.insert(m_corners.end(), run.corners.begin(), run.corners.end());
        }
    }

    Mesh build(const std::vector<bool>& textured)
    {
        gather(0, m_mesh.positions);
        if (serves(1) || std::ranges::count(textured, true) > 0) {
            gather(1, m_mesh.uvs);
        }
        if (serves(2) || std::ranges::any_of(m_group.runs, isSmooth)) {
            gather(2, m_mesh.normals);
        }
        gatherColors();
        std::uint32_t first = 0;
        for (const ObjRun& run : m_group.runs) {
            MeshPart& part = m_mesh.parts.emplace_back();
            for (std::size_t element = 0; element < run.sizes.size(); first += run.sizes[element++]) {
                run.kind == ObjElement::Face ? addFace(part, first, run.sizes[element], run.smoothing[element])
                                             : addLoose(part, run.kind, first, run.sizes[element]);
            }
            if (m_mesh.uvs.size() > 0 && !m_vertices.serves(run, 1) && !textured[m_mesh.parts.size() - 1]) {
                part.lacks << "TEXCOORD_0";
            }
            if (m_mesh.normals.size() > 0 && !m_vertices.serves(run, 2) && run.kind != ObjElement::Face) {
                part.lacks << "NORMAL";
            }
        }
        for (const auto& [vertex, shared] : m_smoothed) {
            m_mesh.normals.col(vertex) = m_sums.value(shared, Vec3::Zero()).normalized().cast<float>();
        }
        Mesh mesh = welded(m_mesh);
        validate(mesh);
        return mesh;
    }

private:
    static bool isSmooth(const ObjRun& run)
    {
        return run.kind == ObjElement::Face && std::ranges::any_of(run.smoothing, [](int group) { return group != 0; });
    }

    [[nodiscard]] bool serves(int list) const
    {
        return std::ranges::any_of(m_group.runs, [&](const ObjRun& run) { return m_vertices.serves(run, list); });
    }

    template <class Array>
    void gather(int list, Array& array) const
    {
        const std::vector<Eigen::Vector3f>& values = m_vertices.lists[list];
        array.setZero(array.rows(), std::ssize(m_corners));
        for (int vertex = 0; vertex < array.cols() && (list == 0 || !values.empty()); ++vertex) {
            const int index = m_corners[vertex][list];
            if (index >= std::ssize(values)) {
                failAtIndex(m_group, index + 1);
            }
            if (index >= 0) {
                array.col(vertex) = values[index].head<Array::RowsAtCompileTime>();
            }
        }
    }

    void gatherColors()
    {
        for (int vertex = 0; vertex < std::ssize(m_corners); ++vertex) {
            const int place = m_corners[vertex][0];
            if (place < std::ssize(m_vertices.colors) && !m_vertices.colors[place].hasNaN()) {
                if (m_mesh.colors.size() == 0) {
                    m_mesh.colors.setOnes(4, std::ssize(m_corners));
                }
                m_mesh.colors.col(vertex).head<3>() =
                    m_vertices.colors[place].cast<double>().unaryExpr(&srgbToLinear).cast<float>();
            }
        }
    }

    void addFace(MeshPart& part, std::uint32_t first, int size, int smoothing)
    {
        m_face.clear();
        for (int corner = 0; corner < size; ++corner) {
            m_face.emplace_back(m_mesh.positions.col(first + corner).cast<double>());
        }
        part.firstIndex = static_cast<int>(m_mesh.indices.size()) - part.indexCount;
        for (const int corner : triangulate(m_face)) {
            m_mesh.indices.push_back(first + corner);
            ++part.indexCount;
        }
        if (m_mesh.normals.size() > 0 && (m_vertices.lists[2].empty() || m_corners[first][2] < 0)) {
            supplyNormals(first, smoothing);
        }
    }

    /// The faces of one smoothing group share a normal where they meet, weighted by their areas.
    void supplyNormals(std::uint32_t first, int smoothing)
    {
        Vec3 area = Vec3::Zero();
        for (std::size_t corner = 2; corner < m_face.size(); ++corner) {
            area += (m_face[corner - 1] - m_face[0]).cross(m_face[corner] - m_face[0]);
        }
        for (std::uint32_t vertex = first; vertex < first + m_face.size(); ++vertex) {
            m_mesh.normals.col(vertex) = area.normalized().cast<float>();
            if (smoothing != 0) {
                const std::pair shared(m_corners[vertex][0], smoothing);
                m_sums.insert(shared, m_sums.value(shared, Vec3::Zero()) + area);
                m_smoothed.emplace_back(vertex, shared);
            }
        }
    }

    static void addLoose(MeshPart& part, ObjElement kind, std::uint32_t first, int size)
    {
        for (std::uint32_t vertex = first; vertex < first + size; ++vertex) {
            if (kind == ObjElement::Point) {
                part.points.push_back(vertex);
            } else if (vertex > first) {
                part.lines.insert(part.lines.end(), {vertex - 1, vertex});
            }
        }
    }

    using SmoothPlace = std::pair<int, int>; ///< A position's index, and a smoothing group.

    const ObjGroup& m_group;
    const ObjVertices& m_vertices;
    std::vector<ObjCorner> m_corners;
    Mesh m_mesh;
    std::vector<Vec3> m_face;
    QHash<SmoothPlace, Vec3> m_sums;
    std::vector<std::pair<std::uint32_t, SmoothPlace>> m_smoothed;
};

} // namespace

bool ObjVertices::serves(const ObjRun& run, int list) const
{
    return !lists[list].empty()
        && std::ranges::any_of(run.corners, [&](const ObjCorner& corner) { return corner[list] >= 0; });
}

Mesh meshOf(const ObjGroup& group, const ObjVertices& vertices, const std::vector<bool>& textured)
{
    return ObjMeshBuilder(group, vertices).build(textured);
}

void failAtIndex(const ObjGroup& group, int number)
{
    throw Error(
        QString("a face of \"%1\" has the index %2, which is out of range").arg(group.name, QString::number(number)));
}

} // namespace keyarc

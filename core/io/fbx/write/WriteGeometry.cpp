#include "core/io/fbx/write/Writing.h"

#include <numeric>

namespace keyarc::fbx {
namespace {

template <class Array>
std::vector<double> doublesOf(const Array& array)
{
    std::vector<double> numbers(array.size());
    Eigen::MatrixXd::Map(numbers.data(), array.rows(), array.cols()) = array.template cast<double>();
    return numbers;
}

/// Whether two vertices of one place stay together, however the mesh is deformed.
bool moveAlike(const Mesh& mesh, int a, int b)
{
    const auto same = [&](const auto& array) { return array.size() == 0 || array.col(a) == array.col(b); };
    const Eigen::MatrixXf* shares = findAttribute(mesh.attributes, dualShareAttribute);
    return same(mesh.joints) && same(mesh.weights) && (!shares || same(*shares))
        && std::ranges::all_of(mesh.morphs, [&](const MorphTarget& morph) {
               return same(morph.positions) && std::ranges::all_of(morph.inBetweens, same, &InBetween::positions);
           });
}

/// Writes a geometry's layer elements, and the layers that list them.
class LayerWriter {
public:
    LayerWriter(Element& geometry, const ControlPoints& points)
        : m_geometry(geometry)
        , m_points(points)
    {
    }

    Element& add(Text kind, const QString& name, Text mapping, Text reference)
    {
        const int index = m_counts[kind]++;
        Element& element = m_geometry.add(kind, index);
        element.add("Version", 101);
        element.add("Name", name);
        element.add("MappingInformationType", mapping);
        element.add("ReferenceInformationType", reference);
        return element;
    }

    /// `values` has a column for each corner.
    void addDirect(Text kind, const QString& name, Text list, const Eigen::MatrixXf& values)
    {
        add(kind, name, "ByPolygonVertex", "Direct").add(list, doublesOf(values));
    }

    /// `values` has a column for each vertex.
    void addIndexed(Text kind, const QString& name, Text list, Text indices, const Eigen::MatrixXf& values)
    {
        Element& element = add(kind, name, "ByPolygonVertex", "IndexToDirect");
        element.add(list, doublesOf(values));
        element.add(indices, m_points.cornerVertices);
    }

    void finish()
    {
        for (int index = 0; std::ranges::any_of(m_counts, [&](const auto& entry) { return entry.second > index; });
             ++index) {
            Element& layer = m_geometry.add("Layer", index);
            layer.add("Version", 100);
            for (const auto& [kind, count] : m_counts) {
                if (count > index) {
                    Element& listed = layer.add("LayerElement");
                    listed.add("Type", kind);
                    listed.add("TypedIndex", index);
                }
            }
        }
    }

private:
    Element& m_geometry;
    const ControlPoints& m_points;
    std::map<Text, int> m_counts;
};

/// Where the mesh has none, each corner takes its triangle's.
Points cornerNormals(const Mesh& mesh, const ControlPoints& points)
{
    const std::vector<int>& vertices = points.cornerVertices;
    Points normals =
        mesh.normals.size() > 0 ? Points(mesh.normals(Eigen::all, vertices)) : Points::Zero(3, std::ssize(vertices));
    for (Eigen::Index corner = 0; corner < normals.cols(); ++corner) {
        if (normals.col(corner).isZero(0)) {
            const auto place = [&](int at) -> Vec3 {
                return mesh.positions.col(vertices[corner / 3 * 3 + at]).cast<double>();
            };
            const Vec3 across = (place(1) - place(0)).cross(place(2) - place(0));
            normals.col(corner) = (across.isZero(0) ? Vec3::UnitY() : across.normalized()).cast<float>();
        }
    }
    return normals;
}

void addSurface(const Mesh& mesh, const ControlPoints& points, LayerWriter& layers)
{
    const Points normals = cornerNormals(mesh, points);
    layers.addDirect("LayerElementNormal", {}, "Normals", normals);
    if (const Eigen::MatrixXf* own = findAttribute(mesh.attributes, "TANGENT"); own && own->rows() == 4) {
        const Eigen::Matrix4Xf tangents = (*own)(Eigen::all, points.cornerVertices);
        Points binormals(3, tangents.cols());
        for (Eigen::Index corner = 0; corner < tangents.cols(); ++corner) {
            binormals.col(corner) = tangents(3, corner) * normals.col(corner).cross(tangents.col(corner).head<3>());
        }
        layers.addDirect("LayerElementBinormal", uvSetName(0), "Binormals", binormals);
        layers.addDirect("LayerElementTangent", uvSetName(0), "Tangents", tangents.topRows<3>());
    }
    for (int set = 0;; ++set) {
        const Eigen::MatrixXf* other = findAttribute(mesh.attributes, QString("COLOR_%1").arg(set));
        const Eigen::MatrixXf own = set == 0 ? Eigen::MatrixXf(mesh.colors) : other ? *other : Eigen::MatrixXf();
        if (own.size() == 0 || own.rows() < 3 || own.rows() > 4) {
            break;
        }
        Eigen::MatrixXf colors = Eigen::MatrixXf::Ones(4, own.cols());
        colors.topRows(own.rows()) = own;
        colors.topRows(3) = colors.topRows(3).unaryExpr([](float light) { return float(linearToSrgb(light)); });
        layers.addIndexed("LayerElementColor", QString("colorSet%1").arg(set + 1), "Colors", "ColorIndex", colors);
    }
    for (int set = 0; uvSetOf(mesh, set).size() > 0; ++set) {
        Eigen::Matrix2Xf uvs = uvSetOf(mesh, set);
        uvs.row(1) = 1 - uvs.row(1).array();
        layers.addIndexed("LayerElementUV", uvSetName(set), "UV", "UVIndex", uvs);
    }
}

void addMaterials(const Mesh& mesh, std::span<const int> materials, LayerWriter& layers)
{
    std::vector<int> byTriangle;
    std::vector<int> groups;
    int parts = 0;
    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
        byTriangle.insert(byTriangle.end(), mesh.parts[part].indexCount / 3, materials[part]);
        groups.resize(byTriangle.size(), int(part));
        parts += mesh.parts[part].indexCount > 0 ? 1 : 0;
    }
    const int used = std::ranges::max(byTriangle) + 1;
    layers.add("LayerElementMaterial", {}, used > 1 ? "ByPolygon" : "AllSame", "IndexToDirect")
        .add("Materials", used > 1 ? byTriangle : std::vector{0});
    if (parts > used) {
        layers.add("LayerElementPolygonGroup", {}, "ByPolygon", "Index").add("PolygonGroup", groups);
    }
}

} // namespace

QString uvSetName(int set)
{
    return QString("map%1").arg(set + 1);
}

ControlPoints::ControlPoints(const Mesh& mesh)
{
    QHash<QByteArrayView, int> byPlace;
    std::vector<int> pointOf(mesh.positions.cols(), -1);
    const auto addPoint = [&](int vertex) {
        vertices.push_back(vertex);
        return int(vertices.size()) - 1;
    };
    for (const MeshPart& part : mesh.parts) {
        for (const int vertex : std::span(mesh.indices).subspan(part.firstIndex, part.indexCount)) {
            if (pointOf[vertex] < 0) {
                const QByteArrayView place(reinterpret_cast<const char*>(&mesh.positions(0, vertex)),
                                           3 * sizeof(float));
                const int known = byPlace.value(place, -1);
                byPlace[place] = pointOf[vertex] =
                    known >= 0 && moveAlike(mesh, vertices[known], vertex) ? known : addPoint(vertex);
            }
            cornerVertices.push_back(vertex);
            cornerPoints.push_back(pointOf[vertex]);
        }
    }
    // Importers delete a triangle that repeats a point, or another triangle, as the back of a two-sided card would.
    QSet<std::pair<std::int64_t, int>> seen;
    for (std::size_t first = 0; first < cornerPoints.size(); first += 3) {
        std::array<int, 3> own{cornerPoints[first], cornerPoints[first + 1], cornerPoints[first + 2]};
        std::ranges::sort(own);
        const qsizetype before = seen.size();
        seen.insert({(std::int64_t{own[0]} << 32) + own[1], own[2]});
        for (int corner = 0; corner < 3 && (own[0] == own[1] || own[1] == own[2] || seen.size() == before); ++corner) {
            cornerPoints[first + corner] = addPoint(cornerVertices[first + corner]);
        }
    }
}

ObjectId writeGeometry(FbxWriting& writing, const Mesh& mesh, const QString& name, const ControlPoints& points,
                       std::span<const int> materials)
{
    const Added geometry = writing.add("Geometry", name, "Geometry", "Mesh");
    geometry.element.add("Vertices", doublesOf(mesh.positions(Eigen::all, points.vertices)));
    std::vector<int> corners = points.cornerPoints;
    for (std::size_t last = 2; last < corners.size(); last += 3) {
        corners[last] = ~corners[last];
    }
    geometry.element.add("PolygonVertexIndex", corners);
    geometry.element.add("GeometryVersion", 124);
    LayerWriter layers(geometry.element, points);
    addSurface(mesh, points, layers);
    addMaterials(mesh, materials, layers);
    layers.finish();
    return geometry.id;
}

} // namespace keyarc::fbx

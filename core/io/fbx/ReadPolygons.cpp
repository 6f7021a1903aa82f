#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/geometry/Polygon.h"
#include "core/io/fbx/Reading.h"

#include <numeric>

namespace keyarc::fbx {
namespace {

constexpr std::int64_t mostCorners = std::int64_t{6} * limits::verticesPerMesh;

/// Polygons, as runs of corners that each name a control point.
struct Polygons {
    Points points;
    std::vector<int> corners;
    std::vector<int> starts{0}; ///< Each polygon's first corner, and then the number of corners.
    bool strips = false;        ///< They are open lines.

    [[nodiscard]] int count() const { return int(starts.size()) - 1; }
    [[nodiscard]] Eigen::Index size() const { return std::ssize(corners); }
};

Polygons polygonsOf(const Record& geometry)
{
    Polygons polygons{.strips = !geometry["Vertices"].exists()};
    const auto numbers =
        geometry[polygons.strips ? "Points" : "Vertices"].numbers<float>(std::int64_t{3} * limits::verticesPerMesh);
    polygons.points = Eigen::Map<const Points>(numbers.data(), 3, std::ssize(numbers) / 3);
    if (!polygons.points.allFinite()) {
        failAsDamaged("a mesh has positions that are not finite");
    }
    polygons.corners = geometry[polygons.strips ? "PointsIndex" : "PolygonVertexIndex"].numbers<int>(mostCorners);
    if (polygons.corners.empty()) {
        // A cloud of points.
        polygons.corners.resize(polygons.points.cols());
        std::ranges::generate(polygons.corners, [point = 0]() mutable { return ~point++; });
    }
    for (int corner = 0; corner < polygons.size(); ++corner) {
        // The last corner of each polygon is stored as its complement.
        int& point = polygons.corners[corner];
        if (point < 0 || corner + 1 == polygons.size()) {
            polygons.starts.push_back(corner + 1);
        }
        if (point = point < 0 ? ~point : point; point >= polygons.points.cols()) {
            failAsDamaged(QString("a polygon uses vertex %1 of %2").arg(point).arg(polygons.points.cols()));
        }
    }
    return polygons;
}

/// A layer element's values for each corner. Empty if it has none, or maps them in a way that is not known.
Eigen::MatrixXf cornerValues(FbxReading& reading, const Polygons& polygons, const Record& element, Text name,
                             Text indexName, int width)
{
    const auto values = element[name].numbers<float>(4 * mostCorners);
    const Text mapping = element["MappingInformationType"].value().text;
    const auto indices = element["ReferenceInformationType"].value().text == "Direct"
        ? std::vector<int>()
        : element[indexName].numbers<int>(mostCorners);
    const auto count = std::ssize(values) / width;
    const bool byPoint = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
    // Some old exporters say ByPolygon for values that are by corner.
    const bool byCorner = mapping == "ByPolygonVertex"
        || (mapping == "ByPolygon" && (indices.empty() ? count : std::ssize(indices)) == polygons.size());
    if (count == 0 || (!byPoint && !byCorner && mapping != "ByPolygon" && mapping != "AllSame")) {
        return {};
    }
    reading.spend(width * polygons.size());
    Eigen::MatrixXf result = Eigen::MatrixXf::Constant(width, polygons.size(), name == "Colors" ? 1 : 0);
    for (int face = 0; face < polygons.count(); ++face) {
        for (int corner = polygons.starts[face]; corner < polygons.starts[face + 1]; ++corner) {
            int at = byCorner ? corner : byPoint ? polygons.corners[corner] : mapping == "AllSame" ? 0 : face;
            at = indices.empty() ? at : at < std::ssize(indices) ? indices[at] : -1;
            for (int row = 0; row < width && at >= 0 && at < count; ++row) {
                const float value = values[std::size_t(at) * width + row];
                result(row, corner) = std::abs(value) < limits::number ? value + 0.0F : 0;
            }
        }
    }
    return result;
}

/// For a mesh without normals: polygons are smoothed with those of the same smoothing group, and group 0 is faceted.
Eigen::MatrixXf smoothedNormals(const Polygons& polygons, const Record& smoothing)
{
    const auto groups = smoothing["Smoothing"].numbers<int>(mostCorners);
    if (!groups.empty() && std::ranges::count(groups, 0) == std::ssize(groups)) {
        return {};
    }
    const bool grouped =
        smoothing["MappingInformationType"].value().text == "ByPolygon" && std::ssize(groups) >= polygons.count();
    Eigen::MatrixXf normals(3, polygons.size());
    std::map<std::pair<int, int>, Eigen::Vector3f> sums;
    const auto forEachCorner = [&](const auto& visit) {
        for (int face = 0; face < polygons.count(); ++face) {
            const int first = polygons.starts[face];
            const auto at = [&](int corner) {
                return polygons.points.col(polygons.corners[corner]) - polygons.points.col(polygons.corners[first]);
            };
            Eigen::Vector3f normal = Eigen::Vector3f::Zero();
            for (int corner = first + 2; corner < polygons.starts[face + 1]; ++corner) {
                normal += at(corner - 1).cross(at(corner));
            }
            for (int corner = first; corner < polygons.starts[face + 1]; ++corner) {
                visit(corner, std::pair(polygons.corners[corner], grouped ? groups[face] : 1), normal);
            }
        }
    };
    forEachCorner([&](int, const auto& key, const Eigen::Vector3f& normal) {
        sums.try_emplace(key, 0, 0, 0).first->second += normal;
    });
    forEachCorner([&](int corner, const auto& key, const Eigen::Vector3f& normal) {
        normals.col(corner) = key.second == 0 ? normal : sums.at(key);
    });
    return normals.allFinite() ? normals : Eigen::MatrixXf();
}

void normalize(Eigen::MatrixXf& vectors)
{
    for (auto vector : vectors.colwise()) {
        // One that is near unit length keeps its bits, so that a round trip leaves it alone.
        if (const float squared = vector.squaredNorm(); std::abs(squared - 1) > 1e-5F && squared > 0) {
            vector.stableNormalize();
        }
    }
}

/// With the handedness in w, as glTF has it. Empty unless every corner has a tangent.
Eigen::MatrixXf tangentsOf(FbxReading& reading, const Polygons& polygons, const Record& geometry,
                           const Eigen::MatrixXf& normals)
{
    Eigen::MatrixXf tangents =
        cornerValues(reading, polygons, geometry["LayerElementTangent"], "Tangents", "TangentsIndex", 3);
    const Eigen::MatrixXf binormals =
        cornerValues(reading, polygons, geometry["LayerElementBinormal"], "Binormals", "BinormalsIndex", 3);
    if (tangents.size() == 0 || binormals.size() == 0 || normals.size() == 0
        || tangents.colwise().squaredNorm().minCoeff() == 0) {
        return {};
    }
    normalize(tangents);
    tangents.conservativeResize(4, Eigen::NoChange);
    for (Eigen::Index corner = 0; corner < tangents.cols(); ++corner) {
        const Eigen::Vector3f normal = normals.col(corner);
        tangents(3, corner) = normal.cross(tangents.col(corner).head<3>()).dot(binormals.col(corner)) < 0 ? -1 : 1;
    }
    return tangents;
}

/// Under glTF's names, with a column for each corner.
std::vector<VertexAttribute> cornerAttributes(FbxReading& reading, const Polygons& polygons, const Record& geometry,
                                              std::vector<Text>& uvSets)
{
    std::vector<VertexAttribute> all;
    const auto add = [&](const QString& name, Eigen::MatrixXf values) {
        values.size() > 0 ? all.push_back({name, std::move(values)}) : void();
    };
    Eigen::MatrixXf normals =
        cornerValues(reading, polygons, geometry["LayerElementNormal"], "Normals", "NormalsIndex", 3);
    if (normals.size() == 0 && !polygons.strips && polygons.size() > 2 * Eigen::Index{polygons.count()}) {
        normals = smoothedNormals(polygons, geometry["LayerElementSmoothing"]);
    }
    normalize(normals);
    add("TANGENT", tangentsOf(reading, polygons, geometry, normals));
    add("NORMAL", std::move(normals));
    int colorSets = 0;
    for (const Record& element : geometry.children) {
        if (element.name == "LayerElementUV") {
            if (Eigen::MatrixXf uvs = cornerValues(reading, polygons, element, "UV", "UVIndex", 2); uvs.size() > 0) {
                uvs.row(1) = 1 - uvs.row(1).array();
                add(QString("TEXCOORD_%1").arg(uvSets.size()), std::move(uvs));
                uvSets.push_back(element["Name"].value().text);
            }
        } else if (element.name == "LayerElementColor") {
            if (Eigen::MatrixXf colors = cornerValues(reading, polygons, element, "Colors", "ColorIndex", 4);
                colors.size() > 0) {
                colors = colors.cwiseMax(0).cwiseMin(1);
                colors.topRows(3) =
                    colors.topRows(3).unaryExpr([](float encoded) { return float(srgbToLinear(encoded)); });
                add(QString("COLOR_%1").arg(colorSets++), std::move(colors));
            }
        }
    }
    return all;
}

/// Gives corners one vertex where they agree in everything. Returns each corner's vertex, and sets `kept` to each
/// vertex's first corner.
std::vector<std::uint32_t> shareCorners(const Polygons& polygons, std::span<const VertexAttribute> attributes,
                                        std::vector<int>& kept)
{
    constexpr int mostTries = 32; // So that a point with very many corners costs no more than others.
    std::vector<int> latest(polygons.points.cols(), -1); // By control point, its last vertex.
    std::vector<int> earlier;                            // By vertex, the one before it on its control point.
    std::vector<std::uint32_t> vertices(polygons.size());
    for (int corner = 0; corner < polygons.size(); ++corner) {
        int& last = latest[polygons.corners[corner]];
        const auto agrees = [&](int vertex) {
            return std::ranges::all_of(attributes, [&](const VertexAttribute& attribute) {
                const float* own = &attribute.values(0, corner);
                return std::equal(own, own + attribute.values.rows(), &attribute.values(0, kept[vertex]));
            });
        };
        int vertex = last;
        for (int tries = 0; vertex >= 0 && !agrees(vertex); ++tries) {
            vertex = tries < mostTries ? earlier[vertex] : -1;
        }
        if (vertex < 0) {
            earlier.push_back(last);
            vertex = last = int(kept.size());
            kept.push_back(corner);
        }
        vertices[corner] = vertex;
    }
    return vertices;
}

/// A part for each material's triangles, and others for its lines and its points.
void addParts(const Polygons& polygons, std::span<const std::uint32_t> vertices, const Record& element,
              std::span<const int> groups, Mesh& mesh, MeshSource& source)
{
    const auto materials = element["Materials"].numbers<int>(mostCorners);
    const bool byFace = element["MappingInformationType"].value().text == "ByPolygon";
    struct Run {
        int firstFace = 0;
        std::vector<std::uint32_t> indices;
    };
    std::map<std::array<int, 3>, Run> runs; // By the corners that an element lacks of three, by group and by material.
    std::vector<Vec3> places;
    for (int face = 0; face < polygons.count(); ++face) {
        const auto own = vertices.subspan(polygons.starts[face], polygons.starts[face + 1] - polygons.starts[face]);
        const int material =
            materials.empty() ? 0 : materials[byFace ? std::min<std::size_t>(face, materials.size() - 1) : 0];
        const int corners = std::min(int(own.size()), polygons.strips ? 2 : 3);
        auto& indices =
            runs.try_emplace({3 - corners, face < std::ssize(groups) ? groups[face] : 0, material}, Run{face})
                .first->second.indices;
        if (std::ssize(own) == corners) {
            indices.insert(indices.end(), own.begin(), own.end());
        } else if (polygons.strips) {
            for (std::size_t corner = 1; corner < own.size(); ++corner) {
                indices.insert(indices.end(), {own[corner - 1], own[corner]});
            }
        } else {
            places.clear();
            std::ranges::for_each(
                own, [&](std::uint32_t vertex) { places.emplace_back(mesh.positions.col(vertex).cast<double>()); });
            std::ranges::for_each(triangulate(places), [&](int corner) { indices.push_back(own[corner]); });
        }
    }
    for (auto& [kind, run] : runs) {
        MeshPart& part = mesh.parts.emplace_back(MeshPart{int(mesh.indices.size())});
        if (kind[0] == 0) {
            part.indexCount = int(run.indices.size());
            mesh.indices.insert(mesh.indices.end(), run.indices.begin(), run.indices.end());
        } else {
            (kind[0] == 1 ? part.lines : part.points) = std::move(run.indices);
        }
        source.materials.push_back(kind[2]);
        source.firstFaces.push_back(run.firstFace);
    }
}

} // namespace

Mesh readPolygons(FbxReading& reading, const Object& geometry, MeshSource& source, std::vector<int>& points)
{
    const Record& record = *geometry.record;
    const Polygons polygons = polygonsOf(record);
    reading.spend(polygons.points.size() + 4 * polygons.size());
    const std::vector<VertexAttribute> attributes = cornerAttributes(reading, polygons, record, source.uvSets);
    std::vector<int> kept;
    const std::vector<std::uint32_t> vertices = shareCorners(polygons, attributes, kept);
    std::ranges::transform(kept, std::back_inserter(points), [&](int corner) { return polygons.corners[corner]; });

    Mesh mesh{.positions = polygons.points(Eigen::all, points), .name = reading.text(geometry.name)};
    for (const auto& [name, values] : attributes) {
        if (name == "NORMAL") {
            mesh.normals = values(Eigen::all, kept);
        } else if (name == "TEXCOORD_0") {
            mesh.uvs = values(Eigen::all, kept);
        } else if (name == "COLOR_0") {
            mesh.colors = values(Eigen::all, kept);
        } else {
            mesh.attributes.push_back({name, values(Eigen::all, kept)});
        }
    }
    // Keyarc writes polygon groups to tell apart the parts that share a material.
    const auto groups = reading.file.author == Author::Keyarc
        ? record["LayerElementPolygonGroup"]["PolygonGroup"].numbers<int>(mostCorners)
        : std::vector<int>();
    addParts(polygons, vertices, record["LayerElementMaterial"], groups, mesh, source);
    return mesh;
}

} // namespace keyarc::fbx

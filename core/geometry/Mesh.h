#pragma once

#include "core/geometry/Types.h"

#include <QByteArray>
#include <QStringList>
#include <cstdint>
#include <memory>
#include <vector>

namespace keyarc {

/// One column per vertex. Vertex data are floats; time, keys and transforms are doubles.
using Points = Eigen::Matrix3Xf;

/// A picture's file, undecoded.
struct Image {
    QString name;
    QByteArray bytes;
    /// For a linked image, the file's absolute path. A linked image's bytes are drawn, but never saved or exported.
    QString link;
    QString source;       ///< The absolute path of the file that it was read from, if any, for reloading.
    QByteArray gltfNotes; ///< As JSON, the other fields that a glTF gave it, such as `extras`.
};

/// A run of triangles, or some lines or points, that takes one material.
struct MeshPart {
    int firstIndex = 0; ///< Into Mesh::indices.
    int indexCount = 0;
    std::vector<std::uint32_t> lines; ///< Two vertices for each.
    std::vector<std::uint32_t> points;
    QStringList lacks;   ///< The glTF names of the mesh's attributes that are only filler on this part's vertices.
    bool stroke = false; ///< It takes an outline's stroke colour in place of the node's colour.

    [[nodiscard]] bool isEmpty() const { return indexCount == 0 && lines.empty() && points.empty(); }
    bool operator==(const MeshPart&) const = default;
};

/// Numbers for each vertex, beyond those that Mesh has a field for.
struct VertexAttribute {
    QString name;           ///< glTF's: "TANGENT", "TEXCOORD_1", "COLOR_1" or "_ANYTHING".
    Eigen::MatrixXf values; ///< One column per vertex.
};

/// The displacements that a morph target gives at some weight other than 0 and 1.
struct InBetween {
    double weight = 0.5;
    Points positions;
    Points normals; ///< May be empty.
};

/// Displacements at weight 1.
struct MorphTarget {
    QString name;
    Points positions;
    Points normals; ///< May be empty.
    std::vector<VertexAttribute> attributes;
    std::vector<InBetween> inBetweens; ///< In ascending weights.
};

/// How much of the target's own displacements, and then of each in-between's, makes up a weight. The shape runs
/// straight from each to the next, and on past the first and the last.
[[nodiscard]] std::vector<double> sharesAt(const MorphTarget& morph, double weight);

/// The attribute that says, from 0 to 1, how far a vertex of a dual-quaternion skin is skinned that way.
constexpr auto dualShareAttribute = "_DUAL_QUATERNION";

struct Mesh {
    Points positions;
    Points normals;                     ///< Empty for faceted shading.
    Eigen::Matrix2Xf uvs;               ///< May be empty. (0, 0) is a picture's top left.
    Eigen::Matrix4Xf colors;            ///< May be empty. Linear light and alpha.
    std::vector<std::uint32_t> indices; ///< Of triangles.
    std::vector<MeshPart> parts;
    std::vector<MorphTarget> morphs;
    /// One row per influence, indexing a skin's joints. Both are empty on a mesh that cannot be skinned.
    Eigen::Matrix<std::uint16_t, Eigen::Dynamic, Eigen::Dynamic> joints;
    Eigen::MatrixXf weights;
    std::vector<VertexAttribute> attributes;
    QString name; ///< May be empty.
};

/// Null if there is none.
[[nodiscard]] const Eigen::MatrixXf* findAttribute(const std::vector<VertexAttribute>& attributes, const QString& name);
/// Set 0 is Mesh::uvs. Empty if the mesh has no such set.
[[nodiscard]] Eigen::Matrix2Xf uvSetOf(const Mesh& mesh, int set);

/// Visits each array that has a column for every vertex, and whose columns can be blended. Joints and weights cannot.
template <class SomeMesh, class Visit>
void forEachVertexArray(SomeMesh& mesh, const Visit& visit)
{
    const auto unlessEmpty = [&](auto& array) { array.size() > 0 ? visit(array) : void(); };
    const auto shapeAndAttributes = [&](auto& holder) {
        unlessEmpty(holder.positions);
        unlessEmpty(holder.normals);
        for (auto& attribute : holder.attributes) {
            unlessEmpty(attribute.values);
        }
    };
    shapeAndAttributes(mesh);
    unlessEmpty(mesh.uvs);
    unlessEmpty(mesh.colors);
    for (auto& morph : mesh.morphs) {
        shapeAndAttributes(morph);
        for (auto& between : morph.inBetweens) {
            unlessEmpty(between.positions);
            unlessEmpty(between.normals);
        }
    }
}

/// Throws Error unless every array fits the vertex count and every index is in range.
void validate(const Mesh& mesh);

[[nodiscard]] double srgbToLinear(double encoded);
[[nodiscard]] double linearToSrgb(double light);

} // namespace keyarc

#include "core/geometry/Mesh.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <algorithm>

namespace keyarc {

void validate(const Mesh& mesh)
{
    const Eigen::Index count = mesh.positions.cols();
    if (count > limits::verticesPerMesh) {
        throw Error(QString("a mesh has %1 vertices; the limit is %2").arg(count).arg(limits::verticesPerMesh));
    }
    const auto check = [count](const auto& array, const QString& name, bool optional) {
        if (array.cols() != count && !(optional && array.size() == 0)) {
            throw Error(QString("a mesh has %1 vertices but %2 %3").arg(count).arg(array.cols()).arg(name));
        }
        if (!array.allFinite()) {
            throw Error(QString("a mesh has %1 that are not finite").arg(name));
        }
    };
    check(mesh.positions, "positions", false);
    check(mesh.normals, "normals", true);
    check(mesh.uvs, "uvs", true);
    check(mesh.colors, "colors", true);
    check(mesh.weights, "weights", true);
    for (const MorphTarget& morph : mesh.morphs) {
        check(morph.positions, "morph positions", false);
        check(morph.normals, "morph normals", true);
    }
    if (mesh.joints.rows() != mesh.weights.rows() || mesh.joints.cols() != mesh.weights.cols()) {
        throw Error("a mesh's joints and weights differ in number");
    }
    if (!mesh.indices.empty() && std::ranges::max(mesh.indices) >= count) {
        throw Error(QString("a triangle uses vertex %1 of %2").arg(std::ranges::max(mesh.indices)).arg(count));
    }
    for (const MeshPart& part : mesh.parts) {
        if (part.indexCount % 3 != 0 || std::int64_t{part.firstIndex} + part.indexCount > std::ssize(mesh.indices)) {
            throw Error("a part of a mesh is not a run of its triangles");
        }
    }
}

double srgbToLinear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linearToSrgb(double light)
{
    if (light >= 1) {
        return 1;
    }
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

} // namespace keyarc

#include "core/geometry/Mesh.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <algorithm>
#include <utility>

namespace keyarc {

const Eigen::MatrixXf* findAttribute(const std::vector<VertexAttribute>& attributes, const QString& name)
{
    const auto found = std::ranges::find(attributes, name, &VertexAttribute::name);
    return found == attributes.end() ? nullptr : &found->values;
}

Eigen::Matrix2Xf uvSetOf(const Mesh& mesh, int set)
{
    if (set == 0) {
        return mesh.uvs;
    }
    const Eigen::MatrixXf* found = findAttribute(mesh.attributes, QString("TEXCOORD_%1").arg(set));
    return found && found->rows() == 2 ? Eigen::Matrix2Xf(*found) : Eigen::Matrix2Xf();
}

std::vector<double> sharesAt(const MorphTarget& morph, double weight)
{
    std::vector<std::pair<double, int>> stops{{0, -1}, {1, 0}};
    for (const InBetween& between : morph.inBetweens) {
        stops.emplace_back(between.weight, static_cast<int>(stops.size()) - 1);
    }
    std::ranges::sort(stops);
    const auto next = std::upper_bound(stops.begin() + 1, stops.end() - 1, std::pair(weight, 0));
    const double along = (weight - next[-1].first) / (next->first - next[-1].first);
    std::vector<double> shares(stops.size() - 1);
    for (const auto& [shape, share] : {std::pair(next[-1].second, 1 - along), std::pair(next->second, along)}) {
        if (shape >= 0) {
            shares[shape] = share;
        }
    }
    return shares;
}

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
    const auto checkAttributes = [&](const std::vector<VertexAttribute>& attributes) {
        for (const auto& [name, values] : attributes) {
            check(values, "values of " + name, false);
            if (const auto width = values.rows();
                (width > 4 && width != 9 && width != 16) || width < 1 || (name == "TANGENT" && width < 3)) {
                throw Error(QString("a mesh has %1 numbers of %2 for each vertex").arg(width).arg(name));
            }
        }
    };
    checkAttributes(mesh.attributes);
    for (const MorphTarget& morph : mesh.morphs) {
        checkAttributes(morph.attributes);
        check(morph.positions, "morph positions", false);
        check(morph.normals, "morph normals", true);
        for (double last = -HUGE_VAL; const InBetween& between : morph.inBetweens) {
            check(between.positions, "in-between positions", false);
            check(between.normals, "in-between normals", true);
            if (!(between.weight > std::exchange(last, between.weight)) || last == 0 || last == 1) {
                throw Error("the weights of a shape's in-betweens must ascend, and be neither 0 nor 1");
            }
        }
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
        const auto isMissing = [count](std::uint32_t vertex) { return vertex >= count; };
        if (part.lines.size() % 2 != 0 || std::ranges::any_of(part.lines, isMissing)
            || std::ranges::any_of(part.points, isMissing)) {
            throw Error("a line or a point of a mesh lacks a vertex");
        }
        if (int(part.indexCount > 0) + int(!part.lines.empty()) + int(!part.points.empty()) > 1) {
            throw Error("a part of a mesh mixes triangles, lines and points");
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

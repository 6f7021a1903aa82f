#include "core/deform/Deform.h"

#include "core/base/HotLoop.h"
#include "core/base/Parallel.h"
#include "core/deform/Lanes.h"

namespace keyarc {
namespace {

/// A column of a matrix, and two side by side.
using Column = float __attribute__((vector_size(4 * sizeof(float))));
using Columns = lanes::Floats;

Columns columnsAt(const float* numbers)
{
    Columns columns;
    std::memcpy(&columns, numbers, sizeof columns);
    return columns;
}

/// Writes four floats, which is quicker than three. The fourth spills into the next vertex, so the `last` writes three.
void put(float* vertex, const Column& column, bool last)
{
    if (last) {
        Eigen::Vector3f::Map(vertex) << column[0], column[1], column[2];
    } else {
        std::memcpy(vertex, &column, sizeof column);
    }
}

/// A cross product with its components in the order z, x, y. Several can be summed before one shuffle reorders them.
Column turnedCross(const Column& a, const Column& b)
{
    return a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
}

struct Skinning {
    const Points& positions;
    const Points& normals;
    const Mesh& mesh;
    std::vector<Eigen::Matrix4f> palette;
    Vertices& result;

    /// `Influences` may be Eigen::Dynamic.
    template <int Influences>
    void skin(Eigen::Index first, Eigen::Index end) const
    {
        const Eigen::Index influences = Influences == Eigen::Dynamic ? mesh.weights.rows() : Influences;
        const Eigen::Matrix4f* matrices = palette.data();
        const float* weights = mesh.weights.data();
        const std::uint16_t* joints = mesh.joints.data();
        const float* points = positions.data();
        const float* directions = normals.size() > 0 ? normals.data() : nullptr;
        float* newPoints = result.positions.data();
        float* newDirections = result.normals.data();
        for (Eigen::Index vertex = first; vertex < end; ++vertex) {
            Columns left{};
            Columns right{};
#pragma GCC unroll 4
            for (Eigen::Index influence = 0; influence < influences; ++influence) {
                const float weight = weights[vertex * influences + influence];
                const float* matrix = matrices[joints[vertex * influences + influence]].data();
                left += weight * columnsAt(matrix);
                right += weight * columnsAt(matrix + lanes::width);
            }
            const Column x = __builtin_shufflevector(left, left, 0, 1, 2, 3);
            const Column y = __builtin_shufflevector(left, left, 4, 5, 6, 7);
            const Column z = __builtin_shufflevector(right, right, 0, 1, 2, 3);
            const float* point = points + 3 * vertex;
            const Column place =
                __builtin_shufflevector(right, right, 4, 5, 6, 7) + x * point[0] + y * point[1] + z * point[2];
            put(newPoints + 3 * vertex, place, vertex + 1 == end);
            if (directions) {
                // Normals use the cofactor matrix, which is correct under non-uniform scale and defined at zero scale.
                const float* n = directions + 3 * vertex;
                const Column normal = turnedCross(y, z * n[0] - x * n[2]) + turnedCross(z, x) * n[1];
                put(newDirections + 3 * vertex, __builtin_shufflevector(normal, normal, 1, 2, 0, 3), vertex + 1 == end);
            }
        }
    }

    KEYARC_HOT_LOOP void skinRange(Eigen::Index first, Eigen::Index end) const
    {
        mesh.weights.rows() == 4 ? skin<4>(first, end) : skin<Eigen::Dynamic>(first, end);
    }
};

} // namespace

Vertices skinned(const Points& positions, const Points& normals, const Mesh& mesh, std::span<const Affine> palette)
{
    Vertices result{Points(3, positions.cols()), Points(3, normals.cols())};
    Skinning skinning{positions, normals, mesh, {}, result};
    skinning.palette.reserve(palette.size());
    for (const Affine& joint : palette) {
        skinning.palette.emplace_back(joint.matrix().cast<float>());
    }
    inParallel(positions.cols(), verticesWorthAThread,
               [&](Eigen::Index first, Eigen::Index end) { skinning.skinRange(first, end); });
    return result;
}

} // namespace keyarc

#include "core/deform/Deform.h"

namespace keyarc {

void applyMorphs(Vertices& vertices, const Mesh& mesh, std::span<const double> weights)
{
    for (std::size_t index = 0; index < mesh.morphs.size(); ++index) {
        const MorphTarget& morph = mesh.morphs[index];
        const auto weight = static_cast<float>(weights[index]);
        if (weight == 0) {
            continue;
        }
        vertices.positions += weight * morph.positions;
        if (morph.normals.size() == vertices.normals.size()) {
            vertices.normals += weight * morph.normals;
        }
    }
}

void applySkin(Vertices& vertices, const Mesh& mesh, std::span<const Affine> palette)
{
    // Four rows, so that each column is one vector register.
    std::vector<Eigen::Matrix4f> matrices;
    matrices.reserve(palette.size());
    for (const Affine& joint : palette) {
        matrices.emplace_back(joint.matrix().cast<float>());
    }
    for (Eigen::Index vertex = 0; vertex < vertices.positions.cols(); ++vertex) {
        Eigen::Matrix4f blend = Eigen::Matrix4f::Zero();
        for (Eigen::Index influence = 0; influence < mesh.weights.rows(); ++influence) {
            blend += mesh.weights(influence, vertex) * matrices[mesh.joints(influence, vertex)];
        }
        const Eigen::Vector4f x = blend.col(0);
        const Eigen::Vector4f y = blend.col(1);
        const Eigen::Vector4f z = blend.col(2);
        const Eigen::Vector3f point = vertices.positions.col(vertex);
        vertices.positions.col(vertex) = (x * point.x() + y * point.y() + z * point.z() + blend.col(3)).head<3>();
        if (vertices.normals.size() > 0) {
            // The cofactor matrix: right under uneven scale, and defined where a joint is scaled to nothing.
            const Eigen::Vector3f n = vertices.normals.col(vertex);
            vertices.normals.col(vertex) = (y.cross3(z) * n.x() + z.cross3(x) * n.y() + x.cross3(y) * n.z()).head<3>();
        }
    }
}

} // namespace keyarc

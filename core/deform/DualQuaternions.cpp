#include "core/base/Parallel.h"
#include "core/deform/Deform.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

/// A joint's transform as a stretch, and then a rigid motion.
struct DualJoint {
    Eigen::Vector4f real = Eigen::Vector4f::Zero();
    Eigen::Vector4f dual = Eigen::Vector4f::Zero();
    Eigen::Matrix3f stretch = Eigen::Matrix3f::Zero();
};

DualJoint dualJointOf(const Affine& transform)
{
    const Quat turn = properTurn(transform.linear());
    const Vec3 half = transform.translation() / 2;
    return {turn.coeffs().cast<float>(), (Quat(0, half.x(), half.y(), half.z()) * turn).coeffs().cast<float>(),
            (turn.conjugate() * transform.linear()).cast<float>()};
}

DualJoint blendAt(const Mesh& mesh, Eigen::Index vertex, std::span<const DualJoint> joints)
{
    Eigen::Index heaviest = 0;
    mesh.weights.col(vertex).maxCoeff(&heaviest);
    const Eigen::Vector4f& leader = joints[mesh.joints(heaviest, vertex)].real;
    DualJoint blend;
    for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
        const DualJoint& joint = joints[mesh.joints(row, vertex)];
        const float weight = mesh.weights(row, vertex);
        const float signedWeight = joint.real.dot(leader) < 0 ? -weight : weight;
        blend.real += signedWeight * joint.real;
        blend.dual += signedWeight * joint.dual;
        blend.stretch += weight * joint.stretch;
    }
    const float length = std::max(blend.real.norm(), 1e-20F);
    return {blend.real / length, blend.dual / length, blend.stretch};
}

} // namespace

Vertices dualQuaternionSkinned(const Points& positions, const Points& normals, const Mesh& mesh,
                               std::span<const Affine> palette)
{
    std::vector<DualJoint> joints;
    std::ranges::transform(palette, std::back_inserter(joints), dualJointOf);
    Vertices result{Points(3, positions.cols()), Points(3, normals.cols())};
    inParallel(positions.cols(), verticesWorthAThread, [&](Eigen::Index first, Eigen::Index end) {
        for (Eigen::Index vertex = first; vertex < end; ++vertex) {
            const auto [real, dual, stretch] = blendAt(mesh, vertex, joints);
            const Eigen::Quaternionf turn(real);
            result.positions.col(vertex) =
                turn * (stretch * positions.col(vertex)) + 2 * (Eigen::Quaternionf(dual) * turn.conjugate()).vec();
            if (normals.size() > 0) {
                result.normals.col(vertex) =
                    turn * (cofactorsOf(stretch.cast<double>()).cast<float>() * normals.col(vertex));
            }
        }
    });
    if (const Eigen::MatrixXf* shares = findAttribute(mesh.attributes, dualShareAttribute)) {
        const Vertices linear = skinned(positions, normals, mesh, palette);
        result.positions = linear.positions + (result.positions - linear.positions) * shares->row(0).asDiagonal();
        if (normals.size() > 0) {
            result.normals = linear.normals + (result.normals - linear.normals) * shares->row(0).asDiagonal();
        }
    }
    return result;
}

} // namespace keyarc

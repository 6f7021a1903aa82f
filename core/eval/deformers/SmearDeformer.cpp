#include "core/eval/deformers/SmearDeformer.h"

#include "core/base/Parallel.h"
#include "core/eval/deformers/Deformer.h"
#include "core/eval/secondary/Past.h"
#include "core/geometry/EvenSamples.h"

namespace keyarc {
namespace {

/// The node's surface this many frames before the pose, with every deformer but the smear.
Surface surfaceBefore(const Pose& now, const NodePose& node, double frames)
{
    const std::shared_ptr<const Pose> earlier = frames > 0 ? now.past->before(now, frames) : nullptr;
    const Pose& pose = earlier ? *earlier : now;
    const NodePose& then = pose.of(node.node->id);
    Surface surface = shapeOf(then);
    for (const Deformer& deformer : deformers()) {
        if (deformer.apply != smearDeformer().apply && surface.mesh && deformer.isOn(*then.node)) {
            deformer.apply(pose, then, surface);
        }
    }
    return surface;
}

/// For each vertex, 0 up to the node's smear speed, and 1 from twice that. `frames` is the time between the two places.
Eigen::VectorXd hasteOf(const Pose& pose, const NodePose& node, const Eigen::Matrix3Xd& from,
                        const Eigen::Matrix3Xd& to, double frames)
{
    const double least = node.values.number(Property::SmearSpeed) / pose.document->unit() * frames / pose.document->fps;
    return (to - from).colwise().norm().unaryExpr(
        [&](double distance) { return distance > least ? smoothStep(distance / least - 1) : 0; });
}

/// Tells the trailing side of each limb from its leading side. It goes by positions and not by normals, so hard edges
/// do not tear, and flat shapes have sides too.
class LimbSides {
public:
    LimbSides(const Node& node, const Mesh& mesh, const Eigen::Matrix3Xd& points)
        : m_mesh(mesh)
        , m_skinned(node.skin != nullptr)
        , m_points(points.colwise() - points.col(0))
        , m_limbs(m_skinned ? node.skin->joints.size() : 1)
    {
        for (Eigen::Index vertex = 0; vertex < m_points.cols(); ++vertex) {
            const Vec3 point = m_points.col(vertex);
            forEachLimb(vertex, [&](std::size_t index, double weight) {
                m_limbs[index].weight += weight;
                m_limbs[index].centre += weight * point;
                m_limbs[index].spread += weight * point * point.transpose();
            });
        }
        for (Cluster& limb : m_limbs) {
            limb.centre /= std::max(limb.weight, 1e-300);
            limb.spread = limb.spread / std::max(limb.weight, 1e-300) - limb.centre * limb.centre.transpose();
        }
    }

    /// 0 on the front half, and 1 at the very back. `back` is a unit vector.
    [[nodiscard]] double trailingOf(Eigen::Index vertex, const Vec3& back) const
    {
        double deviations = 0;
        forEachLimb(vertex, [&](std::size_t index, double weight) {
            const Cluster& limb = m_limbs[index];
            const double variance = back.dot(limb.spread * back) + 1e-4 * limb.spread.trace();
            deviations +=
                variance > 0 ? weight * (m_points.col(vertex) - limb.centre).dot(back) / std::sqrt(variance) : 0;
        });
        return smoothStep((deviations + 0.3) / 1.7);
    }

private:
    struct Cluster {
        double weight = 0;
        Vec3 centre = Vec3::Zero();
        Mat3 spread = Mat3::Zero();
    };

    void forEachLimb(Eigen::Index vertex, const auto& visit) const
    {
        for (Eigen::Index row = 0; row < (m_skinned ? m_mesh.weights.rows() : 1); ++row) {
            if (const double weight = m_skinned ? m_mesh.weights(row, vertex) : 1; weight > 0) {
                visit(m_skinned ? m_mesh.joints(row, vertex) : 0, weight);
            }
        }
    }

    const Mesh& m_mesh;
    bool m_skinned;
    Eigen::Matrix3Xd m_points;
    std::vector<Cluster> m_limbs;
};

/// Moves each fast, trailing vertex back along its own path.
void applySmear(const Pose& pose, const NodePose& node, Surface& surface)
{
    constexpr int pieces = 4;
    const double amount = node.values.number(Property::SmearAmount);
    const double piece = node.values.number(Property::SmearLength) / pieces;
    const Mat3 axes = withDepth(surface.toWorld).linear();
    // A trail deforms a lone vertex, and follows the true motion.
    if (!pose.past || amount <= 0 || piece <= 0 || surface.positions().cols() < 2 || !isInvertible(axes)) {
        return;
    }
    std::array<Eigen::Matrix3Xd, pieces + 1> path{surface.worldPositions()};
    Eigen::VectorXd haste;
    for (int index = 1; index <= pieces; ++index) {
        path[index] = surfaceBefore(pose, node, index * piece).worldPositions();
        if (path[index].cols() != path[0].cols()) {
            return;
        }
        haste = index == 1 ? hasteOf(pose, node, path[1], path[0], piece) : haste;
        if (haste.isZero(0)) {
            return;
        }
    }
    const LimbSides sides(*node.node, *surface.mesh, path[0]);
    const Mat3 inward = axes.inverse();
    Vertices smeared{surface.positions(), surface.normals()};
    inParallel(haste.size(), verticesWorthAThread, [&](Eigen::Index first, Eigen::Index end) {
        for (Eigen::Index vertex = first; vertex < end; ++vertex) {
            const auto placeAt = [&](long long index) -> Vec3 {
                const long long edge = std::clamp<long long>(index, 0, pieces);
                const Vec3 place = path[edge].col(vertex);
                return index == edge ? place : Vec3(2 * place - path[edge == 0 ? 1 : pieces - 1].col(vertex));
            };
            if (haste[vertex] > 0) {
                const double back =
                    pieces * amount * haste[vertex] * sides.trailingOf(vertex, (placeAt(1) - placeAt(0)).normalized());
                smeared.positions.col(vertex) +=
                    (inward * (throughSamples<Vec3>(back, placeAt) - placeAt(0))).cast<float>();
            }
        }
    });
    surface.deformed = std::make_shared<Vertices>(std::move(smeared));
}

/// The surface with only the triangles whose corners are all fast.
Surface fastPartOf(Surface surface, const Eigen::VectorXd& haste)
{
    if (haste.minCoeff() > 0) {
        return surface;
    }
    const Mesh& whole = *surface.mesh;
    Mesh mesh{.positions = whole.positions,
              .normals = whole.normals,
              .uvs = whole.uvs,
              .colors = whole.colors,
              .attributes = whole.attributes};
    for (const MeshPart& part : whole.parts) {
        const auto first = static_cast<int>(mesh.indices.size());
        for (int corner = part.firstIndex; corner < part.firstIndex + part.indexCount; corner += 3) {
            if (const auto corners = std::span(whole.indices).subspan(corner, 3);
                std::ranges::all_of(corners, [&](std::uint32_t vertex) { return haste[vertex] > 0; })) {
                std::ranges::copy(corners, std::back_inserter(mesh.indices));
            }
        }
        mesh.parts.push_back({first, static_cast<int>(mesh.indices.size()) - first, {}, {}, part.lacks, part.stroke});
    }
    surface.mesh = std::make_shared<Mesh>(std::move(mesh));
    return surface;
}

} // namespace

Deformer smearDeformer()
{
    return {.isOn = [](const Node& node) { return node.values.flag(Property::SmearLength); },
            .apply = applySmear,
            .baked = true};
}

std::vector<Multiple> multiplesOf(const Pose& pose, const NodePose& node)
{
    const int count =
        pose.past && node.values.flag(Property::SmearLength) ? node.values.choice<int>(Property::Multiples) : 0;
    std::vector<Multiple> multiples;
    // They follow behind the stretch, which would hide them.
    const double stretch =
        count > 0 ? node.values.number(Property::SmearAmount) * node.values.number(Property::SmearLength) : 0;
    Eigen::Matrix3Xd later = count > 0 ? surfaceBefore(pose, node, stretch).worldPositions() : Eigen::Matrix3Xd();
    for (int copy = 1; copy <= count && later.cols() > 0; ++copy) {
        const double gap = node.values.number(Property::SmearLength) / count;
        const Surface surface = surfaceBefore(pose, node, stretch + copy * gap);
        Eigen::Matrix3Xd places = surface.worldPositions();
        if (places.cols() != later.cols()) {
            break;
        }
        const Eigen::VectorXd haste = hasteOf(pose, node, places, later, gap);
        if (const double opacity =
                haste.maxCoeff() * node.values.number(Property::MultiplesOpacity) * (count + 1 - copy) / count;
            opacity > 0) {
            multiples.push_back({fastPartOf(surface, haste), opacity});
        }
        later = std::move(places);
    }
    return multiples;
}

} // namespace keyarc

#include "core/deform/Weights.h"

#include <Eigen/SparseCholesky>
#include <map>
#include <set>

namespace keyarc {
namespace {

constexpr int influences = 4;

struct Sheet {
    std::vector<Eigen::Triplet<double>> stiffness; ///< The cotangent Laplacian.
    Eigen::VectorXd areas;
    Eigen::Matrix3Xd normals; ///< Outward, and of any length.
};

Sheet sheetOf(const Mesh& mesh, const Welded& welded, const Eigen::Matrix3Xd& points)
{
    const auto count = std::ssize(welded.first);
    Sheet surface{{}, Eigen::VectorXd::Zero(count), Eigen::Matrix3Xd::Zero(3, count)};
    const Vec3 centre = points.rowwise().mean();
    double volume = 0;
    for (std::size_t at = 0; at + 2 < mesh.indices.size(); at += 3) {
        for (int corner = 0; corner < 3; ++corner) {
            const auto vertex = [&](int step) { return mesh.indices[at + (corner + step) % 3]; };
            const Vec3 a = points.col(vertex(1)) - points.col(vertex(0));
            const Vec3 b = points.col(vertex(2)) - points.col(vertex(0));
            const int i = welded.pointOf[vertex(1)];
            const int j = welded.pointOf[vertex(2)];
            const double twiceArea = a.cross(b).norm();
            // Slivers are left out. Negative cotangents are kept, or long thin triangles would conduct heat too well.
            const double link = twiceArea > 1e-5 * std::max({a.squaredNorm(), b.squaredNorm(), (a - b).squaredNorm()})
                ? a.dot(b) / twiceArea / 2
                : 0;
            surface.stiffness.insert(surface.stiffness.end(),
                                     {{i, i, link}, {j, j, link}, {i, j, -link}, {j, i, -link}});
            surface.areas[i] += twiceArea / 6;
            surface.normals.col(i) += a.cross(b);
            volume += a.cross(b).dot(points.col(vertex(0)) - centre);
        }
    }
    surface.normals *= volume < 0 ? -1 : 1;
    return surface;
}

/// The joints of the nearest bones, and how far those are. A bone outside the surface, such as the other leg's, counts
/// as farther than it is.
std::pair<std::set<int>, double> nearestTo(const Vec3& point, const Vec3& normal, std::span<const BoneLine> bones)
{
    std::vector<double> distances;
    for (const BoneLine& bone : bones) {
        const Vec3 along = bone.to - bone.from;
        const double t =
            along.isZero(0) ? 0 : std::clamp((point - bone.from).dot(along) / along.squaredNorm(), 0.0, 1.0);
        const Vec3 outward = point - bone.from - t * along;
        distances.push_back(outward.norm() * (outward.normalized().dot(normal) < -0.3 ? 3 : 1));
    }
    const double least = std::ranges::min(distances);
    std::set<int> joints;
    for (std::size_t index = 0; index < bones.size(); ++index) {
        if (distances[index] <= least * 1.0001) {
            joints.insert(bones[index].joint);
        }
    }
    return {joints, least};
}

} // namespace

Welded::Welded(const Mesh& mesh)
{
    const float size = mesh.positions.cols() == 0
        ? 0
        : (mesh.positions.rowwise().maxCoeff() - mesh.positions.rowwise().minCoeff()).norm();
    std::map<std::array<float, 3>, int> known;
    for (int vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
        const Eigen::Array3f cell = (mesh.positions.col(vertex).array() / std::max(1e-5F * size, 1e-30F)).round();
        const auto [point, added] = known.try_emplace({cell.x(), cell.y(), cell.z()}, static_cast<int>(first.size()));
        pointOf.push_back(point->second);
        if (added) {
            first.push_back(vertex);
        }
    }
    neighbours.resize(first.size());
    for (std::size_t at = 0; at < mesh.indices.size() / 3 * 3; ++at) {
        const int a = pointOf[mesh.indices[at]];
        const int b = pointOf[mesh.indices[at % 3 == 2 ? at - 2 : at + 1]];
        if (std::ranges::count(neighbours[a], b) == 0 && a != b) {
            neighbours[a].push_back(b);
            neighbours[b].push_back(a);
        }
    }
}

void assignWeights(Mesh& mesh, const Eigen::Matrix3Xd& points, std::span<const BoneLine> bones, Progress& progress)
{
    const Welded welded(mesh);
    const int count = static_cast<int>(welded.first.size());
    const double size = std::max((points.rowwise().maxCoeff() - points.rowwise().minCoeff()).norm(), 1e-30);
    Sheet surface = sheetOf(mesh, welded, points);
    std::map<int, std::vector<std::pair<int, double>>> sources;
    for (int point = 0; point < count; ++point) {
        progress.report(0.3 * point / count);
        const auto [joints, distance] =
            nearestTo(points.col(welded.first[point]), surface.normals.col(point).normalized(), bones);
        // A drawing lies on its bones, so the distance has a floor, which sets the width of its blends.
        const double heat =
            2 * std::max(surface.areas[point], 1e-12 * size * size) / (distance * distance + 8e-4 * size * size);
        surface.stiffness.emplace_back(point, point, heat);
        std::ranges::for_each(
            joints, [&, share = heat / joints.size()](int joint) { sources[joint].emplace_back(point, share); });
    }
    Eigen::SparseMatrix<double> matrix(count, count);
    matrix.setFromTriplets(surface.stiffness.begin(), surface.stiffness.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(matrix);

    std::vector<std::array<std::pair<double, int>, influences + 1>> best(count);
    for (int done = 0; const auto& [joint, heated] : sources) {
        progress.report(0.3 + 0.7 * done++ / sources.size());
        Eigen::VectorXd heat = Eigen::VectorXd::Zero(count);
        std::ranges::for_each(heated, [&](const auto& source) { heat[source.first] = source.second; });
        heat = factors.solve(heat).eval();
        for (int point = 0; point < count; ++point) {
            if (heat[point] > best[point].back().first) {
                best[point].back() = {heat[point], joint};
                std::ranges::sort(best[point], std::greater());
            }
        }
    }
    mesh.joints.resize(influences, points.cols());
    mesh.weights.resize(influences, points.cols());
    for (int vertex = 0; vertex < points.cols(); ++vertex) {
        // The fifth largest weight is subtracted from all, so that a joint fades to zero before it drops out of the
        // four.
        const auto& own = best[welded.pointOf[vertex]];
        for (int slot = 0; slot < influences; ++slot) {
            mesh.joints(slot, vertex) = static_cast<std::uint16_t>(own[slot].second);
            mesh.weights(slot, vertex) =
                static_cast<float>(std::max(own[slot].first - own.back().first - 1e-3, slot == 0 ? 1e-6 : 0));
        }
        mesh.weights.col(vertex) /= mesh.weights.col(vertex).sum();
    }
}

float weightOf(const Mesh& mesh, Eigen::Index vertex, int joint)
{
    return (mesh.joints.col(vertex).array() == joint).select(mesh.weights.col(vertex), 0.F).sum();
}

void setWeight(Mesh& mesh, Eigen::Index vertex, int joint, float weight, int heir)
{
    auto joints = mesh.joints.col(vertex);
    auto weights = mesh.weights.col(vertex);
    weights = (joints.array() == joint).select(0.F, weights);
    Eigen::Index slot = 0;
    weights.minCoeff(&slot);
    if (weight > 0) {
        weights[slot] = 0;
    }
    if (const Eigen::Index other = (slot + 1) % weights.size(); weights.sum() <= 0) {
        joints[other] = static_cast<std::uint16_t>(heir);
        weights[other] = 1;
    }
    weights *= (1 - weight) / weights.sum();
    if (weight > 0) {
        joints[slot] = static_cast<std::uint16_t>(joint);
        weights[slot] = weights.size() == 1 ? 1 : weight;
    }
}

} // namespace keyarc

#include "core/geometry/TriangleTree.h"

#include <unsupported/Eigen/BVH>

namespace keyarc {
namespace {

/// What Eigen::BVMinimize() asks for. It keeps the best hit.
template <class OnBox, class OnTriangle>
struct Search {
    using Scalar = double;

    OnBox minimumOnVolume;
    OnTriangle onTriangle;
    double least = HUGE_VAL;
    std::optional<TriangleTree::Hit> best;

    double minimumOnObject(int first)
    {
        const auto [cost, hit] = onTriangle(first);
        if (cost < least) {
            least = cost;
            best = hit;
        }
        return cost;
    }
};

template <class OnBox, class OnTriangle>
std::optional<TriangleTree::Hit> leastIn(const Eigen::KdBVH<double, 3, int>& tree, OnBox onBox, OnTriangle onTriangle)
{
    Search<OnBox, OnTriangle> search{onBox, onTriangle};
    Eigen::BVMinimize(tree, search);
    return search.best;
}

} // namespace

struct TriangleTree::Boxes {
    Eigen::KdBVH<double, 3, int> tree;
};

TriangleTree::TriangleTree(const Points& positions, const std::vector<std::uint32_t>& indices)
    : m_positions(positions)
    , m_indices(indices)
    , m_boxes(std::make_unique<Boxes>())
    , m_slack(1e-6 * positions.cwiseAbs().maxCoeff())
{
    std::vector<int> firsts;
    std::vector<Box3> boxes;
    for (int first = 0; first + 2 < std::ssize(indices); first += 3) {
        firsts.push_back(first);
        boxes.emplace_back(cornersOf(first).rowwise().minCoeff().array() - m_slack,
                           cornersOf(first).rowwise().maxCoeff().array() + m_slack);
    }
    m_boxes->tree.init(firsts.begin(), firsts.end(), boxes.begin(), boxes.end());
}

TriangleTree::~TriangleTree() = default;

Mat3 TriangleTree::cornersOf(int first) const
{
    Eigen::Matrix3f corners;
    corners << m_positions.col(m_indices[first]), m_positions.col(m_indices[first + 1]),
        m_positions.col(m_indices[first + 2]);
    return corners.cast<double>();
}

TriangleTree::Hit TriangleTree::nearestOn(int first, const Vec3& point) const
{
    const Mat3 corners = cornersOf(first).colwise() - point;
    const Vec3 normal = (corners.col(1) - corners.col(0)).cross(corners.col(2) - corners.col(0));
    Vec3 shares;
    for (int corner = 0; corner < 3; ++corner) {
        shares[corner] = normal.dot(corners.col((corner + 1) % 3).cross(corners.col((corner + 2) % 3)));
    }
    if (shares.minCoeff() > 0) {
        shares /= shares.sum();
    } else {
        shares = Vec3::UnitX();
        for (int from = 0; from < 3; ++from) {
            const Vec3 edge = corners.col((from + 1) % 3) - corners.col(from);
            const double t = std::clamp(-corners.col(from).dot(edge) / std::max(edge.squaredNorm(), 1e-300), 0.0, 1.0);
            if ((corners.col(from) + t * edge).squaredNorm() < (corners * shares).squaredNorm()) {
                shares = (1 - t) * Vec3::Unit(from) + t * Vec3::Unit((from + 1) % 3);
            }
        }
    }
    return {first, shares, point + corners * shares};
}

TriangleTree::Hit TriangleTree::nearest(const Vec3& point) const
{
    const auto onTriangle = [&](int first) {
        const Hit hit = nearestOn(first, point);
        return std::pair((hit.point - point).squaredNorm(), hit);
    };
    return leastIn(
               m_boxes->tree, [&](const Box3& box) { return box.squaredExteriorDistance(point); }, onTriangle)
        .value_or(Hit{0, Vec3::UnitX(), cornersOf(0).col(0)});
}

std::optional<TriangleTree::Hit> TriangleTree::firstAlong(const Ray& ray) const
{
    const Eigen::Array3d pace = (ray.direction.array() == 0).select(1e-30, ray.direction);
    const auto onBox = [&](const Box3& box) {
        const Eigen::Array3d low = (box.min() - ray.origin).array() / pace;
        const Eigen::Array3d high = (box.max() - ray.origin).array() / pace;
        const double entry = std::max(low.min(high).maxCoeff(), 0.0);
        return entry <= low.max(high).minCoeff() ? entry : HUGE_VAL;
    };
    return leastIn(m_boxes->tree, onBox, [&](int first) {
        const Mat3 corners = cornersOf(first);
        const Vec3 normal = (corners.col(1) - corners.col(0)).cross(corners.col(2) - corners.col(0)).normalized();
        const double distance = hitPlane(ray, corners.col(0), normal).value_or(-1);
        const Hit hit = nearestOn(first, ray.at(distance));
        return std::pair(distance >= 0 && (hit.point - ray.at(distance)).norm() <= m_slack ? distance : HUGE_VAL, hit);
    });
}

} // namespace keyarc

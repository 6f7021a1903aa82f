#include "core/deform/Resampling.h"

#include "core/deform/Weights.h"
#include "core/geometry/Subdivision.h"
#include "core/geometry/TriangleTree.h"

#include <map>
#include <set>

namespace keyarc {
namespace {

/// The boundary edges of a flat mesh, relative to the centre of its bounding box and in units of that box's size.
class Rim {
public:
    explicit Rim(const Mesh& mesh)
    {
        const Welded welded(mesh);
        std::map<std::pair<int, int>, int> uses;
        for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
            ++uses[std::minmax(welded.pointOf[mesh.indices[at]],
                               welded.pointOf[mesh.indices[at - at % 3 + (at + 1) % 3]])];
        }
        const Box3 box = boxOf(mesh.positions);
        const auto placeOf = [&](int point) -> Vec2 {
            return (mesh.positions.col(welded.first[point]).cast<double>() - box.center())
                .head<2>()
                .cwiseQuotient(box.sizes().head<2>());
        };
        for (const auto& [edge, count] : uses) {
            if (count == 1) {
                m_edges.emplace_back() << placeOf(edge.first), placeOf(edge.second);
            }
        }
    }

    /// The distance from the centre to the farthest edge along `way`, in multiples of `way`; 0 if it crosses no edge.
    [[nodiscard]] double reach(const Vec2& way) const
    {
        double farthest = 0;
        for (const Eigen::Matrix2d& ends : m_edges) {
            if (const Vec2 shares = ends.inverse() * way;
                shares.allFinite() && shares.minCoeff() > -1e-6 * shares.sum()) {
                farthest = std::max(farthest, 1 / shares.sum());
            }
        }
        return farthest;
    }

private:
    std::vector<Eigen::Matrix2d> m_edges;
};

bool isFlat(const Box3& box)
{
    return box.sizes().z() <= 1e-4 * box.sizes().head<2>().minCoeff();
}

enum class Method { Outward, Nearest };

class Fitter {
public:
    Fitter(const Mesh& source, const Mesh& target)
        : m_target(target)
        , m_tree(target.positions, target.indices)
        , m_from(boxOf(source.positions))
        , m_to(boxOf(target.positions))
    {
        if (isFlat(m_from) && isFlat(m_to)) {
            m_rims = {Rim(source), Rim(target)};
        }
    }

    /// Projects onto the target the vertices that fit.shape does not have yet.
    void place(Resampled& fit, Method method) const
    {
        const Eigen::Index known = fit.shape.positions.cols();
        fit.shape.positions.conservativeResize(3, fit.mesh.positions.cols());
        fit.shape.normals.conservativeResize(3, m_target.normals.size() > 0 ? fit.mesh.positions.cols() : 0);
        for (Eigen::Index vertex = known; vertex < fit.mesh.positions.cols(); ++vertex) {
            const TriangleTree::Hit hit = hitFor(fit.mesh.positions.col(vertex).cast<double>(), method);
            fit.shape.positions.col(vertex) = hit.point.cast<float>();
            if (fit.shape.normals.size() > 0) {
                fit.shape.normals.col(vertex) =
                    m_target.normals(Eigen::all, std::span(m_target.indices).subspan(hit.first, 3))
                    * hit.shares.cast<float>();
            }
        }
    }

    /// Sets the errors, and returns the triangles that miss by more than the tolerance.
    std::set<int> measure(Resampled& fit, double tolerance, const std::function<void()>& tick) const
    {
        std::set<int> bad;
        std::vector<double> gaps;
        const auto note = [&](const Vec3& point, const TriangleTree::Hit& hit, int first) {
            if (gaps.emplace_back((hit.point - point).norm() / m_to.sizes().maxCoeff()) > tolerance) {
                bad.insert(first);
            }
            gaps.size() % 4096 == 0 ? tick() : void();
        };
        const auto& indices = fit.mesh.indices;
        for (int first = 0; first + 2 < std::ssize(indices); first += 3) {
            const Mat3 corners = fit.shape.positions(Eigen::all, std::span(indices).subspan(first, 3)).cast<double>();
            for (const Vec3& shares :
                 {Vec3(0.5, 0.5, 0), Vec3(0, 0.5, 0.5), Vec3(0.5, 0, 0.5), Vec3(Vec3::Ones() / 3)}) {
                note(corners * shares, m_tree.nearest(corners * shares), first);
            }
        }
        const TriangleTree own(fit.shape.positions, indices);
        for (const std::uint32_t vertex : std::set(m_target.indices.begin(), m_target.indices.end())) {
            const Vec3 point = m_target.positions.col(vertex).cast<double>();
            const TriangleTree::Hit hit = own.nearest(point);
            note(point, hit, hit.first);
        }
        fit.worst = std::ranges::max(gaps);
        fit.mean = Eigen::Map<Eigen::VectorXd>(gaps.data(), std::ssize(gaps)).mean();
        return bad;
    }

private:
    [[nodiscard]] TriangleTree::Hit hitFor(const Vec3& vertex, Method method) const
    {
        Vec3 share = (vertex - m_from.center()).cwiseQuotient(m_from.sizes().cwiseMax(1e-6 * m_from.sizes().norm()));
        if (const double own = m_rims.empty() || method == Method::Nearest ? 0 : m_rims[0].reach(share.head<2>());
            own > 0) {
            share *= m_rims[1].reach(share.head<2>()) / own;
        }
        const Vec3 way = share.cwiseProduct(m_to.sizes());
        if (method == Method::Outward && m_rims.empty() && !way.isZero(0)) {
            const Ray inward{m_to.center() + way.normalized() * m_to.sizes().norm(), -way.normalized()};
            if (const auto hit = m_tree.firstAlong(inward); hit && (hit->point - m_to.center()).dot(way) > 0) {
                return *hit;
            }
        }
        return m_tree.nearest(m_to.center() + way);
    }

    const Mesh& m_target;
    TriangleTree m_tree;
    Box3 m_from;
    Box3 m_to;
    std::vector<Rim> m_rims; ///< The source's and the target's, if both are flat.
};

/// Halves each edge of these triangles, on both sides of any seam.
Mesh refined(const Mesh& mesh, const std::set<int>& triangles)
{
    const Welded welded(mesh);
    const auto edgeOf = [&](std::uint32_t a, std::uint32_t b) -> std::pair<int, int> {
        return std::minmax(welded.pointOf[a], welded.pointOf[b]);
    };
    std::set<std::pair<int, int>> edges;
    for (const int first : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            edges.insert(edgeOf(mesh.indices[first + corner], mesh.indices[first + (corner + 1) % 3]));
        }
    }
    return subdivided(mesh, Mat3::Identity(), [&](std::uint32_t a, std::uint32_t b, double) {
        return std::max(a, b) < welded.pointOf.size() && edges.contains(edgeOf(a, b));
    });
}

} // namespace

Box3 boxOf(const Points& points)
{
    return {points.rowwise().minCoeff().cast<double>(), points.rowwise().maxCoeff().cast<double>()};
}

Resampled resample(const Mesh& source, const Mesh& target, double tolerance, Progress& progress)
{
    constexpr int mostRounds = 10;
    const Eigen::Index budget = 2 * source.positions.cols() + 30'000; // Vertices.
    const Fitter fitter(source, target);
    int round = 0;
    const auto tick = [&] { progress.report(round / (mostRounds + 1.0)); };

    std::array<Resampled, 2> fits{{{source}, {source}}};
    std::array<std::set<int>, 2> misses;
    for (const int index : {0, 1}) {
        fitter.place(fits[index], static_cast<Method>(index));
        misses[index] = fitter.measure(fits[index], tolerance, tick);
    }
    // Outward is the default, also for a mesh too coarse to tell, since it reaches every part of a round or boxy
    // target.
    const int chosen = int(fits[1].mean < 0.8 * fits[0].mean && fits[1].worst < fits[0].worst);
    Resampled& fit = fits[chosen];
    for (std::set<int>& bad = misses[chosen];
         !bad.empty() && round < mostRounds && fit.mesh.positions.cols() + std::ssize(bad) < budget; ++round) {
        fit.mesh = refined(fit.mesh, bad);
        fitter.place(fit, static_cast<Method>(chosen));
        bad = fitter.measure(fit, tolerance, tick);
    }
    return std::move(fit);
}

} // namespace keyarc

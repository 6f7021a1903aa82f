#include "core/view/blur/Sampling.h"

#include <numeric>

namespace keyarc {
namespace {

/// A point of a surface that is followed through the shutter.
struct Probe {
    std::size_t node = 0;
    Eigen::Index vertex = -1; ///< If negative, `point` is used, in the mesh's space.
    Vec3 point = Vec3::Zero();
    Box2 swept; ///< In pixels, as are the members below.
    std::optional<Vec2> last;
    double pathLength = 0;
    double topSpeed = 0; ///< Pixels per whole shutter.

    [[nodiscard]] std::optional<Vec2> pixelIn(const Instant& instant) const
    {
        const Surface& surface = instant.surfaces[node];
        return instant.camera.project(surface.toWorld
                                      * (vertex < 0 ? point : Vec3(surface.positions().col(vertex).cast<double>())));
    }
};

/// Where a grid of rays through the picture hits a box. A floor or a backdrop may have no corner in view.
std::vector<Vec3> seenPointsOf(const Box3& box, const Affine& toWorld, const Camera& camera)
{
    constexpr int side = 5;
    std::vector<Vec3> points;
    const Affine toMesh = withDepth(toWorld).inverse();
    for (int index = 0; index < side * side; ++index) {
        const Ray ray = camera.rayThrough(camera.size.cwiseProduct(Vec2(index % side, std::floor(index / double(side))))
                                          / (side - 1));
        const Vec3 origin = toMesh * ray.origin;
        const Vec3 direction = toMesh.linear() * ray.direction;
        const Vec3 low = (box.min() - origin).cwiseQuotient(direction);
        const Vec3 high = (box.max() - origin).cwiseQuotient(direction);
        const double entry = low.cwiseMin(high).maxCoeff();
        if (const double exit = low.cwiseMax(high).minCoeff(); entry <= exit && exit > 0) {
            points.emplace_back(origin + direction * (entry > 0 ? entry : exit));
        }
    }
    return points;
}

std::vector<Probe> probesOf(const Instant& instant)
{
    constexpr Eigen::Index mostVertices = 300;
    std::vector<Probe> probes;
    for (std::size_t node = 0; node < instant.surfaces.size(); ++node) {
        const Surface& surface = instant.surfaces[node];
        if (!surface.mesh || surface.positions().cols() == 0) {
            continue;
        }
        const Box3 box(surface.positions().rowwise().minCoeff().cast<double>(),
                       surface.positions().rowwise().maxCoeff().cast<double>());
        std::vector<Vec3> points = seenPointsOf(box, surface.toWorld, instant.camera);
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(box.corner(static_cast<Box3::CornerType>(corner)));
        }
        std::ranges::for_each(points, [&](const Vec3& point) { probes.push_back({node, -1, point}); });
        const Node& source = *instant.pose->nodes[node].node;
        const bool bends = surface.deformed || !source.lattices.empty() || source.values.flag(Property::SmearLength)
            || !surface.mesh->morphs.empty() || (infoOf(source.type).figure && isSpline(source.type));
        const Eigen::Index count = bends ? surface.positions().cols() : 0;
        for (Eigen::Index vertex = 0; vertex < count; vertex += 1 + count / mostVertices) {
            probes.push_back({node, vertex});
        }
    }
    return probes;
}

/// A stride near `count` / `ratio` that is coprime with `count`, and so visits every index. `ratio` is irrational.
int strideThrough(int count, double ratio)
{
    int stride = std::max(static_cast<int>(std::lround(count / ratio)), 1);
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    return stride;
}

/// A subpixel offset from the 2D Sobol sequence, in which every run of a power of two is stratified in X and Y.
Vec2 placeInPixel(unsigned index, unsigned count)
{
    unsigned column = 0;
    unsigned row = 0;
    for (unsigned across = count / 2, down = across; index != 0; index /= 2, across /= 2, down ^= down / 2) {
        column ^= index % 2 * across;
        row ^= index % 2 * down;
    }
    return Vec2(column + 0.5, row + 0.5) / count - Vec2(0.5, 0.5);
}

/// A lens position on Vogel's spiral, in an order that is uncorrelated with that of the shutter times.
Vec2 placeOnLens(int index, int count)
{
    const int seed = index * strideThrough(count, 1 + std::numbers::sqrt2) % count;
    const double angle = 2 * std::numbers::pi * seed / std::numbers::phi;
    return std::sqrt((seed + 0.5) / count) * Vec2(std::cos(angle), std::sin(angle));
}

} // namespace

double longestStreak(const Exposure& exposure, Progress& progress)
{
    if (!exposure.isOpen()) {
        return 0;
    }
    // Positions alone would miss a spin that returns to its start, and speeds alone a dash between two samples.
    constexpr int looks = 6;
    constexpr double glance = 1e-3;
    const Instant& sharp = exposure.sharp();
    std::vector<Probe> probes = probesOf(sharp);
    for (int look = 0; look <= looks; ++look) {
        progress.report(double(look) / looks);
        const double share = (1 - glance) * look / looks;
        const Instant now = exposure.matching(sharp, share);
        const Instant next = exposure.matching(sharp, share + glance);
        for (Probe& probe : probes) {
            const auto pixel = probe.pixelIn(now);
            if (const auto onward = probe.pixelIn(next); pixel && onward) {
                probe.swept.extend(*pixel);
                probe.pathLength += (*pixel - probe.last.value_or(*pixel)).norm();
                probe.topSpeed = std::max(probe.topSpeed, (*onward - *pixel).norm() / glance);
            }
            probe.last = pixel;
        }
    }
    double longest = 0;
    for (const Probe& probe : probes) {
        if (probe.swept.intersects(Box2(-0.1 * sharp.camera.size, 1.1 * sharp.camera.size))) {
            longest = std::max({longest, probe.pathLength, probe.topSpeed});
        }
    }
    return longest;
}

int samplesFor(double streak)
{
    constexpr double pixelsApart = 1.5;
    constexpr int most = 257; // A prime, so that samples from different turns of a fast spin do not coincide.
    return static_cast<int>(std::min<double>(16 * std::ceil(std::max(streak / pixelsApart, 1.0) / 16), most));
}

std::vector<Sample> samplesOf(int times, int antialiasing, int lensPoints)
{
    // Times and subpixel positions each divide one interval evenly. Each overlap of the two is a sample.
    const int places = std::max(antialiasing, lensPoints);
    const int length = times * places;
    const int timeStride = strideThrough(times, std::numbers::phi);
    std::vector<Sample> all;
    for (int from = 0; from < length;) {
        const int time = from / places;
        const int place = from / times;
        const int to = std::min((time + 1) * places, (place + 1) * times);
        all.push_back({(time * timeStride % times + 0.5) / times, placeInPixel(place % antialiasing, antialiasing),
                       double(to - from) / length, lensPoints > 1 ? placeOnLens(place, places) : Vec2::Zero()});
        from = to;
    }
    return all;
}

} // namespace keyarc

#include "core/curve/EulerArcs.h"

#include <algorithm>

namespace keyarc {
namespace {

constexpr double arcTolerance = 0.25;     // Degrees.
constexpr double shortestArc = 1.0 / 256; // Frames.

/// Interpolating Euler angles linearly leaves the shortest arc by about an eighth of the sum of the pairwise products
/// of their changes, in radians.
bool isSurelyOnArc(const Vec3& change)
{
    const Vec3 size = change.cwiseAbs();
    return toRadians(size.x() * size.y() + size.y() * size.z() + size.z() * size.x()) / 8 < arcTolerance / 2;
}

void addArc(std::vector<EulerKey>& keys, const EulerKey& pose, EulerOrder order)
{
    const EulerKey from = keys.back();
    Vec3 to = pose.degrees + 360 * ((from.degrees - pose.degrees) / 360).array().round().matrix();
    if (isSurelyOnArc(to - from.degrees) && (to - from.degrees).norm() < 120) {
        keys.push_back({pose.frame, to});
        return;
    }
    const Quat first = fromEuler(from.degrees, order);
    const Quat last = alignedWith(fromEuler(to, order), first);
    // The pose's own angles are kept unless the other Euler solution for that rotation is nearer the previous key.
    if (const Vec3 nearest = toEuler(last, order, from.degrees);
        (nearest - from.degrees).norm() < (to - from.degrees).norm() - 1e-3) {
        to = nearest;
    }
    const auto strays = [&](double t) {
        return degreesBetween(fromEuler(from.degrees + t * (to - from.degrees), order), slerp(first, last, t))
            > arcTolerance;
    };
    if (pose.frame - from.frame <= shortestArc || std::ranges::none_of(std::array{0.25, 0.5, 0.75}, strays)) {
        keys.push_back({pose.frame, to});
        return;
    }
    addArc(keys, {(from.frame + pose.frame) / 2, toEuler(slerp(first, last, 0.5), order, from.degrees)}, order);
    addArc(keys, pose, order);
}

} // namespace

std::vector<EulerKey> alongShortestArcs(std::span<const EulerKey> poses, EulerOrder order)
{
    std::vector<EulerKey> keys;
    keys.reserve(poses.size());
    for (const EulerKey& pose : poses) {
        keys.empty() ? keys.push_back(pose) : addArc(keys, pose, order);
    }
    return keys;
}

} // namespace keyarc

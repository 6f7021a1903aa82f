#include "core/view/blur/BlurError.h"

#include "core/base/Limits.h"

namespace keyarc {
namespace {

/// The screen positions of the wanted nodes' points, a column each. A point behind the camera is NaN.
Eigen::Matrix2Xd pixelsOf(const Instant& instant, const std::vector<bool>& wanted)
{
    constexpr Eigen::Index mostPoints = 4000;
    const Eigen::Index each =
        std::max<Eigen::Index>(mostPoints / std::max<Eigen::Index>(std::ranges::count(wanted, true), 1), 24);
    std::vector<Vec2> pixels;
    const auto add = [&](const Vec3& point) {
        pixels.push_back(instant.camera.project(point).value_or(Vec2::Constant(NAN)));
    };
    for (std::size_t node = 0; node < wanted.size(); ++node) {
        const Surface& surface = instant.surfaces[node];
        if (wanted[node] && !surface.mesh) {
            add(surface.toWorld.translation());
        }
        const Eigen::Index count = surface.mesh ? surface.positions().cols() : 0;
        for (Eigen::Index vertex = 0; vertex < count; vertex += 1 + count / each) {
            add(surface.toWorld * surface.positions().col(vertex).cast<double>());
        }
    }
    return Eigen::Map<const Eigen::Matrix2Xd>(pixels.empty() ? nullptr : pixels.front().data(), 2, std::ssize(pixels));
}

/// Picks the worst streak, and then repeatedly the one that starts farthest from those already picked.
std::vector<Streak> fewOf(std::vector<Streak> all)
{
    constexpr int most = 5;
    constexpr double leastApart = 24; // Pixels.
    std::vector<Streak> few;
    const auto room = [&](const Streak& streak) {
        double nearest = few.empty() ? streak.error + leastApart : HUGE_VAL;
        for (const Streak& other : few) {
            nearest = std::min(nearest, (other.truth.front() - streak.truth.front()).norm());
        }
        return nearest;
    };
    while (!all.empty() && few.size() < most) {
        const auto best = std::ranges::max_element(all, {}, room);
        if (room(*best) < leastApart) {
            break;
        }
        few.push_back(*best);
    }
    return few;
}

} // namespace

BlurError errorOf(const Shot& shot, const Blur& blur, Progress& progress)
{
    const Exposure exposure(shot, blur);
    const Instant& sharp = exposure.sharp();
    const auto truthAt = [&](double share) { return pixelsOf(exposure.matching(sharp, share), shot.wanted); };
    const std::array anchors{truthAt(0), truthAt(0.5), truthAt(1)};
    const auto blurredAt = [&](double share) -> Eigen::Matrix2Xd {
        // Motion vectors give screen positions at the shutter's start, middle and end, with straight lines between.
        return blur.method == BlurMethod::Velocity
            ? anchors[1] + std::abs(2 * share - 1) * (anchors[share < 0.5 ? 0 : 2] - anchors[1])
            : pixelsOf(exposure.at(share), shot.wanted);
    };

    // Each segment is sampled at its midpoint, where a steady rotation has its largest error.
    const int segments = blur.usesSnapshots() ? blur.segments : 2;
    const int steps = 2 * segments * (1 + 23 / segments);
    const Box2 picture(Vec2::Zero(), sharp.camera.size);
    std::vector<Streak> streaks(anchors[0].cols());
    for (int step = 0; step <= steps; ++step) {
        progress.report(double(step) / steps);
        const Eigen::Matrix2Xd truth = truthAt(double(step) / steps);
        const Eigen::Matrix2Xd blurred = blur.method == BlurMethod::Exact ? truth : blurredAt(double(step) / steps);
        for (Eigen::Index point = 0; point < truth.cols(); ++point) {
            Streak& streak = streaks[point];
            const double error = (truth.col(point) - blurred.col(point)).norm();
            if (!std::isfinite(error)) {
                continue;
            }
            if (error > streak.error && (picture.contains(truth.col(point)) || picture.contains(blurred.col(point)))) {
                streak.error = error;
                streak.worst = static_cast<int>(streak.truth.size());
            }
            streak.truth.emplace_back(truth.col(point));
            streak.blurred.emplace_back(blurred.col(point));
        }
    }
    std::erase_if(streaks, [&](const Streak& streak) {
        return streak.error == 0
            && std::ranges::none_of(streak.truth, [&](const Vec2& at) { return picture.contains(at); });
    });
    std::vector<Streak> few = fewOf(std::move(streaks));
    return {few.empty() ? 0 : few.front().error, std::move(few)};
}

std::optional<int> segmentsNeeded(const Shot& shot, Blur blur, Progress& progress)
{
    const auto suffice = [&](int segments) {
        blur.segments = segments;
        return errorOf(shot, blur, progress).pixels < unseenError;
    };
    int enough = 1;
    for (; !suffice(enough); enough *= 2) {
        if (enough >= limits::blurSegments) {
            return {};
        }
    }
    for (int tooFew = enough / 2; enough - tooFew > 1;) {
        const int middle = (tooFew + enough) / 2;
        (suffice(middle) ? enough : tooFew) = middle;
    }
    // A sharp corner on the frame itself is hit by an even count of segments, and missed by the next odd one.
    while (enough > 2 && suffice(enough - 2)) {
        enough -= 2;
    }
    return enough;
}

} // namespace keyarc

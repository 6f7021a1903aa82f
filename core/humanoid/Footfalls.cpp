#include "core/humanoid/Footfalls.h"

namespace keyarc {
namespace {

// Speeds are in legs a second, and lengths in legs.
constexpr double stillSpeed = 0.2;   // A footfall has a moment this slow,
constexpr double leavingSpeed = 0.4; // and lasts until the foot is this fast.
constexpr double bodyShare = 0.12;   // A capture's feet slide more as the body goes faster, so both grow by this much.
constexpr double nearFloor = 0.1;
constexpr double smallestStep = 0.04;
constexpr double shortestSeconds = 0.06;
constexpr double raisedSeconds = 0.3; // A foot off the floor may only be at the top of its swing.

std::vector<Footfall> footfallsOf(const Physique& physique, const WorldMotion& motion, int side, double skating)
{
    const int last = motion.size() - 1;
    const int reach = std::max(static_cast<int>(std::lround(motion.rate / 40)), 1);
    std::vector<double> speeds; // Less the allowance for the body's.
    std::vector<bool> slow;
    for (int sample = 0; sample <= last; ++sample) {
        const int from = std::max(sample - reach, 0);
        const int to = std::min(sample + reach, last);
        const Vec3 body = onFloor(seatOf(motion, physique.map, to) - seatOf(motion, physique.map, from));
        const Rigid foot = physique.foot(motion, side, sample);
        Vec3 slip = slipOf(physique, motion, side, from, to);
        const double skate = physique.soleHeight(foot, side) < nearFloor * physique.leg ? skating : 0;
        slip -= body * std::clamp(slip.dot(body) / std::max(body.squaredNorm(), 1e-300), -skate, 0.0);
        speeds.push_back((slip.norm() - (bodyShare + skate) * body.norm()) / physique.leg * motion.rate
                         / std::max(to - from, 1));
        // A foot that lies on its side or its back cannot be planted.
        const bool soleDown = std::abs((foot.turn * Vec3::UnitX()).y()) < 0.7
            && (foot.turn * Vec3::UnitY()).y() > ((foot.turn * Vec3::UnitZ()).y() > 0 ? 0.5 : 0);
        slow.push_back(soleDown && speeds.back() < leavingSpeed);
    }
    std::vector<Footfall> found;
    const auto add = [&](SampleSpan span) {
        const Footfall footfall = footfallOver(physique, motion, side, span);
        // The foot was down for a little longer than its samples show.
        if (span.last - span.first + 0.5 >= motion.rate * (footfall.level == 0 ? shortestSeconds : raisedSeconds)) {
            found.push_back(footfall);
        }
    };
    std::vector<bool> still = slow;
    for (int sample = 0; sample <= last; ++sample) {
        still[sample] = slow[sample] && speeds[sample] < stillSpeed;
    }
    const std::vector<SampleSpan> cores = runsOf(still);
    const int longestWobble = static_cast<int>(0.3 * motion.rate);
    const int quickestStep = static_cast<int>(std::lround(0.13 * motion.rate));
    int free = 0; // The first sample that no footfall has taken.
    for (std::size_t index = 0; index < cores.size(); ++index) {
        SampleSpan span = cores[index];
        // A wobble that takes the foot nowhere does not end its footfall.
        const auto goesNowhere = [&](int from, int to) {
            const double farthest = (to - from < quickestStep ? 2 : 1) * smallestStep * physique.leg;
            return to - from <= longestWobble
                && std::ranges::all_of(std::views::iota(from + 1, to + 1), [&](int sample) {
                       return slipOf(physique, motion, side, from, sample).norm() < farthest;
                   });
        };
        while (index + 1 < cores.size() && goesNowhere(span.last, cores[index + 1].first)
               && onFloor(slipOf(physique, motion, side, span.first, cores[index + 1].first)).norm()
                   < 3 * smallestStep * physique.leg) {
            span.last = cores[++index].last;
        }
        // It grows only so far that the foot has time to cross the gaps.
        const int earliest = std::max(span.first - longestWobble / 3, free > 0 ? free - 1 + quickestStep : 0);
        const int latest =
            std::min(span.last + longestWobble / 3,
                     index + 1 < cores.size() ? (span.last + cores[index + 1].first - quickestStep) / 2 : last);
        while (span.first > earliest && slow[span.first - 1]) {
            --span.first;
        }
        while (span.last < latest && slow[span.last + 1]) {
            ++span.last;
        }
        add(span);
        free = span.last + 1;
    }
    return found;
}

} // namespace

Vec3 slipOf(const Physique& physique, const WorldMotion& motion, int side, int from, int to)
{
    const Rigid before = physique.foot(motion, side, from);
    const Rigid after = physique.foot(motion, side, to);
    const Sole& sole = physique.feet[side].sole;
    const Vec3 heel = after * sole.heel - before * sole.heel;
    const Vec3 change = after * sole.toe - before * sole.toe - heel;
    const Vec3 least = heel + change * std::clamp(-heel.dot(change) / std::max(change.squaredNorm(), 1e-300), 0.0, 1.0);
    // Some captures pivot the foot about the ankle itself.
    const Vec3 ankle = after.place - before.place;
    return ankle.squaredNorm() < least.squaredNorm() ? ankle : least;
}

Footfall footfallOver(const Physique& physique, const WorldMotion& motion, int side, SampleSpan span)
{
    std::vector<double> heights;
    for (int sample = span.first; sample <= span.last; ++sample) {
        heights.push_back(physique.soleHeight(physique.foot(motion, side, sample), side) / physique.leg);
    }
    const double level = quantile(heights, 0.5);
    return {span, level < nearFloor ? 0 : level};
}

Footfalls findFootfalls(const Physique& physique, const WorldMotion& motion, double skating)
{
    Footfalls found;
    for (const int side : bothSides) {
        found[side] = footfallsOf(physique, motion, side, skating);
        std::ranges::transform(motion[physique.map.leg(side)[2]], std::back_inserter(found.ankles[side]),
                               [&](const Rigid& ankle) -> Vec3 { return ankle.place / physique.leg; });
    }
    return found;
}

double slideOf(const Physique& physique, const WorldMotion& motion, const Footfalls& footfalls)
{
    double farthest = 0;
    for (const int side : bothSides) {
        for (const Footfall& footfall : footfalls[side]) {
            Vec3 strayed = Vec3::Zero();
            for (int sample = footfall.span.first; sample < footfall.span.last; ++sample) {
                strayed += slipOf(physique, motion, side, sample, sample + 1);
                farthest = std::max(farthest, strayed.norm());
            }
        }
    }
    return farthest / physique.leg;
}

} // namespace keyarc

#include "core/humanoid/GroundTravel.h"

#include <numeric>

namespace keyarc {
namespace {

// Lengths are in legs, and speeds in legs a second. Each is the width of a bell, not a threshold, since feet that were
// keyed by hand hover and dig.
constexpr double soleClearance = 0.08;
constexpr double soleClimb = 1;
constexpr double paceSpread = 0.3;
constexpr double paceSpreadShare = 0.6; // The spread grows by this share of the pace.

constexpr double strideSeconds = 1;
constexpr double paceSmoothingSeconds = 0.05;

/// The body's velocity over the ground if a foot is standing, and how likely that is, from 0 to 1.
struct PaceReading {
    Vec3 velocity = Vec3::Zero();
    double weight = 0;
};

using PaceReadings = std::array<PaceReading, 2>;

double bellAt(double value, double width)
{
    return std::exp(-std::pow(value / width, 2));
}

/// One pair for each step between samples.
std::vector<PaceReadings> paceReadingsOf(const Physique& physique, const WorldMotion& motion)
{
    const double floor = floorLevelOf(physique, motion);
    std::vector<PaceReadings> readings(motion.size() - 1);
    for (const int side : bothSides) {
        const Sole& sole = physique.feet[side].sole;
        for (int sample = 0; sample < std::ssize(readings); ++sample) {
            const Rigid before = physique.foot(motion, side, sample);
            const Rigid after = physique.foot(motion, side, sample + 1);
            const Vec3 point = (before.turn * Vec3::UnitZ()).y() > 0 ? sole.heel : sole.toe;
            const Vec3 velocity = (after * point - before * point) * motion.rate / physique.leg;
            const double height =
                std::midpoint(physique.soleHeight(before, side), physique.soleHeight(after, side)) - floor;
            readings[sample][side] = {-onFloor(velocity),
                                      bellAt(std::max(height / physique.leg, 0.0), soleClearance)
                                          / (1 + std::pow(velocity.y() / soleClimb, 2))};
        }
    }
    return readings;
}

/// The weighted median on each axis.
Vec3 usualPaceOf(std::span<const PaceReadings> readings)
{
    const auto both = readings | std::views::join;
    std::vector<PaceReading> sorted(both.begin(), both.end());
    double total = 0;
    std::ranges::for_each(sorted, [&](const PaceReading& reading) { total += reading.weight; });
    Vec3 usual = Vec3::Zero();
    for (const int axis : {0, 2}) {
        std::ranges::sort(sorted, {}, [&](const PaceReading& reading) { return reading.velocity[axis]; });
        double below = 0;
        for (auto reading = sorted.begin(); reading != sorted.end() && below < total / 2; ++reading) {
            below += reading->weight;
            usual[axis] = reading->velocity[axis];
        }
    }
    return usual;
}

/// The velocities that best fit the readings while changing least, over `reach` samples (Whittaker's smoother). Where
/// nothing is read, they run straight from those before to those after.
std::vector<Vec3> smoothedPace(const std::vector<PaceReading>& readings, double reach)
{
    const double stiffness = reach * reach;
    const std::size_t count = readings.size();
    std::vector<double> diagonal(count);
    std::vector<Vec3> pace(count);
    for (std::size_t at = 0; at < count; ++at) {
        // The small term holds still a clip that never touches the floor.
        diagonal[at] = readings[at].weight + 1e-9 + (at + 1 < count ? stiffness : 0);
        pace[at] = readings[at].weight * readings[at].velocity;
        if (at > 0) {
            const double carried = stiffness / diagonal[at - 1];
            diagonal[at] += stiffness * (1 - carried);
            pace[at] += carried * pace[at - 1];
        }
    }
    Vec3 next = Vec3::Zero();
    for (std::size_t at = count; at-- > 0;) {
        next = pace[at] = (pace[at] + stiffness * next) / diagonal[at];
    }
    return pace;
}

} // namespace

std::vector<Vec3> groundTravelOf(const Physique& physique, const WorldMotion& motion)
{
    const std::vector<PaceReadings> readings = paceReadingsOf(physique, motion);
    const int count = static_cast<int>(readings.size());
    const int reach = static_cast<int>(strideSeconds / 2 * motion.rate);
    std::vector<PaceReading> chosen;
    Vec3 usual = Vec3::Zero();
    for (int sample = 0; sample < count; ++sample) {
        if (sample % std::max(reach / 10, 1) == 0) {
            const int first = std::max(sample - reach, 0);
            usual = usualPaceOf(std::span(readings).subspan(first, std::min(sample + reach + 1, count) - first));
        }
        // A swinging foot that skims the floor disagrees with most of the stride's readings.
        PaceReadings feet = readings[sample];
        for (PaceReading& foot : feet) {
            foot.weight *= bellAt((foot.velocity - usual).norm(), paceSpread + paceSpreadShare * usual.norm());
        }
        chosen.push_back(std::ranges::max(feet, {}, &PaceReading::weight));
    }
    std::vector<Vec3> travel{Vec3::Zero()};
    for (const Vec3& velocity : smoothedPace(chosen, paceSmoothingSeconds * motion.rate)) {
        travel.emplace_back(travel.back() + velocity * physique.leg / motion.rate);
    }
    return travel;
}

} // namespace keyarc

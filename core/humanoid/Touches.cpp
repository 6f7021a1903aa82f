#include "core/humanoid/Touches.h"

#include "core/humanoid/LimbReach.h"
#include "core/humanoid/Signals.h"

namespace keyarc {
namespace {

// In legs.
constexpr double palmFromWrist = 0.08;
constexpr double floorTouch = 0.08; // The palm's height.
constexpr double handTouch = 0.13;  // The distance between the palms.
constexpr double approachSeconds = 0.3;
constexpr double leastElbowBend = 8; // Degrees.

/// From the wrist to the middle of the palm. A hand's size goes with its forearm's.
Vec3 palmOffset(const Physique& physique, const WorldMotion& motion, int side, int sample)
{
    const auto joints = physique.map.arm(side);
    const double length = std::clamp(0.27 * LimbLengths(motion, joints, 0).lower, palmFromWrist / 2 * physique.leg,
                                     3 * palmFromWrist * physique.leg);
    return physique.anatomical(motion, joints[2], sample) * outward(side) * length;
}

std::vector<Vec3> palmsOf(const Physique& physique, const WorldMotion& motion, int side, double scale = 1)
{
    std::vector<Vec3> palms(motion.size());
    for (int sample = 0; sample < motion.size(); ++sample) {
        palms[sample] =
            scale * (motion[physique.map.arm(side)[2]][sample].place + palmOffset(physique, motion, side, sample));
    }
    return palms;
}

std::vector<SampleSpan> spansWhere(int count, const std::function<bool(int)>& holds)
{
    std::vector<bool> flags;
    std::ranges::transform(std::views::iota(0, count), std::back_inserter(flags), holds);
    return runsOf(flags);
}

/// The nearest place to `palm` that the hand can reach.
Vec3 withinArmsReach(const Physique& physique, const WorldMotion& motion, int side, int sample, const Vec3& palm)
{
    const auto joints = physique.map.arm(side);
    const Vec3 centre = motion[joints[0]][sample].place + palmOffset(physique, motion, side, sample);
    const double reach = LimbLengths(motion, joints, sample).spanAt(leastElbowBend);
    return centre + (palm - centre) * std::min(reach / std::max((palm - centre).norm(), 1e-300), 1.0);
}

/// Moves a hand by the shifts, which are given during its touches and fade in and out around them.
void shiftHand(const Physique& physique, WorldMotion& motion, int side, std::vector<Vec3> shifts,
               const std::vector<SampleSpan>& touches)
{
    bridgeGaps<Vec3>(shifts, touches, approachSeconds * motion.rate, Vec3::Zero());
    RigidTrack ends = motion[physique.map.arm(side)[2]];
    for (std::size_t sample = 0; sample < ends.size(); ++sample) {
        ends[sample].place += shifts[sample];
    }
    reachFor(physique, motion, physique.map.arm(side), -Vec3::UnitZ(), ends);
}

/// Bends the arm so that its wrist rises by at least these depths, easing over `seconds`.
void liftWrist(const Physique& physique, WorldMotion& motion, int side, const std::vector<double>& depths,
               double seconds)
{
    if (std::ranges::max(depths) > 0) {
        RigidTrack ends = motion[physique.map.arm(side)[2]];
        for (std::size_t sample = 0; const double lift : envelopeOf(depths, seconds * motion.rate)) {
            ends[sample++].place.y() += lift;
        }
        reachFor(physique, motion, physique.map.arm(side), -Vec3::UnitZ(), ends);
    }
}

/// Arms that are long for their legs would hang through the floor.
void liftHand(const Physique& physique, WorldMotion& motion, int side)
{
    const NodeId hand = physique.map.arm(side)[2];
    std::vector<double> depths(motion.size());
    std::set<NodeId> parts{hand};
    for (const auto& [id, carrier] : motion.nodes) {
        if (id != hand && !(parts.contains(carrier) && physique.map.boneOf(id) != HumanBone::None)) {
            continue;
        }
        parts.insert(id);
        for (int sample = 0; sample < motion.size(); ++sample) {
            // A bone is taken to be as long as the one before it, and a hand as twice its palm's offset.
            const Vec3& joint = motion[id][sample].place;
            const Vec3 bone = id == hand
                ? 2 * palmOffset(physique, motion, side, sample)
                : Vec3(carrier == hand ? Vec3::Zero() : Vec3(joint - motion[carrier][sample].place));
            depths[sample] = std::max({depths[sample], -joint.y(), -joint.y() - bone.y()});
        }
    }
    liftWrist(physique, motion, side, depths, approachSeconds);
}

int keepHandsOnFloor(const Performance& source, const Physique& target, WorldMotion& motion)
{
    const int count = motion.size();
    std::array<std::vector<Vec3>, 2> wanted;
    std::array<std::vector<SampleSpan>, 2> touches;
    std::vector<double> drops(count);
    for (const int side : bothSides) {
        wanted[side] = palmsOf(source.physique, source.motion, side, target.leg / source.physique.leg);
        touches[side] =
            spansWhere(count, [&](int sample) { return wanted[side][sample].y() < floorTouch * target.leg; });
        const std::vector<Vec3> own = palmsOf(target, motion, side);
        const auto joints = target.map.arm(side);
        for (const auto [first, last] : touches[side]) {
            // It moves as the source's hand does, about the place where its own arm takes it.
            Vec3 offset = Vec3::Zero();
            for (int sample = first; sample <= last; ++sample) {
                offset += onFloor(own[sample] - wanted[side][sample]) / (last - first + 1);
            }
            for (int sample = first; sample <= last; ++sample) {
                Vec3& palm = wanted[side][sample] += offset;
                palm.y() = std::max(palm.y(), 0.0);
                drops[sample] = std::max(drops[sample],
                                         dropToReach(motion[joints[0]][sample].place,
                                                     palm - palmOffset(target, motion, side, sample),
                                                     LimbLengths(motion, joints, sample).spanAt(leastElbowBend)));
            }
        }
    }
    if (touches[leftSide].empty() && touches[rightSide].empty()) {
        return 0;
    }
    for (int sample = 0; sample < count; ++sample) {
        drops[sample] =
            std::min(drops[sample], std::max(seatOf(motion, target.map, sample).y() - 0.3 * target.leg, 0.0));
    }
    drops = envelopeOf(drops, approachSeconds * motion.rate);
    std::ranges::transform(drops, drops.begin(), std::negate());
    raiseHips(target, motion, drops);
    for (const int side : bothSides) {
        std::ranges::transform(wanted[side], palmsOf(target, motion, side), wanted[side].begin(),
                               [](const Vec3& to, const Vec3& from) -> Vec3 { return to - from; });
        shiftHand(target, motion, side, wanted[side], touches[side]);
    }
    return static_cast<int>(touches[leftSide].size() + touches[rightSide].size());
}

int keepHandsTogether(const Performance& source, const Physique& target, WorldMotion& motion)
{
    const double scale = target.leg / source.physique.leg;
    const std::array theirs{palmsOf(source.physique, source.motion, leftSide, scale),
                            palmsOf(source.physique, source.motion, rightSide, scale)};
    const std::vector<SampleSpan> touches = spansWhere(motion.size(), [&](int sample) {
        return (theirs[0][sample] - theirs[1][sample]).norm() < handTouch * target.leg
            && std::min(theirs[0][sample].y(), theirs[1][sample].y()) >= floorTouch * target.leg;
    });
    std::array shifts{palmsOf(target, motion, leftSide), palmsOf(target, motion, rightSide)};
    for (const auto [first, last] : touches) {
        for (int sample = first; sample <= last; ++sample) {
            // They meet half-way, or as near to there as both arms reach.
            const Vec3 half = (theirs[0][sample] - theirs[1][sample]) / 2;
            Vec3 middle = (shifts[0][sample] + shifts[1][sample]) / 2;
            for (int pass = 0; pass < 20; ++pass) {
                middle = (withinArmsReach(target, motion, leftSide, sample, middle + half)
                          + withinArmsReach(target, motion, rightSide, sample, middle - half))
                    / 2;
            }
            shifts[0][sample] = middle + half - shifts[0][sample];
            shifts[1][sample] = middle - half - shifts[1][sample];
        }
    }
    for (const int side : bothSides) {
        touches.empty() ? void() : shiftHand(target, motion, side, shifts[side], touches);
    }
    return static_cast<int>(touches.size());
}

} // namespace

void raiseHips(const Physique& physique, WorldMotion& motion, const std::vector<double>& rises)
{
    const Humanoid& map = physique.map;
    const std::array feet{motion[map.leg(leftSide)[2]], motion[map.leg(rightSide)[2]]};
    RigidTrack hips = motion[map.hips()];
    for (std::size_t sample = 0; sample < hips.size(); ++sample) {
        hips[sample].place.y() += rises[sample];
    }
    motion.replace({{map.hips(), hips}});
    for (const int side : bothSides) {
        reachFor(physique, motion, map.leg(side), Vec3::UnitZ(), feet[side]);
    }
}

void keepArmsAboveFloor(const Physique& physique, const Outlines& outlines, WorldMotion& motion)
{
    // As the elbow bends, the forearm tips, so a second lift takes up what the first has left.
    for (const int side : {leftSide, rightSide, leftSide, rightSide}) {
        std::vector<double> depths(motion.size());
        for (int sample = 0; sample < motion.size(); ++sample) {
            depths[sample] = std::max(-outlines.lowestOfArm(motion, side, sample), 0.0);
        }
        liftWrist(physique, motion, side, depths, approachSeconds / 2);
    }
}

int keepTouches(const Performance& source, const Physique& target, WorldMotion& motion)
{
    std::ranges::for_each(bothSides, [&](int side) { liftHand(target, motion, side); });
    const int onTheFloor = keepHandsOnFloor(source, target, motion);
    return onTheFloor + keepHandsTogether(source, target, motion);
}

} // namespace keyarc

#include "core/humanoid/Grounding.h"

#include "core/humanoid/LimbReach.h"

namespace keyarc {
namespace {

constexpr double fadeSeconds = 0.45; // Over which a swing takes up its footprint's offset.
/// Degrees. Nearer straight, a knee jumps at the smallest change, so it keeps more bend while the body moves.
constexpr double leastBendAtRest = 5;
constexpr double leastBendInMotion = 11;
constexpr double keptBend = 0.72;      // The share of its own bend that a knee keeps, whatever its foot does.
constexpr double leastPivot = 9;       // Degrees. A smaller turn on the floor is the capture's noise.
constexpr double deepestDig = 0.01;    // Legs. How far a long foot may roll into the floor.
constexpr double deepestDrop = 0.05;   // Legs. How far the hips may sink to hold a foot that skates.
constexpr double mostShortening = 0.5; // Seconds.

Rigid rollAsRigid(const Sole& sole, double roll, double pivot)
{
    const Stance stance = rollOf(sole, roll, pivot);
    return {stance.turn, stance.place};
}

Vec3 turnBetween(const Quat& from, const Quat& to)
{
    return toRotationVector(alignedWith(to * from.conjugate(), Quat::Identity()));
}

/// From the foot's joint to its anatomical axes.
Rigid jointOfFoot(const Physique& physique, int side)
{
    return {physique.axes.at(physique.map.leg(side)[2]).conjugate()};
}

/// The roll, toward `most` degrees, at which the outline first digs into the floor.
double rollClearOfFloor(const Physique& physique, const Outlines& outlines, int side, double most)
{
    const auto lowestAt = [&](double roll) {
        return lowestOf(outlines.of(physique.map.leg(side)[2]),
                        rollAsRigid(physique.feet[side].sole, roll, 0) * jointOfFoot(physique, side));
    };
    const double floor = lowestAt(0) - deepestDig * physique.leg;
    // A foot that may roll right over has its pivot at its end already.
    for (int step = 1; step < 2 * std::abs(most) && std::abs(most) < 60; ++step) {
        if (const double roll = std::copysign(step / 2.0, most); lowestAt(roll) < floor) {
            return roll;
        }
    }
    return std::copysign(HUGE_VAL, most);
}

/// One foot, from its free motion to its planted one. `heelLifts` are degrees that are added to its roll.
class FootGrounder {
public:
    FootGrounder(const Physique& physique, const Outlines& outlines, const WorldMotion& motion, int side,
                 const Footfalls& footfalls, const std::vector<double>& heelLifts)
        : m_physique(physique)
        , m_shape(physique.feet[side])
        , m_side(side)
        , m_rate(motion.rate)
        , m_result{{},
                   RigidTrack(motion.size()),
                   std::vector<double>(motion.size()),
                   std::vector<double>(motion.size())}
        , m_shifts(motion.size(), Vec3::Zero())
    {
        for (int sample = 0; sample < motion.size(); ++sample) {
            m_feet.push_back(physique.foot(motion, side, sample));
        }
        const RigidTrack free = m_feet;
        followPath(footfalls.ankles[side]);
        levelLongFoot();
        const Vec2 clearRolls = m_shape.mostRoll.unaryExpr(
            [&](double most) { return rollClearOfFloor(physique, outlines, side, 1.25 * most); });
        std::vector<Vec3> turns = m_shifts;
        for (const Footfall& footfall : footfalls[side]) {
            m_result.stances.push_back(footfall.span);
            const Rigid footprint = footprintOf(footfall);
            for (int sample = footfall.span.first; sample <= footfall.span.last; ++sample) {
                double& roll = m_result.roll[sample];
                roll += heelLifts[sample] * (roll < 0 ? 0 : 1);
                const double clear = clearRolls[roll < 0 ? 0 : 1];
                roll /= std::pow(1 + std::pow(roll / clear, 4), 0.25);
                const Rigid planted = footprint * rollAt(sample);
                m_shifts[sample] = planted.place - m_feet[sample].place;
                turns[sample] = turnBetween(m_feet[sample].turn, planted.turn);
            }
        }
        bridgeGaps<Vec3>(m_shifts, m_result.stances, fadeSeconds * m_rate, Vec3::Zero());
        bridgeGaps<Vec3>(turns, m_result.stances, fadeSeconds * m_rate, Vec3::Zero());
        for (std::size_t sample = 0; sample < m_feet.size(); ++sample) {
            m_feet[sample] = {fromRotationVector(turns[sample]) * m_feet[sample].turn,
                              m_feet[sample].place + m_shifts[sample]};
            m_shifts[sample] = m_feet[sample].place - free[sample].place;
        }
        // Roll changes its axis at zero, so it comes to rest there before the next footfall's begins.
        bridgeGaps(m_result.roll, m_result.stances, 0.2 * m_rate, 0.0);
        bridgeGaps(m_result.pivot, m_result.stances, 0.2 * m_rate, 0.0);
        clearFloor(outlines.of(physique.map.leg(side)[2]));
    }

    [[nodiscard]] const RigidTrack& feet() const { return m_feet; }
    [[nodiscard]] const std::vector<Vec3>& shifts() const { return m_shifts; }
    /// 1 while it stands, and 0 in the middle of a swing.
    [[nodiscard]] std::vector<double> standing(double seconds) const
    {
        std::vector<double> weights(m_feet.size(), 1);
        bridgeGaps(weights, m_result.stances, seconds * m_rate, 0.0);
        return weights;
    }

    /// Takes the foot's motion as the leg could reach it.
    GroundedFoot finish(const WorldMotion& motion)
    {
        for (int sample = 0; sample < motion.size(); ++sample) {
            m_result.flat[sample] = m_physique.foot(motion, m_side, sample) * rollAt(sample).inverse();
        }
        for (const auto [first, last] : m_result.stances) {
            std::fill(m_result.flat.begin() + first, m_result.flat.begin() + last + 1,
                      m_feet[first] * rollAt(first).inverse());
        }
        return m_result;
    }

    /// The toes lie flat while the heel is up, and are bent clear of the floor in a swing.
    void groundToes(const Outlines& outlines, WorldMotion& motion) const
    {
        const NodeId toes = m_physique.map[sided(HumanBone::Toes, m_side)];
        RigidTrack track = motion[toes];
        std::vector<Vec3> turns(track.size(), Vec3::Zero());
        for (const auto [first, last] : m_result.stances) {
            for (int sample = first; sample <= last; ++sample) {
                const Quat flat =
                    m_feet[sample].turn * turnAbout(Vec3::UnitX(), -std::clamp(m_result.roll[sample], 0.0, 70.0));
                turns[sample] = turnBetween(m_physique.anatomical(motion, toes, sample), flat);
            }
        }
        bridgeGaps<Vec3>(turns, m_result.stances, 0.15 * m_rate, Vec3::Zero());
        // A rounded toe cap reaches past the point at which it meets the floor.
        double length = m_shape.tip.z() - m_shape.sole.toe.z();
        for (const Vec3& point : outlines.of(toes)) {
            length = std::max(length, (m_physique.axes.at(toes).conjugate() * point).z());
        }
        for (std::size_t sample = 0; sample < track.size(); ++sample) {
            Rigid& own = track[sample];
            own.turn = fromRotationVector(turns[sample]) * own.turn;
            const Quat axes = own.turn * m_physique.axes.at(toes);
            const double room = (own.place.y() - m_shape.height - m_shape.sole.toe.y()) / length;
            const double dip =
                std::asin(std::clamp(-(axes * Vec3::UnitZ()).y(), -1.0, 1.0)) - std::asin(std::clamp(room, 0.0, 1.0));
            own.turn = Eigen::AngleAxisd(-std::max(dip, 0.0), axes * Vec3::UnitX()) * own.turn;
        }
        motion.replace({{toes, track}});
    }

private:
    /// On other proportions, the same joint angles swing a foot about as the hips move. So the foot takes the quick
    /// part of its motion from the path that the source's took, and only the slow part from its own leg.
    void followPath(const std::vector<Vec3>& path)
    {
        std::vector<Vec3> offsets(path.size());
        for (std::size_t sample = 0; sample < path.size(); ++sample) {
            offsets[sample] = m_feet[sample].place - m_physique.leg * path[sample];
        }
        const std::vector<Vec3> slow = blurred(offsets, 0.15 * m_rate);
        for (std::size_t sample = 0; sample < path.size(); ++sample) {
            m_feet[sample].place += slow[sample] - offsets[sample];
        }
    }

    /// Near the floor a very long foot tips less than the source's, or it would have to be lifted high to clear it.
    void levelLongFoot()
    {
        for (Rigid& foot : m_feet) {
            const double pitch = toDegrees(std::asin(std::clamp(-(foot.turn * Vec3::UnitZ()).y(), -1.0, 1.0)));
            const double room = std::max(foot.place.y() - m_shape.height, 0.0)
                / std::abs(pitch > 0 ? m_shape.tip.z() : m_shape.back.z());
            const double most = (pitch > 0 ? m_shape.mostRoll.y() : -m_shape.mostRoll.x()) + toDegrees(0.6 * room);
            foot.turn *= turnAbout(Vec3::UnitX(), std::isfinite(most) ? most * std::tanh(pitch / most) - pitch : 0);
        }
    }

    [[nodiscard]] Rigid rollAt(int sample) const
    {
        return rollAsRigid(m_shape.sole, m_result.roll[sample], m_result.pivot[sample]);
    }

    /// Reads the footfall's roll and pivot, and returns the footprint that moves the foot least.
    Rigid footprintOf(const Footfall& footfall)
    {
        const auto [first, last] = footfall.span;
        // A cartoon's long foot would lift its ankle far, and fold the knee, so it rolls less.
        const double share = std::clamp(0.24 * m_physique.leg / m_shape.sole.toe.z(), 0.4, 1.0);
        std::vector<double> headings;
        std::vector<double> pivots;
        for (int sample = first; sample <= last; ++sample) {
            const Quat& axes = m_feet[sample].turn;
            const double heading = headingOf((axes * Vec3::UnitX()).cross(Vec3::UnitY()));
            const Vec3 ahead = turnAbout(Vec3::UnitY(), -heading) * (axes * Vec3::UnitZ());
            const double pitch = toDegrees(std::atan2(-ahead.y(), ahead.z()));
            const double most = pitch > 0 ? m_shape.mostRoll.y() : -m_shape.mostRoll.x();
            // A slight tilt is the capture's noise, most of all onto the heel.
            const double tilt = pitch * (pitch > 0 ? easedStep(2, 9, pitch) : easedStep(-4, -10, pitch));
            m_result.roll[sample] = most * std::tanh(share * tilt / most);
            const double turned = headings.empty() ? 0 : std::remainder(heading - headings.back(), 360);
            headings.push_back(headings.empty() ? heading : headings.back() + turned);
            // On its heel the foot cannot turn about its toe.
            const bool onHeel = std::min(m_result.roll[sample], m_result.roll[std::max(sample - 1, first)]) < 0;
            pivots.push_back(pivots.empty() ? 0 : pivots.back() + (onHeel ? 0 : turned));
        }
        const auto [least, most] = std::ranges::minmax(pivots);
        // A stiff foot that turns about its tip swings its whole leg, which only a real spin is worth.
        const double noise = m_shape.bends ? leastPivot : 4 * leastPivot;
        const double kept = most - least > noise ? 1 : 0;
        double heading = 0;
        Vec3 place = Vec3::Zero();
        for (int sample = first; sample <= last; ++sample) {
            // A step that rocks from heel to toe has no still point, so the foot is flat on the sample nearest that.
            if (double& roll = m_result.roll[sample]; sample < last && roll * m_result.roll[sample + 1] < 0) {
                (std::abs(roll) < std::abs(m_result.roll[sample + 1]) ? roll : m_result.roll[sample + 1]) = 0;
            }
            m_result.pivot[sample] = kept * pivots[sample - first];
            heading += (headings[sample - first] - m_result.pivot[sample]) / (last - first + 1);
        }
        const Quat turn = turnAbout(Vec3::UnitY(), heading);
        for (int sample = first; sample <= last; ++sample) {
            place += (m_feet[sample].place - turn * rollAt(sample).place) / (last - first + 1);
        }
        return {turn, onFloor(place) + (footfall.level * m_physique.leg + m_shape.height) * Vec3::UnitY()};
    }

    /// Clear of its footfalls the whole outline counts, as deep as it lies when the foot stands flat.
    void clearFloor(std::span<const Vec3> outline)
    {
        const Rigid joint = jointOfFoot(m_physique, m_side);
        const double floor = std::min(lowestOf(outline, joint) + m_shape.height, 0.0);
        const std::vector<double> held = standing(0.1);
        std::vector<double> depths(m_feet.size());
        for (std::size_t sample = 0; sample < m_feet.size(); ++sample) {
            const double sole = std::max(-m_physique.soleHeight(m_feet[sample], m_side), 0.0);
            const double whole = std::max(floor - lowestOf(outline, m_feet[sample] * joint), sole);
            depths[sample] = std::lerp(whole, sole, std::pow(std::clamp(held[sample], 0.0, 1.0), 4));
        }
        const std::vector<double> lifts = envelopeOf(depths, 0.08 * m_rate);
        for (std::size_t sample = 0; sample < m_feet.size(); ++sample) {
            m_feet[sample].place.y() += held[sample] < 1 ? std::lerp(lifts[sample], depths[sample], held[sample]) : 0;
        }
    }

    const Physique& m_physique;
    const FootShape& m_shape;
    int m_side;
    double m_rate;
    GroundedFoot m_result;
    RigidTrack m_feet; ///< In anatomical axes.
    std::vector<Vec3> m_shifts;
};

/// For each sample, the longest that the leg may be without its knee coming near straight.
std::vector<double> longestSpans(const Physique& physique, const WorldMotion& motion, int side)
{
    const auto joints = physique.map.leg(side);
    const RigidTrack& hip = motion[joints[0]];
    std::vector<double> lively(motion.size());
    for (int sample = 1; sample < motion.size(); ++sample) {
        lively[sample] =
            easedStep(0.03, 0.4, (hip[sample].place - hip[sample - 1].place).norm() * motion.rate / physique.leg);
    }
    std::vector<double> spans = envelopeOf(lively, 0.3 * motion.rate);
    for (int sample = 0; sample < motion.size(); ++sample) {
        const LimbLengths lengths(motion, joints, sample);
        const double own = lengths.degreesAt((motion[joints[2]][sample].place - hip[sample].place).norm());
        const double least = std::lerp(leastBendAtRest, leastBendInMotion, spans[sample]);
        spans[sample] = lengths.spanAt(std::hypot(least, keptBend * std::max(own - least / 2, 0.0)));
    }
    return spans;
}

/// A trailing leg that runs out of length lifts its heel early, as a walker's does, so the hips need sink less.
std::vector<double> heelLiftsOf(const Physique& physique, const WorldMotion& motion, int side, const FootGrounder& foot,
                                const std::vector<double>& spans)
{
    constexpr double mostLift = 20; // Degrees.
    const FootShape& shape = physique.feet[side];
    const std::vector<double> standing = foot.standing(0.01);
    std::vector<double> lifts(motion.size());
    for (int sample = 0; sample < motion.size(); ++sample) {
        const Rigid& ankle = foot.feet()[sample];
        const Vec3 hip =
            motion[physique.map.leg(side)[0]][sample].place + foot.shifts()[sample].y() * Vec3::UnitY() / 2;
        const double behind = (hip - ankle.place).dot(onFloor(ankle.turn * Vec3::UnitZ()).normalized()) / physique.leg;
        const double needed = toDegrees(dropToReach(hip, ankle.place, spans[sample]) / shape.sole.toe.norm());
        lifts[sample] = standing[sample] * easedStep(0.1, 0.25, behind)
            * std::min({0.7 * needed, mostLift, shape.mostRoll.y() / 4});
    }
    return envelopeOf(lifts, 0.07 * motion.rate);
}

/// Takes a sample off one end of each of the side's footfalls that the hips would sink for. False if there is none.
bool shortenOnce(const Physique& physique, const WorldMotion& motion, int side, const FootGrounder& foot,
                 const std::vector<double>& spans, std::vector<Footfall>& footfalls)
{
    bool shortened = false;
    for (Footfall& footfall : footfalls) {
        auto& [first, last] = footfall.span;
        // The hips rise and fall with the footprint in any case.
        const Vec3 rise = foot.shifts()[(first + last) / 2].y() * Vec3::UnitY();
        const auto dropAt = [&](int sample) {
            return dropToReach(motion[physique.map.leg(side)[0]][sample].place + rise, foot.feet()[sample].place,
                               spans[sample]);
        };
        if (last - first > 1 && std::max(dropAt(first), dropAt(last)) > deepestDrop * physique.leg) {
            dropAt(first) > dropAt(last) ? ++first : --last;
            shortened = true;
        }
    }
    return shortened;
}

} // namespace

Footfalls withinReach(const Physique& physique, const Outlines& outlines, const WorldMotion& motion,
                      Footfalls footfalls)
{
    const std::vector<double> unlifted(motion.size());
    for (const int side : bothSides) {
        const std::vector<double> spans = longestSpans(physique, motion, side);
        for (int taken = 0; taken < mostShortening * motion.rate; ++taken) {
            const FootGrounder foot(physique, outlines, motion, side, footfalls, unlifted);
            if (!shortenOnce(physique, motion, side, foot, spans, footfalls[side])) {
                break;
            }
        }
    }
    return footfalls;
}

std::array<GroundedFoot, 2> groundFeet(const Physique& physique, const Outlines& outlines, WorldMotion& motion,
                                       const Footfalls& footfalls)
{
    const Humanoid& map = physique.map;
    const int count = motion.size();
    const std::array spans{longestSpans(physique, motion, leftSide), longestSpans(physique, motion, rightSide)};
    const auto grounderOf = [&](int side) {
        const FootGrounder plain(physique, outlines, motion, side, footfalls, std::vector<double>(count));
        return FootGrounder(physique, outlines, motion, side, footfalls,
                            heelLiftsOf(physique, motion, side, plain, spans[side]));
    };
    std::array grounders{grounderOf(leftSide), grounderOf(rightSide)};
    const std::array standing{grounders[leftSide].standing(0.4), grounders[rightSide].standing(0.4)};

    // The hips rise and fall with the standing feet, so that the knees bend much as they did.
    std::vector<double> rises(count);
    for (int sample = 0; sample < count; ++sample) {
        const double left = 0.5 + (standing[leftSide][sample] - standing[rightSide][sample]) / 2;
        rises[sample] =
            std::lerp(grounders[rightSide].shifts()[sample].y(), grounders[leftSide].shifts()[sample].y(), left);
    }
    rises = blurred(rises, 0.1 * motion.rate);
    std::vector<double> drops(count);
    for (const int side : bothSides) {
        for (int sample = 0; sample < count; ++sample) {
            const Vec3 hip = motion[map.leg(side)[0]][sample].place + rises[sample] * Vec3::UnitY();
            const double drop = dropToReach(hip, grounders[side].feet()[sample].place, spans[side][sample]);
            drops[sample] = std::max(drops[sample], drop * std::min(1.5 * standing[side][sample], 1.0));
        }
    }
    drops = envelopeOf(drops, 0.14 * motion.rate);
    RigidTrack hips = motion[map.hips()];
    for (int sample = 0; sample < count; ++sample) {
        hips[sample].place.y() += rises[sample] - drops[sample];
    }
    motion.replace({{map.hips(), hips}});

    std::array<GroundedFoot, 2> grounded;
    for (const int side : bothSides) {
        const auto joints = map.leg(side);
        RigidTrack ends = grounders[side].feet();
        for (int sample = 0; sample < count; ++sample) {
            // A swinging foot that is too far is drawn in softly, within a quarter of the slack that the knee has left.
            const LimbLengths lengths(motion, joints, sample);
            const Vec3 hip = motion[joints[0]][sample].place;
            const double slack = (lengths.upper + lengths.lower - spans[side][sample]) / 4;
            if (const double over = (ends[sample].place - hip).norm() - spans[side][sample]; over > 0) {
                ends[sample].place -=
                    (ends[sample].place - hip).normalized() * (over + slack * std::expm1(-over / slack));
            }
            ends[sample].turn *= physique.axes.at(joints[2]).conjugate();
        }
        reachFor(physique, motion, joints, Vec3::UnitZ(), ends);
        if (physique.feet[side].bends) {
            grounders[side].groundToes(outlines, motion);
        }
        grounded[side] = grounders[side].finish(motion);
    }
    return grounded;
}

} // namespace keyarc

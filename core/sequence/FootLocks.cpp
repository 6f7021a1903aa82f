#include "core/sequence/FootLocks.h"

#include "core/humanoid/LimbReach.h"
#include "core/humanoid/Signals.h"

namespace keyarc {
namespace {

Rigid offsetFoot(const Rigid& foot, const Vec4& offset)
{
    return {turnAbout(Vec3::UnitY(), offset.w()) * foot.turn, foot.place + offset.head<3>()};
}

/// Works out one foot's offsets.
class FootLocker {
public:
    FootLocker(const Course& course, const PathBend& bend, const std::vector<Footing>& footings, int side)
        : m_course(course)
        , m_bend(bend)
        , m_footings(footings)
        , m_side(side)
        , m_physique(*course.gaitOf(0).physique())
        , m_offsets(signalOver(course.timing()))
    {
    }

    SampledSignal run(double rate)
    {
        // A foot that swings in one of two strips is let go as soon as their blend lifts it, so that it need not hurry.
        const auto stands = [&](int sample) {
            const double standing = m_footings[sample].legs[m_side].standing;
            return standing > 0.99 || (standing >= 0.3 && heightError(sample) > -0.004 * m_physique.leg);
        };
        std::vector<bool> standing;
        std::ranges::transform(std::views::iota(0, static_cast<int>(m_footings.size())), std::back_inserter(standing),
                               stands);
        std::vector<SampleSpan> stances;
        for (const SampleSpan& run : runsOf(standing)) {
            constexpr double quickestStep = 0.12; // Seconds.
            const bool merges = !stances.empty() && run.first - stances.back().last < quickestStep * rate;
            merges ? void(stances.back().last = run.last) : stances.push_back(run);
        }
        for (const auto& [first, last] : stances) {
            // The footprint is the blend's own in the middle of the stance, which halves the offsets at its ends.
            const int anchor = first == 0 ? 0 : (first + last) / 2;
            m_offsets.samples[anchor].y() = heightError(anchor);
            for (int sample = anchor; sample < last; ++sample) {
                carry(sample, sample + 1);
            }
            for (int sample = anchor; sample > first; --sample) {
                carry(sample, sample - 1);
            }
        }
        bridgeGaps<Vec4>(m_offsets.samples, stances, rate, Vec4::Zero());
        return m_offsets;
    }

private:
    [[nodiscard]] const Rigid& footAt(int sample) const { return m_footings[sample].legs[m_side].foot; }
    [[nodiscard]] Vec3 pivotAt(int sample) const
    {
        const Sole& sole = m_physique.feet[m_side].sole;
        const Quat& axes = m_physique.axes.at(m_physique.map.leg(m_side)[2]);
        return axes * ((footAt(sample).turn * axes * Vec3::UnitZ()).y() > 0 ? sole.heel : sole.toe);
    }

    /// The mean of `measure` over the strips that play at this time, by how much the foot stands in each.
    template <class Measure>
    [[nodiscard]] Vec4 whileStanding(double time, const Measure& measure) const
    {
        Vec4 sum = Vec4::Zero();
        double total = 0;
        for (const Share& share : m_course.timing().sharesAt(time, time)) {
            const Footing::Leg leg = m_course.footingOf(share, time).legs[m_side];
            const double weight = share.weight * std::max(leg.standing, 1e-3);
            sum += weight * measure(share, leg.foot);
            total += weight;
        }
        return total > 1e-4 ? Vec4(sum / total) : Vec4::Zero();
    }

    /// A blend with a foot that swings would leave this one in the air.
    [[nodiscard]] double heightError(int sample) const
    {
        const double time = m_offsets.frame(sample);
        const Vec3 pivot = pivotAt(sample);
        return whileStanding(time,
                             [&](const Share&, const Rigid& foot) {
                                 return vectorValue(m_bend.at(time) * foot * pivot - footAt(sample) * pivot);
                             })
            .y();
    }

    [[nodiscard]] bool isLocked(double from, double to) const
    {
        const auto before = m_course.timing().sharesAt(from, from);
        const auto after = m_course.timing().sharesAt(to, to);
        const int strip = std::max(before.back().strip, after.back().strip);
        const Join& join = m_course.timing().strips()[strip].join;
        if (before.size() > 1 || after.size() > 1) {
            return join.feet;
        }
        return (before[0].strip == after[0].strip && before[0].lap == after[0].lap) || (join.feet && join.velocity);
    }

    void carry(int from, int to)
    {
        const Vec4 known = m_offsets.samples[to] = m_offsets.samples[from];
        const double time = m_offsets.frame(from);
        const double next = m_offsets.frame(to);
        if (!isLocked(time, next)) {
            return;
        }
        const Vec3 pivot = pivotAt(std::min(from, to));
        const Vec4 own = whileStanding((time + next) / 2, [&](const Share& share, const Rigid&) {
            const Rigid before = m_course.footingOf(share, time).legs[m_side].foot;
            const Rigid after = m_course.footingOf(share, next).legs[m_side].foot;
            return (Vec4() << after * pivot - before * pivot, yawBetween(before.turn, after.turn)).finished();
        });
        // Past these limits, a foot that slides looks better than a leg that is wrung.
        constexpr double mostDegrees = 50;
        const double farthest = 0.4 * m_physique.leg;
        const double degrees =
            std::clamp(known.w() + own.w() - yawBetween(footAt(from).turn, footAt(to).turn), -mostDegrees, mostDegrees);
        const Vec3 wanted = offsetFoot(footAt(from), known) * pivot
            + turnAbout(Vec3::UnitY(), known.w()) * m_bend.at(time).turn * Vec3(own.head<3>());
        const Vec3 shift = wanted - offsetFoot(footAt(to), {0, 0, 0, degrees}) * pivot;
        m_offsets.samples[to] << shift * farthest / std::max(shift.norm(), farthest), degrees;
    }

    const Course& m_course;
    const PathBend& m_bend;
    const std::vector<Footing>& m_footings;
    int m_side;
    const Physique& m_physique;
    SampledSignal m_offsets;
};

} // namespace

FootLocks::FootLocks(const Course& course, const PathBend& bend, const Cast& cast, double fps)
    : m_physique(*course.gaitOf(0).physique())
    , m_drop(signalOver(course.timing()))
{
    const double rate = fps / SampledSignal::step;
    std::vector<Footing> footings;
    for (int sample = 0; sample < std::ssize(m_drop.samples); ++sample) {
        footings.emplace_back(course.footingAt(m_drop.frame(sample))).move(bend.at(m_drop.frame(sample)));
    }
    std::vector<double> drops(footings.size());
    const LocalPose home(cast);
    for (const int side : bothSides) {
        std::ranges::transform(m_physique.map.leg(side), m_legs[side].begin(),
                               [&](NodeId id) { return cast.indices.at(id); });
        m_loose[side] = cast.nodes[m_legs[side][2]].moves;
        m_offsets[side] = FootLocker(course, bend, footings, side).run(rate);
        const auto placeOf = [&](int joint) { return home.world(m_legs[side][joint]).place; };
        const LimbLengths lengths({placeOf(0), placeOf(1), placeOf(2)});
        for (std::size_t sample = 0; sample < footings.size(); ++sample) {
            constexpr double leastBend = 14; // Degrees. Nearer to straight, a small move swings the knee far.
            const Footing::Leg& leg = footings[sample].legs[side];
            const Vec3 ankle = leg.foot.place + m_offsets[side].samples[sample].head<3>();
            if (const double reach = std::max(leg.span, lengths.spanAt(leastBend));
                (ankle - leg.top).norm() > 1.0005 * reach) {
                drops[sample] = std::max(drops[sample], dropToReach(leg.top, ankle, reach));
            }
        }
    }
    std::ranges::transform(envelopeOf(drops, 0.1 * rate), m_drop.samples.begin(), scalarValue);
}

FootLocks::Feet FootLocks::feetOf(const LocalPose& pose) const
{
    return {pose.world(m_legs[leftSide][2]), pose.world(m_legs[rightSide][2])};
}

bool FootLocks::corrects(double frame) const
{
    return (m_offsets[leftSide].at(frame).cwiseAbs() + m_offsets[rightSide].at(frame).cwiseAbs()
            + m_drop.at(frame).cwiseAbs())
               .maxCoeff()
        > 1e-8 * m_physique.leg;
}

void FootLocks::apply(LocalPose& pose, const Feet& feet, double frame) const
{
    pose.move({.place = -m_drop.at(frame).x() * Vec3::UnitY()});
    for (const int side : bothSides) {
        reach(pose, side, offsetFoot(feet[side], m_offsets[side].at(frame)));
    }
}

void FootLocks::reach(LocalPose& pose, int side, const Rigid& foot) const
{
    const auto [thigh, shin, ankle] = m_legs[side];
    const Rigid upper = pose.world(thigh);
    const Rigid lower = pose.world(shin);
    const Vec3 end = pose.world(ankle).place;
    const Vec3 line = (end - upper.place).normalized();
    const Vec3 bone = lower.place - upper.place;
    // The knee keeps the way that it points. Only a leg that is all but straight asks its thigh which way that is.
    const Vec3 front = upper.turn * m_physique.axes.at(m_physique.map.leg(side)[0]) * Vec3::UnitZ();
    Vec3 bend = line.cross(bone.normalized().cross(line));
    bend += std::max(0.03 - bend.norm(), 0.0) * 2 * line.cross(front.cross(line));
    const std::array<Rigid, 3> reached = reachedLimb({upper, lower, Rigid{.place = end}}, bend.normalized(), foot);
    pose.setWorldTurn(thigh, reached[0].turn);
    pose.setWorldTurn(shin, reached[1].turn);
    m_loose[side] ? pose.setWorld(ankle, reached[2]) : pose.setWorldTurn(ankle, foot.turn);
}

} // namespace keyarc

#include "core/sequence/Course.h"

#include "core/humanoid/Signals.h"

namespace keyarc {

Course::Course(const TrackTiming& timing, const Repertoire& repertoire)
    : m_timing(timing)
    , m_smoothing(signalOver(timing))
    , m_fps(repertoire.document().fps)
{
    const Document& document = repertoire.document();
    const Cast& cast = repertoire.cast();
    m_hasHeading = document.scene.choice<Space>(Property::Space) != Space::TwoD
        && (cast.humanoid || document.node(cast.nodes[cast.hub].id).type == NodeType::Joint);
    for (int index = 0; const Strip& strip : timing.strips()) {
        m_gaits.push_back(&repertoire.gaitOf(strip));
        std::vector<Rigid>& laps = m_placements.emplace_back(1);
        FrameRange range{strip.start, strip.start};
        Share before;
        if (index > 0) {
            const Strip& first = timing.strips()[index - 1];
            range = joinRange(first, strip);
            const int lap = static_cast<int>(std::clamp(((range.start + range.end) / 2 - first.start) / first.lap(),
                                                        0.0, timing.lapsOf(index - 1) - 1.0));
            before = {index - 1, lap};
            laps[0] = continues(first, strip) ? placementOf(before) : joined(before, {index}, range);
        }
        const Vec3 centre = footingOf({index}, (range.start + range.end) / 2).hub.place;
        laps[0] = Rigid{.place = strip.offset} * yawAbout(centre, strip.turn) * laps[0];
        if (strip.join.velocity && range.end - range.start >= 2) {
            smoothTravel(before, {index}, range);
        }
        for (int lap = 1; lap < timing.lapsOf(index); ++lap) {
            const double seam = timing.rangeOf(index, lap).start;
            laps.push_back(joined({index, lap - 1}, {index, lap}, {seam, seam}));
        }
        ++index;
    }
}

Footing Course::ownFootingOf(const Share& share, double time) const
{
    const SourceTimes times = m_timing.timesOf(share, time, time);
    Footing footing = m_gaits[share.strip]->at(times.first);
    if (times.mix != 0) {
        const Footing edge = m_gaits[share.strip]->at(times.second);
        footing.blend(edge, times.mix);
        std::ranges::for_each(bothSides, [&](int side) { footing.legs[side].standing = edge.legs[side].standing; });
    }
    return footing;
}

Footing Course::footingOf(const Share& share, double time) const
{
    Footing footing = ownFootingOf(share, time);
    footing.move(placementOf(share));
    return footing;
}

Footing Course::footingAt(double time) const
{
    Footing footing;
    for (double total = 0; const Share& share : m_timing.sharesAt(time, time)) {
        const bool first = total == 0;
        total += share.weight;
        first ? void(footing = footingOf(share, time)) : footing.blend(footingOf(share, time), share.weight / total);
    }
    footing.move(smoothingAt(time));
    return footing;
}

double Course::joinedHeading(const Share& before, const Share& after, std::span<const double> times) const
{
    const double middle = times[times.size() / 2];
    Vec3 sum = Vec3::Zero();
    for (const double time : times) {
        const double degrees = yawBetween(ownFootingOf(after, time).hub.turn, ownFootingOf(before, time).hub.turn);
        sum += turnAbout(Vec3::UnitY(), degrees) * Vec3::UnitZ();
    }
    // Clips that were made for one game face one way, however each holds its hips. Where the hips roughly agree with
    // that, it is kept, with any turn that the clips have made, or a walk would veer after an idle.
    constexpr double leastTurn = 15;
    double made = 0;
    bool stands = false;
    for (const auto& [share, sign] : {std::pair(before, 1), {after, -1}}) {
        const Gait& gait = gaitOf(share.strip);
        const double frame = m_timing.timesOf(share, middle, middle).first;
        // Only a turn that the clip ends with counts, and not a twist of the hips on the way.
        const double turned = yawBetween(gait.opening().hub.turn, gait.at(frame).hub.turn);
        const bool lasts = std::abs(yawBetween(gait.opening().hub.turn, gait.closing().hub.turn)) > leastTurn;
        made += lasts ? sign * turned : 0;
        const Vec3 travel = gait.at(frame + m_fps / 4).hub.place - gait.at(frame - m_fps / 4).hub.place;
        stands = stands || onFloor(travel).norm() < 0.1 * gait.size();
    }
    const bool authored = gaitOf(before.strip).startsAtHome() && gaitOf(after.strip).startsAtHome();
    const double leeway = stands ? (authored ? 100 : 20) : (authored ? 15 : 5);
    return std::abs(std::remainder(headingOf(sum) - made, 360)) < leeway ? made : headingOf(sum);
}

Rigid Course::joined(const Share& before, const Share& after, const FrameRange& range) const
{
    constexpr int steps = 8;
    std::vector<double> times;
    for (int step = 1; step < steps; ++step) {
        times.push_back(std::lerp(range.start, range.end, double(step) / steps));
    }
    const Join& join = m_timing.strips()[after.strip].join;
    Rigid placement;
    if (join.heading && m_hasHeading) {
        placement.turn = placementOf(before).turn * turnAbout(Vec3::UnitY(), joinedHeading(before, after, times));
    }
    // The feet that stand in both strips are brought together or, failing any, the hubs.
    constexpr double hubWeight = 1e-3;
    Vec3 shift = Vec3::Zero();
    double total = 0;
    for (const double time : times) {
        const Footing first = footingOf(before, time);
        const Footing second = ownFootingOf(after, time);
        shift += hubWeight * onFloor(first.hub.place - placement * second.hub.place);
        total += hubWeight;
        for (const int side : bothSides) {
            const double weight = first.legs[side].standing * second.legs[side].standing;
            shift += weight * (first.legs[side].foot.place - placement * second.legs[side].foot.place);
            total += weight;
        }
    }
    if (join.place) {
        // A small difference in height is one of pose. A large one is a stair that was climbed.
        const double level = placementOf(before).place.y();
        const bool climbs = total > 0.5 && std::abs(shift.y() / total - level) > 0.15 * gaitOf(after.strip).size();
        placement.place = shift / total;
        placement.place.y() = climbs ? placement.place.y() : level;
    } else {
        const Vec3 hub = onFloor(ownFootingOf(after, times[times.size() / 2]).hub.place);
        placement.place = hub - placement * hub;
    }
    return placement;
}

void Course::smoothTravel(const Share& before, const Share& after, const FrameRange& range)
{
    // The velocity of a cross-fade has a term in the distance between the two, which sways a character backward as it
    // sets off. That term is taken out, and what it came to is given back evenly.
    const int first = static_cast<int>(std::floor((range.start - m_smoothing.start) / SampledSignal::step));
    const int last = std::min<int>(std::ceil((range.end - m_smoothing.start) / SampledSignal::step),
                                   std::ssize(m_smoothing.samples) - 1);
    const auto weightAt = [&](int sample) { return easedStep(range.start, range.end, m_smoothing.frame(sample)); };
    std::vector<Vec3> swayed{Vec3::Zero()};
    for (int sample = first; sample < last; ++sample) {
        const double time = m_smoothing.frame(sample) + SampledSignal::step / 2;
        const Vec3 apart = onFloor(footingOf(after, time).hub.place - footingOf(before, time).hub.place);
        swayed.emplace_back(swayed.back() + (weightAt(sample + 1) - weightAt(sample)) * apart);
    }
    for (int sample = first; sample <= last; ++sample) {
        m_smoothing.samples[sample] += vectorValue(weightAt(sample) * swayed.back() - swayed[sample - first]);
    }
}

} // namespace keyarc

#include "core/sequence/Course.h"

#include "core/eval/rig/RestView.h"
#include "core/eval/routes/PathShape.h"
#include "core/humanoid/Signals.h"

namespace keyarc {

Course::Course(const TrackTiming& timing, const Repertoire& repertoire)
    : m_timing(timing)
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
        if (index > 0) {
            const Strip& first = timing.strips()[index - 1];
            range = joinRange(first, strip);
            const int lap = static_cast<int>(std::clamp(((range.start + range.end) / 2 - first.start) / first.lap(),
                                                        0.0, timing.lapsOf(index - 1) - 1.0));
            laps[0] =
                continues(first, strip) ? placementOf({index - 1, lap}) : joined({index - 1, lap}, {index}, range);
        }
        const Vec3 centre = footingOf({index}, (range.start + range.end) / 2).hub.place;
        laps[0] = Rigid{.place = strip.offset} * yawAbout(centre, strip.turn) * laps[0];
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
        const double turned = yawBetween(gait.at(gait.start()).hub.turn, gait.at(frame).hub.turn);
        made += std::abs(turned) > leastTurn ? sign * turned : 0;
        const Vec3 travel = gait.at(frame + m_fps / 4).hub.place - gait.at(frame - m_fps / 4).hub.place;
        stands = stands || onFloor(travel).norm() < 0.1 * gait.size();
    }
    return std::abs(std::remainder(headingOf(sum) - made, 360)) < (stands ? 30 : 5) ? made : headingOf(sum);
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

Vec4 SampledSignal::at(double frame) const
{
    if (samples.empty()) {
        return Vec4::Zero();
    }
    const auto last = std::ssize(samples) - 1;
    const double along = std::clamp((frame - start) / step, 0.0, static_cast<double>(last));
    const auto first = static_cast<std::ptrdiff_t>(along);
    const double t = along - static_cast<double>(first);
    const Vec4& from = samples[first];
    const Vec4& to = samples[std::min(first + 1, last)];
    const Vec4 leaving = first > 0 ? Vec4((to - samples[first - 1]) / 2) : Vec4(to - from);
    const Vec4 arriving = first + 2 <= last ? Vec4((samples[first + 2] - from) / 2) : Vec4(to - from);
    return from + t * t * (3 - 2 * t) * (to - from) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

SampledSignal signalOver(const TrackTiming& timing)
{
    const double start = timing.strips().front().start;
    const double steps = std::ceil((timing.strips().back().end() - start) / SampledSignal::step);
    return {start, std::vector<Vec4>(static_cast<std::size_t>(steps) + 1, Vec4::Zero())};
}

PathBend::PathBend(const Course& course, const Document& document, NodeId path)
    : m_own(signalOver(course.timing()))
    , m_laid(m_own)
{
    const int count = static_cast<int>(m_own.samples.size());
    for (int sample = 0; sample < count; ++sample) {
        m_own.samples[sample] = vectorValue(onFloor(course.footingAt(m_own.frame(sample)).hub.place));
    }
    m_own.samples = blurred(m_own.samples, 0.4 * document.fps / SampledSignal::step);
    std::vector<Vec3> moves(count, Vec3::Zero());
    for (int sample = 1; sample < count; ++sample) {
        moves[sample] = (m_own.samples[sample] - m_own.samples[sample - 1]).head<3>();
    }
    // While the character stands, it keeps the direction in which it last went, or will first go.
    const double brisk = 0.4 * std::ranges::max(moves, {}, [](const Vec3& move) { return move.norm(); }).norm();
    const auto goes = [&](const Vec3& move) { return move.norm() > brisk; };
    const auto setsOff = std::ranges::find_if(moves, goes);
    Vec3 direction = setsOff == moves.end() ? Vec3::UnitZ() : setsOff->normalized();

    const Affine world = restWorld(document, path);
    const Route route = pathRoute(document.node(path).values, world.linear());
    const auto pointAt = [&](double distance) {
        const double beyond = route.isClosed() ? 0 : distance - route.confined(distance);
        return Vec3(world.translation() + route.pointAt(distance) + beyond * route.tangentAt(distance));
    };
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const double stride = course.gaitOf(0).size() / 2;
    double distance = 0;
    double degrees = 0;
    for (int sample = 0; sample < count; ++sample) {
        direction = goes(moves[sample]) ? moves[sample].normalized() : direction;
        distance += moves[sample].dot(direction);
        const double wanted = headingOf(pointAt(distance + stride) - pointAt(distance - stride)) - headingOf(direction);
        degrees += flat ? 0 : std::remainder(wanted - degrees, 360);
        m_laid.samples[sample] << pointAt(distance), degrees;
    }
    for (int sample = 0; const Vec4& smooth : blurred(m_laid.samples, 0.1 * document.fps / SampledSignal::step)) {
        m_laid.samples[sample++].w() = smooth.w();
    }
}

Rigid PathBend::at(double frame) const
{
    if (m_own.samples.empty()) {
        return {};
    }
    const Vec4 laid = m_laid.at(frame);
    const Quat turn = turnAbout(Vec3::UnitY(), laid.w());
    return {turn, laid.head<3>() - turn * Vec3(m_own.at(frame).head<3>())};
}

} // namespace keyarc

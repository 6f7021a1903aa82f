#include "core/sequence/TrackTiming.h"

#include "core/humanoid/Signals.h"

namespace keyarc {
namespace {

bool touch(const Strip& first, const Strip& second)
{
    return std::abs(first.end() - second.start) <= frameTolerance;
}

} // namespace

bool continues(const Strip& first, const Strip& second)
{
    return touch(first, second) && first.clip == second.clip && first.mirrored == second.mirrored
        && first.reversed == second.reversed && first.speed == second.speed && second.offset.isZero(0)
        && second.turn == 0
        && std::abs(playedFrame(first, first.end()) - sourceFrame(second, second.start)) <= frameTolerance;
}

FrameRange joinRange(const Strip& first, const Strip& second)
{
    const double end = touch(first, second) ? second.start : first.end();
    return {std::min(end, second.start), std::max(end, second.start)};
}

double sourceFrame(const Strip& strip, double frame)
{
    const double played = (frame - strip.start) * strip.speed;
    return strip.reversed ? strip.to - played : strip.from + played;
}

double playedFrame(const Strip& strip, double frame)
{
    const double laps = std::clamp(std::floor((frame - strip.start) / strip.lap()), 0.0,
                                   std::max(std::ceil(strip.repeats - 1e-9) - 1, 0.0));
    return sourceFrame(strip, std::clamp(frame, strip.start, strip.end()) - laps * strip.lap());
}

Strip writtenOut(Strip strip, double period)
{
    if (strip.repeats <= 1
        || (period > 0 && std::abs(std::remainder(strip.to - strip.from, period)) <= frameTolerance)) {
        (strip.reversed ? strip.from : strip.to) = sourceFrame(strip, strip.end());
        strip.repeats = 1;
    }
    return strip;
}

TrackTiming::TrackTiming(const Repertoire& repertoire, const StripTrack& track, bool holds)
    : m_holds(holds)
    , m_settling(0.25 * repertoire.document().fps)
{
    std::ranges::transform(track.strips, std::back_inserter(m_strips),
                           [&](const Strip& strip) { return writtenOut(strip, repertoire.sourceOf(strip).period()); });
}

int TrackTiming::lapsOf(int strip) const
{
    return std::max(static_cast<int>(std::ceil(m_strips[strip].repeats - 1e-9)), 1);
}

FrameRange TrackTiming::rangeOf(int strip, int lap) const
{
    const Strip& own = m_strips[strip];
    return {own.start + lap * own.lap(), std::min(own.start + (lap + 1) * own.lap(), own.end())};
}

bool TrackTiming::isJoined(int strip) const
{
    return strip > 0 && strip < std::ssize(m_strips)
        && (m_holds || m_strips[strip].start <= m_strips[strip - 1].end() + frameTolerance);
}

int TrackTiming::stripAt(double time) const
{
    return std::max<int>(std::ranges::upper_bound(m_strips, time, {}, &Strip::start) - m_strips.begin() - 1, 0);
}

void TrackTiming::addShares(QVarLengthArray<Share, 6>& shares, int strip, double weight, double time,
                            double frame) const
{
    const Strip& own = m_strips[strip];
    const double laps = ((own.join.velocity ? time : frame) - own.start) / own.lap();
    const int lap = static_cast<int>(std::clamp(laps, 0.0, lapsOf(strip) - 1.0));
    shares.push_back({strip, lap, weight});
    const bool follows =
        lap > 0 || (strip > 0 && touch(m_strips[strip - 1], own) && !continues(m_strips[strip - 1], own));
    const FrameRange range = rangeOf(strip, lap);
    const double left = weight * easedStep(std::min(range.start + m_settling, range.end), range.start, time);
    if (follows && own.join.velocity && left > 0) {
        shares.push_back(lap > 0 ? Share{strip, lap - 1, left} : Share{strip - 1, lapsOf(strip - 1) - 1, left});
        shares.push_back({strip, lap, -left, true});
    }
}

QVarLengthArray<Share, 6> TrackTiming::sharesAt(double time, double frame) const
{
    int strip = stripAt(time);
    // A shutter sample stays on the exposed frame's side of a cut.
    if (const int exposed = stripAt(frame); !m_strips[std::max(strip, exposed)].join.velocity) {
        strip = exposed;
    }
    if (isJoined(strip + 1) && time > m_strips[strip].end() && m_strips[strip + 1].join.velocity) {
        ++strip;
    }
    double weight = 1;
    if (isJoined(strip)) {
        const Strip& own = m_strips[strip];
        if (const FrameRange range = joinRange(m_strips[strip - 1], own); range.start < range.end) {
            weight = own.join.velocity ? easedStep(range.start, range.end, time)
                                       : std::clamp((time - range.start) / (range.end - range.start), 0.0, 1.0);
        }
    }
    QVarLengthArray<Share, 6> shares;
    if (weight < 1) {
        addShares(shares, strip - 1, 1 - weight, time, frame);
    }
    if (weight > 0) {
        addShares(shares, strip, weight, time, frame);
    }
    return shares;
}

SourceTimes TrackTiming::timesOf(const Share& share, double time, double frame) const
{
    const Strip& own = m_strips[share.strip];
    const FrameRange range = rangeOf(share.strip, share.lap);
    const auto ownFrame = [&](double at) {
        return sourceFrame(own, std::clamp(at, range.start, range.end) - share.lap * own.lap());
    };
    const double edge = share.coasting ? range.start : std::clamp(time, range.start, range.end);
    const int neighbour = time < range.start ? share.strip : share.strip + 1;
    const bool coasts = share.coasting
        || (time > range.end && share.lap + 1 < lapsOf(share.strip)
                ? own.join.velocity
                : isJoined(neighbour) && m_strips[neighbour].join.velocity);
    if (time == edge || !coasts) {
        return {ownFrame(time), ownFrame(time), 0, ownFrame(frame)};
    }
    // The velocity at the edge is measured over a moment inside it, and then decays.
    const double inward = std::min(0.25, range.end - range.start) * (edge == range.start ? 1 : -1);
    const double decay = 0.4 * m_settling;
    const double coasted = std::copysign(decay * -std::expm1(-std::abs(time - edge) / decay), time - edge);
    return {ownFrame(edge + inward), ownFrame(edge), 1 - coasted / inward, ownFrame(edge)};
}

double TrackTiming::presenceAt(double time) const
{
    if (m_holds) {
        return 1;
    }
    const int strip = stripAt(time);
    const Strip& own = m_strips[strip];
    const auto faded = [&](double inside, double frames) {
        frames = std::min(frames, (own.end() - own.start) / 2);
        return frames > 0 ? easedStep(0, frames, inside) : double(inside >= 0);
    };
    return (isJoined(strip) ? 1 : faded(time - own.start, own.fadeIn))
        * (isJoined(strip + 1) ? 1 : faded(own.end() - time, own.fadeOut));
}

std::vector<double> TrackTiming::breaks() const
{
    std::vector<double> frames;
    for (int strip = 0; strip < std::ssize(m_strips); ++strip) {
        for (int lap = 0; lap < lapsOf(strip); ++lap) {
            frames.insert(frames.end(), {rangeOf(strip, lap).start, rangeOf(strip, lap).end});
        }
    }
    return frames;
}

} // namespace keyarc

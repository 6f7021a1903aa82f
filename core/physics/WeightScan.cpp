#include "core/physics/WeightScan.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"

namespace keyarc {

QString describe(const Document& document, const WeightMark& mark)
{
    const QString frames = mark.frames.end > mark.frames.start
        ? QString("from frame %1 to %2").arg(formatNumber(mark.frames.start), formatNumber(mark.frames.end))
        : "at frame " + formatNumber(mark.frames.start);
    return QString(mark.kind == WeightMark::Hangs ? "“%1” hangs in the air %2"
                                                  : "“%1” accelerates with nothing to push on %2")
        .arg(document.node(mark.node).name, frames);
}

WeightScan::WeightScan(std::shared_ptr<const Scales> scales, const Document& document, int clip)
    : m_scales(std::move(scales))
    , m_evaluator(m_scales->excerptOf(document, clip), 0, Secondary::Flights)
{
    const Clip& own = m_evaluator.clip();
    const double beyond = std::min(std::ceil(own.period()), std::ceil(3 * document.fps));
    m_first = std::ceil(own.start) - beyond;
    m_count = static_cast<int>(std::min<double>(own.end + beyond - m_first + 1, limits::capturedFrames));
}

void WeightScan::advance()
{
    const Pose pose = m_evaluator.evaluate(m_first + double(m_samples.size()));
    const Balance balance = m_scales->balanceOf(pose);
    const Clip& clip = m_evaluator.clip();
    const auto holds = [&](const Flight& flight) {
        const double time = pose.keyTime(clip, flight.node).time;
        const double frame = time - clip.roundsTo({flight.start, flight.end}, time) * clip.period();
        return flight.strength >= 1 && clip.plays(flight) && frame >= flight.start && frame <= flight.end
            && pose.document->isWithin(m_scales->top(), flight.node);
    };
    m_samples.push_back({balance.centre, !balance.support.empty(), std::ranges::any_of(clip.flights, holds)});
}

std::optional<WeightMark::Kind> WeightScan::faultAt(int index) const
{
    // Acceleration is measured over a twelfth of a second each way, which hides the noise of a capture.
    const Document& document = m_evaluator.document();
    const int usual = std::max(static_cast<int>(std::lround(document.fps / 12)), 1);
    const Sample& sample = m_samples[index];
    int reach = 0;
    while (reach < usual && index - reach > 0 && index + reach + 1 < m_count
           && (sample.touches || !(m_samples[index - reach].touches || m_samples[index + reach].touches))) {
        ++reach;
    }
    // A step of a jump that starts on the ground may hold some of the push, so the air's edges are not judged.
    reach -=
        !sample.touches && reach > 0 && (m_samples[index - reach].touches || m_samples[index + reach].touches) ? 1 : 0;
    const double gravity = gravityOf(document.scene);
    if (sample.flies || 2 * reach < usual || gravity <= 0) {
        return {};
    }
    const Vec3 acceleration = (m_samples[index - reach].centre - 2 * sample.centre + m_samples[index + reach].centre)
        * std::pow(document.fps / reach, 2);
    const Vec3 push = acceleration / gravity + Vec3::UnitY(); // In body weights.
    const double sideways = std::hypot(push.x(), push.z());
    constexpr double slack = 0.4;
    constexpr double grip = 1.2;
    if (sample.touches ? push.y() > -slack && sideways < grip * std::max(push.y(), 0.0) + slack : push.norm() < slack) {
        return {};
    }
    return !sample.touches && push.y() > sideways ? WeightMark::Hangs : WeightMark::Unpushed;
}

std::vector<WeightMark> WeightScan::marks() const
{
    std::vector<WeightMark> marks;
    for (int index = 0; index < m_count; ++index) {
        const double frame = m_first + index;
        const auto fault =
            frame >= m_evaluator.clip().start && frame <= m_evaluator.clip().end ? faultAt(index) : std::nullopt;
        if (fault && !marks.empty() && marks.back().kind == *fault && marks.back().frames.end == frame - 1) {
            marks.back().frames.end = frame;
        } else if (fault) {
            marks.push_back({*fault, m_scales->top(), {frame, frame}});
        }
    }
    return marks;
}

std::vector<FrameRange> WeightScan::airborne() const
{
    const Clip& clip = m_evaluator.clip();
    const double shortest = std::max(0.12 * m_evaluator.document().fps, 2.0);
    std::vector<FrameRange> ranges;
    double left = HUGE_VAL;
    for (int index = 0; index < m_count; ++index) {
        if (const double frame = m_first + index; m_samples[index].touches) {
            if (frame - left >= shortest && left >= clip.start && left < clip.end) {
                ranges.push_back({left, frame});
            }
            left = frame;
        }
    }
    return ranges;
}

bool WeightScan::everTouches() const
{
    return std::ranges::any_of(m_samples, &Sample::touches);
}

} // namespace keyarc

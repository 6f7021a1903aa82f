#include "core/sequence/StepMatch.h"

#include "core/sequence/TrackTiming.h"

namespace keyarc {
namespace {

// The mismatch that is worth a second's shift in time, and the loss of a whole strip.
constexpr double costOfASecond = 0.02;
constexpr double costOfAStrip = 0.2;

bool isCycle(const Repertoire& repertoire, const Strip& strip)
{
    return repertoire.sourceOf(strip).startsAnywhere();
}

Strip withEndMoved(Strip strip, double frames)
{
    if (strip.repeats != 1) {
        strip.repeats += frames / strip.lap();
    } else if (strip.reversed) {
        strip.from -= frames * strip.speed;
    } else {
        strip.to += frames * strip.speed;
    }
    return strip;
}

Strip withOpeningSkipped(Strip strip, double frames, bool keepsLength)
{
    const double skipped = frames * strip.speed * (strip.reversed ? -1 : 1);
    (strip.reversed ? strip.to : strip.from) += skipped;
    (strip.reversed ? strip.from : strip.to) += keepsLength ? skipped : 0;
    return strip;
}

} // namespace

double mismatchOf(const Repertoire& repertoire, const Strip& first, const Strip& second)
{
    if (repertoire.cast().hub < 0) {
        return 0;
    }
    constexpr int samples = 5;
    const Gait& leaving = repertoire.gaitOf(first);
    const Gait& arriving = repertoire.gaitOf(second);
    double sum = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const double frame = std::lerp(second.start, first.end(), (sample + 0.5) / samples);
        sum += leaving.mismatch(playedFrame(first, frame), arriving, playedFrame(second, frame));
    }
    return std::sqrt(sum / samples);
}

void matchStep(const Repertoire& repertoire, Strip& first, Strip& second, double blend, double free)
{
    const double fps = repertoire.document().fps;
    const auto thirdOf = [](const Strip& strip) { return std::floor((strip.end() - strip.start) / 3); };
    const double room = std::max(std::floor(first.end() - free), 0.0);
    blend = std::min({blend, thirdOf(first), thirdOf(second), room});
    // Together the two reaches cover a slow stride. The search takes at most some fifty steps along each.
    const double reach = second.join.inStep ? std::floor(0.7 * fps) : 0;
    const double step = std::ceil(fps / 60);
    const bool turns = isCycle(repertoire, second);
    const double skippable = turns ? std::min(2 * reach, repertoire.sourceOf(second).period() / second.speed)
                                   : std::min(reach, second.repeats == 1 ? thirdOf(second) : 0);
    // A cycle is never cut short, or a walk of one stride would be little but its two blends.
    const bool goesOn = isCycle(repertoire, first);
    const double extensible = goesOn && reach > 0
        ? std::min(blend + std::floor(0.4 * fps), repertoire.sourceOf(first).period() / first.speed)
        : 0;
    const Strip leaving = first;
    const Strip arriving = second;
    double least = HUGE_VAL;
    for (int cut = -static_cast<int>(extensible / step);
         cut * step <= std::min({goesOn ? 0 : reach, thirdOf(leaving), room - blend}); ++cut) {
        const Strip ending = withEndMoved(leaving, -cut * step);
        for (int skip = 0; skip * step <= skippable; ++skip) {
            Strip opening = withOpeningSkipped(arriving, skip * step, turns);
            opening.start = ending.end() - blend;
            const auto lossOf = [&](const Strip& strip, double frames) {
                return costOfASecond * frames / fps
                    + (isCycle(repertoire, strip) ? 0 : costOfAStrip * frames / (strip.end() - strip.start));
            };
            const double lost =
                lossOf(leaving, std::abs(cut) * step) + lossOf(arriving, skip * step * (turns ? 0.1 : 1));
            if (const double cost = mismatchOf(repertoire, ending, opening) + lost; cost < least) {
                least = cost;
                first = ending;
                second = opening;
            }
        }
    }
}

double nearestStartInStep(const Repertoire& repertoire, const Strip& first, const Strip& second)
{
    const double fps = repertoire.document().fps;
    const int reach = second.start < first.end() ? static_cast<int>(std::min(0.65 * fps, 200.0)) : 0;
    double best = second.start;
    double least = HUGE_VAL;
    for (int shift = -reach; shift <= reach; ++shift) {
        Strip moved = second;
        moved.start += shift;
        const double cost = mismatchOf(repertoire, first, moved) + 5 * costOfASecond * std::abs(shift) / fps;
        if (cost < least && moved.start > first.start && moved.start < first.end() && moved.end() > first.end()) {
            least = cost;
            best = moved.start;
        }
    }
    return best;
}

} // namespace keyarc

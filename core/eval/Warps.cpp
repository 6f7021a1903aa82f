#include "core/eval/Warps.h"

#include "core/curve/Fitting.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/routes/Trajectory.h"

namespace keyarc {
namespace {

/// They ascend, and none is repeated.
std::vector<double> framesKeyedIn(const Clip& clip, std::span<const ChannelId> channels)
{
    std::set<double> all;
    std::vector<double> last; // Most channels have the same frames as the one before.
    for (const ChannelId& id : channels) {
        if (std::vector<double> own = playedCurve(clip, id).keys.frames(); own != last) {
            all.insert(own.begin(), own.end());
            last = std::move(own);
        }
    }
    return {all.begin(), all.end()};
}

/// Where the clip's keys are shown: each on the first frame that plays it. Null without a time warp.
std::shared_ptr<const Warp> timeWarpOf(const Document& document, const Clip& clip)
{
    if (!clip.channel({timeWarpAddress})) {
        return {};
    }
    const Stack curve(document, clip, timeWarpAddress);
    Warp warp{.ownAt = [curve](double frame) { return curve.at(frame).x(); }};
    const std::vector<double> keyed = framesKeyedIn(clip, channelsOf(clip, {}));
    const double step = std::max((clip.end - clip.start) / 10'000, 1.0);
    warp.own.push_back(warp.ownAt(clip.start));
    warp.shown.push_back(clip.start);
    for (int index = 1; clip.start + (index - 1) * step < clip.end; ++index) {
        const double frame = clip.start + index * step;
        const double reached = warp.ownAt(frame);
        // New keys snap to the frames in this table, so it has the whole ones and those that are keyed already.
        std::vector<double> passed(std::ranges::upper_bound(keyed, std::min(warp.own.back(), reached)),
                                   std::ranges::upper_bound(keyed, reached));
        passed.push_back(std::floor(reached + frameTolerance));
        for (const double own : settledFrames(passed)) {
            Vec2 range(frame - step, frame);
            for (int halving = 0; halving < 30 && own > warp.own.back() + frameTolerance; ++halving) {
                range[warp.ownAt(range.mean()) >= own ? 1 : 0] = range.mean();
            }
            if (own > warp.own.back() + frameTolerance) {
                const double whole = std::round(range.y());
                warp.own.push_back(own);
                warp.shown.push_back(
                    std::max(std::abs(range.y() - whole) < 1e-6 ? whole : range.y(), warp.shown.back() + 1e-4));
            }
        }
    }
    return std::make_shared<Warp>(std::move(warp));
}

std::shared_ptr<const Warp> routeWarpOf(const Document& document, const Clip& clip, NodeId node)
{
    std::vector<ChannelId> positions = channelsOf(clip, {&node, 1});
    std::erase_if(positions, [](const ChannelId& id) { return id.address.property != Property::Position; });
    if (positions.empty()) {
        return {};
    }
    const auto route = Trajectory(document, clip, node).route();
    const Stack progress(document, clip, {node, Property::Progress});
    if (progress.tracks().empty()) {
        return {};
    }
    Warp warp{framesKeyedIn(clip, positions), {}, [route, progress](double frame) {
                  return route->parameterOf(progress.at(frame).x());
              }};
    const Curve& timing = progress.tracks().front().curve;
    for (const double own : warp.own) {
        constexpr double least = 0.01; // The least gap, in frames, for keys that play together or never.
        const double after = warp.shown.empty() ? -HUGE_VAL : warp.shown.back();
        const double wanted = route->progressOf(own);
        const double never = wanted < timing.keys.value(0).x() ? timing.keys.firstFrame() : timing.keys.lastFrame();
        const double frame =
            frameOfValue(timing, wanted, std::max(after + least, timing.keys.firstFrame())).value_or(never);
        warp.shown.push_back(
            std::max(std::abs(frame - std::round(frame)) < 1e-6 ? std::round(frame) : frame, after + least));
    }
    return std::make_shared<Warp>(std::move(warp));
}

/// A node that is retimed along its route may be under the clip's time warp too.
std::shared_ptr<const Warp> underTimeWarp(const Warp& own, const std::shared_ptr<const Warp>& clips)
{
    Warp both{own.own, own.shown, [inner = own.ownAt, clips](double frame) { return inner(clips->ownAt(frame)); }};
    std::ranges::for_each(both.shown, [&](double& frame) { frame = clips->shownAt(frame); });
    return std::make_shared<Warp>(std::move(both));
}

} // namespace

void linkWarps(Document& document)
{
    for (Shared<Clip>& clip : document.clips) {
        Warps warps{.ofClip = timeWarpOf(document, *clip)};
        for (const ChannelId& id : clip->channels | std::views::keys) {
            const NodeId node = id.address.owner;
            if (id.address.property != Property::Progress
                || linkOf(document, *clip, node, Property::RoutePath) != noNode) {
                continue;
            }
            if (const auto warp = routeWarpOf(document, *clip, node)) {
                warps.byNode[node] = clip->isWarped({node}) ? underTimeWarp(*warp, warps.ofClip) : warp;
            }
        }
        if (!warps.byNode.empty() || !clip->warps.byNode.empty() || warps.ofClip != clip->warps.ofClip) {
            clip.edit().warps = warps;
        }
    }
}

std::optional<double> frameOfValue(const Curve& curve, double value, double near)
{
    std::optional<double> best;
    const auto offer = [&](double frame) {
        best = best && std::abs(*best - near) <= std::abs(frame - near) ? *best : frame;
    };
    const auto missAt = [&](int index) {
        const double miss = curve.keys.value(index).x() - value;
        return std::abs(miss) > samePlace ? miss : 0;
    };
    for (int index = 0; index < curve.keys.size(); ++index) {
        if (missAt(index) == 0) {
            offer(curve.keys.frame(index));
        } else if (index > 0 && missAt(index - 1) * missAt(index) < 0) {
            const Segment segment = segmentAt(curve, index - 1);
            double low = segment.start;
            double high = segment.end;
            for (int step = 0; step < 48; ++step) {
                const double middle = (low + high) / 2;
                ((segment.at(middle).x() - value) * missAt(index) < 0 ? low : high) = middle;
            }
            offer(high);
        }
    }
    return best;
}

} // namespace keyarc

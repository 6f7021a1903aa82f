#include "core/view/ghosts/GhostTimes.h"

#include "core/eval/Looping.h"
#include "core/eval/Shutter.h"

namespace keyarc {
namespace {

/// The played range as a loop. A cycle's last frame is its first again.
struct Loop {
    double start = 0;
    double period = 0; ///< Zero where time does not loop.

    [[nodiscard]] double lapsAt(double frame) const
    {
        return period > 0 ? period * std::floor((frame - start) / period) : 0;
    }
};

Loop loopOf(const Clip& clip)
{
    const FrameRange range = clip.playedRange();
    return {range.start, range.end - range.start + (clip.cycle && !clip.preview ? 0 : 1)};
}

/// The frames of at least the `count` nearest keys on each side of `frame`, repeated round the loop.
std::set<double> keysAround(const Clip& clip, std::span<const NodeId> nodes, double frame, int count, const Loop& loop)
{
    const auto isOwn = [&](const auto& entry) {
        return infoOf(entry.first.address.property).owner == Owner::Node
            && std::ranges::binary_search(nodes, entry.first.address.owner);
    };
    const bool anyOwn = std::ranges::any_of(clip.channels, isOwn);
    std::set<double> frames;
    for (const auto& entry : clip.channels) {
        const Address& address = entry.first.address;
        const KeyList keys = anyOwn && !isOwn(entry) ? KeyList() : playedCurve(clip, entry.first, entry.second).keys;
        for (const double around : {frame - loop.lapsAt(frame), loop.start, loop.start + loop.period}) {
            const int next = keys.empty() ? 0 : keys.countUpTo(clip.keyFrame(address, around));
            for (int index = std::max(next - count - 1, 0); index < std::min(next + count + 1, keys.size()); ++index) {
                frames.insert(clip.shownFrame(address, keys.frame(index)));
            }
        }
    }
    if (loop.period == 0) {
        return frames;
    }
    std::set<double> repeated;
    for (const double key : frames) {
        for (int lap = -count; lap <= count && loop.lapsAt(key) == 0; ++lap) {
            repeated.insert(key + loop.lapsAt(frame) + lap * loop.period);
        }
    }
    return repeated;
}

/// The first key on one side of `frame`.
std::optional<double> nextKey(const std::set<double>& keys, double frame, int side)
{
    const auto beyond = keys.upper_bound(frame + side * frameTolerance);
    if (side > 0) {
        return beyond == keys.end() ? std::nullopt : std::optional(*beyond);
    }
    return beyond == keys.begin() ? std::nullopt : std::optional(*std::prev(beyond));
}

void addCustom(std::vector<GhostTime>& times, const std::set<double>& custom, double now)
{
    for (const int side : {-1, 1}) {
        auto place =
            static_cast<int>(std::ranges::count_if(times, [&](const GhostTime& at) { return at.place * side > 0; }));
        for (auto frame = nextKey(custom, now, side); frame; frame = nextKey(custom, *frame, side)) {
            if (const auto known = std::ranges::find(times, *frame, &GhostTime::frame); known != times.end()) {
                known->strength = 1;
            } else {
                times.push_back({*frame, side * ++place});
            }
        }
    }
}

} // namespace

std::vector<GhostTime> ghostTimes(const Clip& clip, const Pose& now, std::span<const NodeId> keyed)
{
    const PropertyValues& scene = now.scene;
    const auto by = scene.choice<GhostTimes>(Property::GhostTimes);
    const Loop loop = scene.flag(Property::GhostWrap) && by != GhostTimes::Shutter ? loopOf(clip) : Loop();
    const FrameRange shutter = shutterOf(scene, now.frame);
    const int before = by == GhostTimes::Custom ? 0 : scene.choice<int>(Property::GhostsBefore);
    const int after = by == GhostTimes::Custom ? 0 : scene.choice<int>(Property::GhostsAfter);
    const std::set<double> keys = by == GhostTimes::Keys
        ? keysAround(clip, keyed, now.frame, std::max(before, after),
                     loop.period > 0 ? loop : Loop{clip.start, clip.period()})
        : std::set<double>();

    std::vector<GhostTime> times;
    for (const int side : {-1, 1}) {
        const int count = side < 0 ? before : after;
        std::optional<double> frame = now.frame;
        for (int place = 1; place <= count && frame; ++place) {
            if (by == GhostTimes::Shutter) {
                const double middle = std::clamp(now.frame, shutter.start, shutter.end);
                frame = std::lerp(middle, side < 0 ? shutter.start : shutter.end, double(place) / count);
            } else {
                frame = by == GhostTimes::Keys ? nextKey(keys, *frame, side)
                                               : *frame + side * scene.number(Property::GhostStep);
            }
            if (frame && *frame != now.frame) {
                times.push_back({*frame - loop.lapsAt(*frame), side * place, 1 - (place - 1.0) / (count + 0.5),
                                 by == GhostTimes::Shutter});
            }
        }
    }
    addCustom(times, clip.ghosts, now.frame);
    std::ranges::stable_sort(times, {}, [](const GhostTime& time) { return std::abs(time.place); });
    return times;
}

} // namespace keyarc

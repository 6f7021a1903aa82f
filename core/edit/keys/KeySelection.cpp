#include "core/edit/keys/KeySelection.h"

#include "core/eval/Looping.h"

#include <QSet>
#include <ranges>
#include <set>

namespace keyarc {
namespace {

void uniteWith(std::vector<double>& all, std::span<const double> more)
{
    if (!std::ranges::equal(all, more)) {
        std::vector<double> both;
        std::ranges::set_union(all, more, std::back_inserter(both));
        all = std::move(both);
    }
}

std::vector<double> shownFrames(const Clip& clip, const ChannelId& id, std::vector<double> frames)
{
    if (const auto warp = clip.shownWarpOf(id.address)) {
        std::ranges::for_each(frames, [&](double& frame) { frame = warp->shownAt(frame); });
    }
    return frames;
}

/// Those of `keyed` that are within tolerance of one of `wanted`. Both ascend.
QList<double> matching(std::span<const double> keyed, std::span<const double> wanted)
{
    QList<double> found;
    auto at = wanted.begin();
    for (const double frame : keyed) {
        at = std::find_if(at, wanted.end(), [frame](double other) { return other >= frame - frameTolerance; });
        if (at != wanted.end() && *at <= frame + frameTolerance) {
            found.push_back(frame);
        }
    }
    return found;
}

} // namespace

bool contains(const KeySelection& selection, const ChannelId& id, double frame)
{
    const auto found = selection.find(id);
    return found != selection.end() && std::ranges::binary_search(*found, frame);
}

KeySelection united(KeySelection selection, const KeySelection& more)
{
    for (const auto& [id, frames] : more.asKeyValueRange()) {
        QList<double> both;
        std::ranges::set_union(std::as_const(selection[id]), frames, std::back_inserter(both));
        selection[id] = both;
    }
    return selection;
}

KeySelection without(KeySelection selection, const KeySelection& less)
{
    for (const auto& [id, frames] : less.asKeyValueRange()) {
        QList<double> rest;
        std::ranges::set_difference(selection.take(id), frames, std::back_inserter(rest));
        if (!rest.isEmpty()) {
            selection[id] = rest;
        }
    }
    return selection;
}

qsizetype countOf(const KeySelection& selection)
{
    qsizetype count = 0;
    for (const QList<double>& frames : selection) {
        count += frames.size();
    }
    return count;
}

FrameRange rangeOf(const Clip& clip, const KeySelection& selection)
{
    FrameRange range{HUGE_VAL, -HUGE_VAL};
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        range = {std::min(range.start, clip.shownFrame(id.address, frames.front())),
                 std::max(range.end, clip.shownFrame(id.address, frames.back()))};
    }
    return range;
}

KeySelection existing(const Clip& clip, KeySelection selection)
{
    for (const ChannelId& id : selection.keys()) {
        const auto keyed = clip.channel(id) ? playedCurve(clip, id).keys.frames() : std::vector<double>();
        QList<double> frames = selection.value(id);
        if (!std::ranges::includes(keyed, std::as_const(frames))) {
            frames = matching(keyed, spanOf(frames));
        }
        if (frames.isEmpty()) {
            selection.remove(id);
            continue;
        }
        const bool opens = frames.constFirst() == keyed.front();
        if (clip.period() > 0 && opens != (frames.constLast() == keyed.back())) {
            opens ? frames.append(keyed.back()) : frames.prepend(keyed.front());
        }
        selection[id] = frames;
    }
    return selection;
}

KeySelection keysBetween(const Clip& clip, std::span<const ChannelId> channels, double first, double last)
{
    KeySelection keys;
    for (const ChannelId& id : channels) {
        const std::vector<double> frames = playedCurve(clip, id).keys.frames();
        const auto shown = [&](double frame) { return clip.shownFrame(id.address, frame); };
        const auto from = std::ranges::lower_bound(frames, first - frameTolerance, {}, shown);
        if (const auto to = std::ranges::upper_bound(frames, last + frameTolerance, {}, shown); from < to) {
            keys[id] = {from, to};
        }
    }
    return keys;
}

KeySelection columnsOf(const Clip& clip, std::span<const ChannelId> channels, const KeySelection& selection)
{
    std::vector<double> columns;
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        uniteWith(columns, shownFrames(clip, id, {frames.begin(), frames.end()}));
    }
    KeySelection keys;
    for (const ChannelId& id : channels) {
        if (QList<double> frames = matching(shownFrames(clip, id, playedCurve(clip, id).keys.frames()), columns);
            !frames.isEmpty()) {
            std::ranges::for_each(frames, [&](double& frame) { frame = clip.keyFrame(id.address, frame); });
            keys[id] = frames;
        }
    }
    return keys;
}

std::vector<std::pair<int, int>> runsOf(const KeyList& keys, const QList<double>& frames)
{
    std::vector<std::pair<int, int>> runs;
    for (const double frame : frames) {
        const int index = keys.countUpTo(frame + frameTolerance) - 1;
        if (runs.empty() || runs.back().second != index - 1) {
            runs.emplace_back(index, index);
        }
        runs.back().second = index;
    }
    return runs;
}

std::vector<double> keyFrames(const Clip& clip, std::span<const ChannelId> channels)
{
    std::vector<double> all;
    for (const ChannelId& id : channels) {
        uniteWith(all, playedCurve(clip, id).keys.frames());
    }
    return all;
}

std::vector<double> shownKeyFrames(const Clip& clip, std::span<const ChannelId> channels)
{
    std::vector<double> all;
    for (const ChannelId& id : channels) {
        uniteWith(all, shownFrames(clip, id, playedCurve(clip, id).keys.frames()));
    }
    return all;
}

} // namespace keyarc

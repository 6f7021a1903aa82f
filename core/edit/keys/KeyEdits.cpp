#include "core/edit/keys/KeyEdits.h"

#include "core/base/Limits.h"
#include "core/curve/Shaping.h"
#include "core/edit/routes/Anchors.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"

#include <ranges>

namespace keyarc {
namespace {

/// Whether the whole plant moves with these keys. They must include all its target's keys within the plant, and the
/// nearest at or beyond each end, where there is one.
bool carries(const Clip& clip, const KeySelection& moving, NodeId target, const Plant& plant)
{
    const auto channels = clip.channels.ofNode(target);
    return !channels.empty() && std::ranges::all_of(channels, [&](const ChannelMap::Entry& entry) {
        const KeyList keys = playedCurve(clip, entry.first).keys;
        const QList<double> chosen = moving.value(entry.first);
        const int last = std::min(keys.countUpTo(plant.end - 2 * frameTolerance), keys.size() - 1);
        const int first = std::clamp(keys.countUpTo(plant.start) - 1, 0, last);
        return std::ranges::all_of(std::views::iota(first, last + 1),
                                   [&](int index) { return std::ranges::binary_search(chosen, keys.frame(index)); });
    });
}

Plant retimedPlant(Plant plant, const TimeMap& map)
{
    const auto bounded = [](double frames) { return std::clamp(frames, -limits::frame, limits::frame); };
    plant.start = bounded(map(plant.start));
    plant.end = bounded(map(plant.end));
    plant.easeIn = bounded(plant.easeIn * std::abs(map.scale));
    plant.easeOut = bounded(plant.easeOut * std::abs(map.scale));
    if (map.scale < 0) {
        std::swap(plant.start, plant.end);
        std::swap(plant.easeIn, plant.easeOut);
    }
    return plant;
}

/// The new frame of one end of a plant. It follows the target's keys on its frame, if all of them move.
double followedEnd(const Clip& clip, const KeySelection& moving, NodeId target, double frame, const TimeMap& map)
{
    double moved = frame;
    for (const auto& [id, channel] : clip.channels.ofNode(target)) {
        const Curve curve = playedCurve(clip, id, channel);
        if (const auto index = curve.keys.indexAt(keyedFrame(clip, curve, frame))) {
            const double own = curve.keys.frame(*index);
            if (!std::ranges::binary_search(moving.value(id), own)) {
                return frame;
            }
            moved = std::clamp(frame + map(own) - own, -limits::frame, limits::frame);
        }
    }
    return moved;
}

/// A flight's ends follow its node's keys, as a plant's do its target's.
Flight flightAfter(const Clip& clip, const KeySelection& moving, const Flight& flight, const TimeMap& map)
{
    Plant range{flight.node, flight.start, flight.end, flight.easeIn, flight.easeOut};
    if (carries(clip, moving, flight.node, range)) {
        range = retimedPlant(range, map);
    } else {
        range.start = followedEnd(clip, moving, flight.node, flight.start, map);
        range.end = followedEnd(clip, moving, flight.node, flight.end, map);
    }
    const Flight moved{flight.node,    range.start,  range.end,     flight.spin,  flight.strength,
                       flight.gravity, range.easeIn, range.easeOut, flight.linked};
    return moved.duration() > frameTolerance ? moved : flight;
}

Plant plantAfter(const Document& document, const Clip& clip, const KeySelection& moving, const Plant& plant,
                 const TimeMaps& mapOf)
{
    const NodeId target = linkOf(document, clip, plant.node, Property::IkTarget);
    if (target == noNode || !document.isEditable(plant.node) || !document.isEditable(target)) {
        return plant;
    }
    const TimeMap map = mapOf(target);
    if (carries(clip, moving, target, plant)) {
        return retimedPlant(plant, map);
    }
    Plant trimmed = plant;
    trimmed.start = followedEnd(clip, moving, target, plant.start, map);
    trimmed.end = followedEnd(clip, moving, target, plant.end, map);
    const double length = trimmed.end - trimmed.start;
    return length >= 0 && (clip.period() <= 0 || length <= clip.period()) ? trimmed : plant;
}

/// Sorts, and keeps the last of any that share a frame. Returns those frames.
QList<double> settle(std::vector<Key>& keys)
{
    if (!std::ranges::is_sorted(keys, {}, &Key::frame)) {
        std::ranges::stable_sort(keys, {}, &Key::frame);
    }
    QList<double> shared;
    const auto kept = std::unique(keys.rbegin(), keys.rend(), [&](const Key& a, const Key& b) {
        const bool same = std::abs(a.frame - b.frame) <= 2 * frameTolerance;
        if (same) {
            shared.push_back(a.frame);
        }
        return same;
    });
    keys.erase(keys.begin(), kept.base());
    return shared;
}

Key admissible(Key key, const PropertyInfo& info, const Value& old)
{
    key.frame = std::clamp(key.frame, -limits::frame, limits::frame);
    key.value = key.value.cwiseMin(limits::number).cwiseMax(-limits::number);
    key.shape.tidy();
    for (Handle* handle : {&key.shape.in, &key.shape.out}) {
        if (const double size = std::max(std::abs(handle->frames), handle->value.norm()); size > limits::number / 2) {
            *handle = handle->scaled(limits::number / 2 / size);
        }
    }
    if (info.isDiscrete()) {
        key.shape = {Interpolation::Step};
        key.value.x() = info.namesNode() ? old.x() : info.constrain(key.value.x());
    }
    return key;
}

void sortUnique(QList<double>& frames)
{
    std::ranges::sort(frames);
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
}

} // namespace

KeySelection changeKeys(Document& document, int clip, KeySelection& selection, const KeyChange& change,
                        Originals originals)
{
    KeySelection collisions;
    for (auto&& [id, frames] : selection.asKeyValueRange()) {
        if (!isEditable(document, clip, id)) {
            continue;
        }
        const Curve curve = playedCurve(*document.clips[clip], id);
        std::vector<Key> keys;
        keys.reserve(frames.size());
        for (const double frame : std::as_const(frames)) {
            const int index = curve.keys.countUpTo(frame + frameTolerance) - 1;
            keys.push_back(admissible(change(id, curve, index), infoOf(id.address.property), curve.keys.value(index)));
        }
        QList<double> hit = settle(keys);
        const auto removed = originals == Originals::Remove ? spanOf(frames) : std::span<const double>();
        for (const Key& key : keys) {
            const auto under = curve.keys.indexAt(keyedFrame(*document.clips[clip], curve, key.frame));
            if (under && !std::ranges::binary_search(removed, curve.keys.frame(*under))) {
                hit.push_back(curve.keys.frame(*under));
            }
        }
        replaceKeys(document, clip, id, curve.keys.changed(removed, keys));

        const Curve now = playedCurve(*document.clips[clip], id);
        frames.resize(std::ssize(keys));
        std::ranges::transform(keys, frames.begin(),
                               [&](const Key& key) { return keyedFrame(*document.clips[clip], now, key.frame); });
        sortUnique(frames);
        if (!hit.isEmpty()) {
            sortUnique(hit);
            collisions[id] = hit;
        }
    }
    selection = existing(*document.clips[clip], selection);
    return collisions;
}

KeySelection retimeKeys(Document& document, int clip, KeySelection& selection, const TimeMap& map,
                        const KeyChange& reshape, Originals originals)
{
    return retimeEach(document, clip, selection, [&](int) { return map; }, reshape, originals);
}

KeySelection retimeEach(Document& document, int clip, KeySelection& selection, const TimeMaps& mapOf,
                        const KeyChange& reshape, Originals originals)
{
    const KeySelection moving = selection;
    const Shared<Clip> old = document.clips[clip];
    const auto change = [&](const ChannelId& id, const Curve& curve, int index) {
        Key key = reshape ? reshape(id, curve, index) : curve.keys.key(index);
        return old->warpOf(id.address)
            ? key
            : retimedKey(key, curve, index, mapOf(id.address.owner), spanOf(*moving.find(id)));
    };
    // A retimed node's position keys only define its route, so moving one in time anchors its place instead.
    std::map<NodeId, std::map<double, double>> moves;
    for (const auto& [id, frames] : moving.asKeyValueRange()) {
        if (const auto warp = old->warpOf(id.address);
            warp && isEditable(document, clip, id) && !moving.contains({{id.address.owner, Property::Progress}})) {
            const TimeMap map = mapOf(id.address.owner);
            for (const double frame : frames) {
                if (const double shown = warp->shownAt(frame); map(shown) != shown) {
                    moves[id.address.owner][frame] = map(shown);
                }
            }
        }
    }
    for (const auto& [node, frames] : moves) {
        anchorKeys(document, clip, node, frames);
    }
    for (std::size_t index = 0; originals == Originals::Remove && index < old->plants.size(); ++index) {
        document.clips[clip].edit().plants[index] = plantAfter(document, *old, moving, old->plants[index], mapOf);
    }
    for (std::size_t index = 0; originals == Originals::Remove && index < old->flights.size(); ++index) {
        Flight& flight = document.clips[clip].edit().flights[index];
        flight = flightAfter(*old, moving, flight, mapOf(flight.node));
    }
    return changeKeys(document, clip, selection, change, originals);
}

void reverseKeys(Document& document, int clip, KeySelection& selection)
{
    if (!selection.isEmpty()) {
        const FrameRange range = rangeOf(*document.clips[clip], selection);
        retimeKeys(document, clip, selection, {(range.start + range.end) / 2, -1});
    }
}

void deleteKeys(Document& document, int clip, const KeySelection& selection)
{
    const KeySelection linked = existing(*document.clips[clip], selection);
    for (const auto& [id, frames] : linked.asKeyValueRange()) {
        if (isEditable(document, clip, id)) {
            replaceKeys(document, clip, id, playedCurve(*document.clips[clip], id).keys.changed(spanOf(frames), {}));
        }
    }
}

KeySelection insertKeys(Document& document, int clip, std::span<const ChannelId> channels, double frame)
{
    KeySelection inserted;
    for (const ChannelId& id : channels) {
        if (isEditable(document, clip, id)) {
            const double own = document.clips[clip]->keyFrame(id.address, frame);
            replaceKeys(document, clip, id, withInsertedKey(playedCurve(*document.clips[clip], id), own).keys);
            inserted[id] = {repeatedFrame(playedCurve(*document.clips[clip], id), own)};
        }
    }
    return existing(*document.clips[clip], inserted);
}

} // namespace keyarc

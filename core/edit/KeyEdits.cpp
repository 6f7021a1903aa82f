#include "core/edit/KeyEdits.h"

#include "core/base/Limits.h"
#include "core/curve/Shaping.h"
#include <QSet>
#include <ranges>

namespace keyarc {
namespace {

/// Sorted, and with the last of any that share a frame.
void settle(std::vector<Key>& keys)
{
    std::ranges::stable_sort(keys, {}, &Key::frame);
    const auto kept = std::unique(keys.rbegin(), keys.rend(),
                                  [](const Key& a, const Key& b) { return a.frame - b.frame <= 2 * frameTolerance; });
    keys.erase(keys.begin(), kept.base());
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

KeySelection existing(const Clip& clip, KeySelection selection)
{
    for (const ChannelId& id : selection.keys()) {
        const Channel* channel = clip.channel(id);
        const QList<double> frames = selection.value(id);
        const std::vector<double> keyed = channel ? channel->curve.keys.frames() : std::vector<double>();
        if (!std::ranges::includes(keyed, frames)) {
            selection[id].removeIf([&](double frame) { return !std::ranges::binary_search(keyed, frame); });
        }
        if (selection.value(id).isEmpty()) {
            selection.remove(id);
        }
    }
    return selection;
}

bool isEditable(const Document& document, int clip, const ChannelId& id)
{
    return document.clips[clip]->channel(id) != nullptr && document.isEditable(id.address);
}

void changeKeys(Document& document, int clip, KeySelection& selection, const KeyChange& change)
{
    for (auto&& [id, frames] : selection.asKeyValueRange()) {
        if (!isEditable(document, clip, id)) {
            continue;
        }
        const PropertyInfo& info = infoOf(id.address.property);
        const Curve curve = document.clips[clip]->channel(id)->curve;
        std::vector<Key> keys;
        keys.reserve(frames.size());
        for (const double frame : std::as_const(frames)) {
            const int index = curve.keys.countUpTo(frame) - 1;
            Key& key = keys.emplace_back(change(id, curve, index));
            key.frame = std::clamp(key.frame, -limits::frame, limits::frame);
            key.value = key.value.cwiseMin(limits::number).cwiseMax(-limits::number);
            if (info.isDiscrete()) {
                key.shape = {Interpolation::Step};
                key.value.x() =
                    info.type == ValueType::Camera ? curve.keys.value(index).x() : info.constrain(key.value.x());
            }
        }
        settle(keys);
        replaceKeys(document, clip, id, curve.keys.changed({frames.constData(), std::size_t(frames.size())}, keys));
        frames.resize(std::ssize(keys));
        std::ranges::transform(keys, frames.begin(), &Key::frame);
    }
}

void changeShapes(Document& document, int clip, KeySelection& selection, const std::function<void(KeyShape&)>& change)
{
    changeKeys(document, clip, selection, [&](const ChannelId&, const Curve& curve, int index) {
        Key key = curve.keys.key(index);
        change(key.shape);
        if (key.shape.tangent != Tangent::Free) {
            key.shape.in = key.shape.out = {};
            key.shape.broken = false;
        }
        return key;
    });
}

void deleteKeys(Document& document, int clip, const KeySelection& selection)
{
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        if (isEditable(document, clip, id)) {
            const KeyList& keys = document.clips[clip]->channel(id)->curve.keys;
            replaceKeys(document, clip, id, keys.changed({frames.constData(), std::size_t(frames.size())}, {}));
        }
    }
}

void setTangent(Document& document, int clip, KeySelection& selection, Tangent tangent)
{
    if (tangent == Tangent::Free) {
        changeKeys(document, clip, selection,
                   [](const ChannelId&, const Curve& curve, int index) { return freedKey(curve, index); });
        return;
    }
    changeShapes(document, clip, selection, [&](KeyShape& shape) {
        shape.tangent = tangent;
        // A tangent shapes only splines, so choosing one asks for a spline.
        shape.interpolation = isCurved(shape.interpolation) ? shape.interpolation : Interpolation::Spline;
    });
}

void setInterpolation(Document& document, int clip, KeySelection& selection, Interpolation interpolation)
{
    changeShapes(document, clip, selection, [&](KeyShape& shape) {
        // Hermite is the spline of an imported quaternion, and stays exact.
        if (!isCurved(interpolation) || !isCurved(shape.interpolation)) {
            shape.interpolation = interpolation;
        }
    });
}

KeySelection insertKeys(Document& document, int clip, std::span<const ChannelId> channels, double frame)
{
    KeySelection inserted;
    for (const ChannelId& id : channels) {
        if (isEditable(document, clip, id)) {
            const Curve curve = document.clips[clip]->channel(id)->curve;
            const KeyList keys = withInsertedKey(curve, frame).keys;
            inserted[id] = {keys.frame(keys.countUpTo(repeatedFrame(curve, frame) + frameTolerance) - 1)};
            replaceKeys(document, clip, id, keys);
        }
    }
    return inserted;
}

void setExtrapolation(Document& document, int clip, std::span<const ChannelId> channels, Side side, Extrapolation mode)
{
    const bool runsOn = mode == Extrapolation::Linear || mode == Extrapolation::CycleOffset;
    for (const ChannelId& id : channels) {
        if (isEditable(document, clip, id) && !(runsOn && id.address.property == Property::Camera)) {
            Curve& curve = document.clips[clip].edit().channels.at(id).curve;
            (side == Side::In ? curve.before : curve.after) = mode;
        }
    }
}

std::vector<double> keyFrames(const Clip& clip, std::span<const ChannelId> channels)
{
    std::vector<double> all;
    for (const ChannelId& id : channels) {
        const std::vector<double> own = clip.channels.at(id).curve.keys.frames();
        if (own != all) {
            std::vector<double> both;
            std::ranges::set_union(all, own, std::back_inserter(both));
            all = std::move(both);
        }
    }
    return all;
}

std::vector<ChannelId> channelsOf(const Clip& clip, std::span<const NodeId> nodes)
{
    const QSet<NodeId> wanted(nodes.begin(), nodes.end());
    std::vector<ChannelId> channels;
    std::ranges::copy_if(clip.channels | std::views::keys, std::back_inserter(channels), [&](const ChannelId& id) {
        return wanted.isEmpty()
            || (infoOf(id.address.property).owner == Owner::Node && wanted.contains(id.address.owner));
    });
    return channels;
}

} // namespace keyarc

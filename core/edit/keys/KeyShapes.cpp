#include "core/edit/keys/KeyShapes.h"

#include "core/curve/Shaping.h"
#include "core/eval/Looping.h"

namespace keyarc {
namespace {

/// The keys beside the selected ones.
KeySelection neighboursOf(const Clip& clip, const KeySelection& selection, Side side)
{
    KeySelection neighbours;
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        const KeyList keys = playedCurve(clip, id).keys;
        for (const double frame : frames) {
            const int index = keys.countUpTo(frame + frameTolerance) - (side == Side::In ? 2 : 0);
            if (index >= 0 && index < keys.size()) {
                neighbours[id].push_back(keys.frame(index));
            }
        }
    }
    return neighbours;
}

/// For a segment beside a contact to be a parabola, it must be a spline whose far handle spans a third of it.
void prepareForContacts(Document& document, int clip, const KeySelection& contacts)
{
    for (const Side side : {Side::In, Side::Out}) {
        KeySelection neighbours = neighboursOf(*document.clips[clip], contacts, side);
        changeKeys(document, clip, neighbours, [&](const ChannelId&, const Curve& curve, int index) {
            Key key = curve.keys.key(index);
            if (side == Side::In && !isCurved(key.shape.interpolation)) {
                key.shape.interpolation = Interpolation::Spline;
            }
            Handle& facing = key.shape.handle(opposite(side));
            const double third = (curve.keys.frame(index + (side == Side::In ? 1 : -1)) - key.frame) / 3;
            facing = facing.frames == 0 ? Handle{third} : facing.scaled(third / facing.frames);
            return key;
        });
    }
}

} // namespace

void changeShapes(Document& document, int clip, KeySelection& selection, const std::function<void(KeyShape&)>& change)
{
    changeKeys(document, clip, selection, [&](const ChannelId&, const Curve& curve, int index) {
        Key key = curve.keys.key(index);
        change(key.shape);
        return key;
    });
}

void setTangent(Document& document, int clip, KeySelection& selection, Tangent tangent)
{
    if (tangent == Tangent::Free) {
        changeKeys(document, clip, selection,
                   [](const ChannelId&, const Curve& curve, int index) { return freedKey(curve, index); });
        return;
    }
    if (tangent == Tangent::Contact) {
        prepareForContacts(document, clip, selection);
    }
    changeShapes(document, clip, selection, [&](KeyShape& shape) {
        shape.tangent = tangent;
        // A tangent shapes only splines, so choosing one asks for a spline.
        shape.interpolation = isCurved(shape.interpolation) ? shape.interpolation : Interpolation::Spline;
    });
}

bool isBlockedOut(const Clip& clip)
{
    bool moves = false;
    for (const auto& [id, channel] : clip.channels) {
        if (const KeyList& keys = channel.curve.keys; keys.size() > 1 && infoOf(id.address.property).transform) {
            if (!keys.hasOnly(Interpolation::Step)) {
                return false;
            }
            moves = true;
        }
    }
    return moves;
}

void setInterpolation(Document& document, int clip, KeySelection& selection, Interpolation interpolation)
{
    // When a whole character is splined, a stepped FK/IK switch stays stepped if it would blend over more than one
    // frame.
    const auto switches = [](const ChannelId& id) { return id.address.property == Property::IkBlend; };
    const bool onlySwitches = std::all_of(selection.keyBegin(), selection.keyEnd(), switches);
    changeKeys(document, clip, selection, [&](const ChannelId& id, const Curve& curve, int index) {
        Key key = curve.keys.key(index);
        Interpolation& own = key.shape.interpolation;
        const bool sudden = own == Interpolation::Step && switches(id) && !onlySwitches
            && curve.keys.frame(std::min(index + 1, curve.keys.size() - 1)) > key.frame + 1;
        // Hermite is the spline of an imported quaternion, and stays exact.
        own = sudden || (isCurved(interpolation) && isCurved(own)) ? own : interpolation;
        return key;
    });
}

void setEasing(Document& document, int clip, const KeySelection& selection, EaseShape shape, EaseEnds ends)
{
    KeySelection leaving = selection;
    for (auto&& [id, frames] : leaving.asKeyValueRange()) {
        const KeyList keys = playedCurve(*document.clips[clip], id).keys;
        if (keys.size() > 1 && frames.constFirst() == keys.lastFrame()) {
            frames.prepend(keys.frame(keys.size() - 2));
        }
    }
    changeShapes(document, clip, leaving, [&](KeyShape& key) {
        key.interpolation = Interpolation::Ease;
        key.easing = {shape, ends};
    });
}

bool keepEndsMoving(Document& document, int clip, std::span<const ChannelId> channels, Side side)
{
    KeySelection ends;
    for (const ChannelId& id : channels) {
        const KeyList keys = playedCurve(*document.clips[clip], id).keys;
        const int end = side == Side::In ? 0 : keys.size() - 1;
        const int segment = side == Side::In ? 0 : end - 1;
        if (keys.size() > 1 && keys.style(end).tangent == Tangent::Auto
            && keys.style(segment).interpolation == Interpolation::Spline
            && keys.value(segment) != keys.value(segment + 1) && isEditable(document, clip, id)) {
            ends[id] = keys.size() == 2 ? QList{keys.frame(0), keys.frame(1)} : QList{keys.frame(end)};
        }
    }
    setTangent(document, clip, ends, Tangent::Linear);
    return !ends.isEmpty();
}

void setBroken(Document& document, int clip, KeySelection& selection, bool broken)
{
    changeKeys(document, clip, selection, [&](const ChannelId&, const Curve& curve, int index) {
        Key key = freedKey(curve, index);
        KeyShape& shape = key.shape;
        shape.broken = broken;
        shape.weighted = curve.keys.style(index).weighted;
        if (!broken && !isInLine(shape.in, shape.out) && shape.in.frames < 0 && shape.out.frames > 0) {
            const Handle mean{1, (shape.in.value / shape.in.frames + shape.out.value / shape.out.frames) / 2};
            shape.in = mean.scaled(shape.in.frames);
            shape.out = mean.scaled(shape.out.frames);
        }
        return key;
    });
}

void setWeighted(Document& document, int clip, KeySelection& selection, bool weighted)
{
    changeKeys(document, clip, selection, [&](const ChannelId&, const Curve& curve, int index) {
        Key key = freedKey(curve, index);
        key.shape.weighted = weighted;
        return key;
    });
}

} // namespace keyarc

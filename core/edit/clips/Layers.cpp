#include "core/edit/clips/Layers.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/curve/Fitting.h"
#include "core/edit/keys/ChannelKeys.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <QSet>
#include <ranges>
#include <set>

namespace keyarc {
namespace {

QString freeName(const Clip& clip, const QString& wanted)
{
    QSet<QString> names{"Base"};
    std::ranges::for_each(clip.layers, [&](const Layer& layer) { names.insert(layer.name); });
    return uniqueName(wanted, names);
}

/// Keys for `valueOf`, which is given the values below the layer `lowest` and above the layer `highest`.
Channel refitted(const Document& document, const Clip& clip, const Address& address, int lowest, int highest,
                 const std::function<Value(const Value& below, const Value& above)>& valueOf)
{
    const Stack below(document, clip, address, lowest);
    const Stack above(document, clip, address, highest + 1);
    std::vector<ChannelId> sources;
    for (const Track& track : above.tracks()) {
        sources.push_back(track.id);
        if (const ChannelId weight{{track.id.layer, Property::LayerWeight}}; clip.channel(weight)) {
            sources.push_back(weight);
        }
    }
    const PropertyInfo& info = infoOf(address.property);
    // Layers that only add come to the same whatever lies below, so the keys there need no counterparts.
    if (lowest != baseLayer && std::ranges::none_of(clip.layers, [&](const Layer& layer) {
            return layer.overrides && layer.id >= lowest && layer.id <= highest;
        })) {
        std::erase_if(sources, [&](const ChannelId& id) {
            return (id.address == address ? id.layer : id.address.owner) < lowest;
        });
    }
    std::vector<double> breaks = keyFrames(clip, sources);
    breaks.insert(breaks.end(), {clip.start, clip.end});
    std::erase_if(breaks, [&](double frame) { return clip.period() > 0 && (frame < clip.start || frame > clip.end); });
    const Motion motion{info.curveKind(),
                        [&](double frame, const Value&) { return valueOf(below.at(frame), above.at(frame)); }};
    const KeyList keys = fitKeys(motion, settledFrames(breaks), Value::Zero(), info.isAngular() ? 0.01 : 1e-4).keys;
    return {{clip.cycle ? withSeamHandle(keys) : keys}};
}

/// Writes what the layers from `lowest` to `highest` come to into the channels of the lowest, as a layer that
/// `overrides` or adds at full weight. On the base, only the addresses that the others change are written.
void rewriteLayer(Document& document, int clip, int lowest, int highest, bool overrides, Progress& progress)
{
    const Document source = document;
    const Clip& old = *source.clips[clip];
    std::set<Address> addresses;
    for (const auto& [id, channel] : old.channels) {
        const auto addsNothing = [kind = channel.curve.kind()](const Key& key) {
            return difference(kind, noChange(kind), key.value).norm() + key.shape.in.value.norm()
                + key.shape.out.value.norm()
                < 1e-12;
        };
        if (id.layer != baseLayer && id.layer >= lowest && id.layer <= highest && old.plays(id.layer)
            && (lowest != baseLayer || old.layer(id.layer).overrides || channel.noise
                || !std::ranges::all_of(channel.curve.keys.all(), addsNothing))) {
            addresses.insert(id.address);
        }
    }
    for (double done = 0; const Address& address : addresses) {
        progress.report(done++ / static_cast<double>(addresses.size()));
        const Channel* own = old.channel({address, lowest});
        if (!source.isEditable(address) || (own && (own->locked || own->mutedAt))) {
            throw Error(source.titleOf(address)
                        + " is locked, muted or hidden, so the layers cannot be merged into it");
        }
        const CurveKind kind = infoOf(address.property).curveKind();
        document.clips[clip].edit().channels[{address, lowest}] =
            refitted(source, old, address, lowest, highest, [&](const Value& below, const Value& above) {
                return overrides ? above : advanced(kind, noChange(kind), difference(kind, below, above));
            });
    }
}

void forgetWeight(Clip& clip, int layer)
{
    const Address weight{layer, Property::LayerWeight};
    clip.channels.erase({weight});
    clip.fixed.erase(weight);
    for (AddressValues& changes : clip.unkeyed | std::views::values) {
        std::erase_if(changes, [&](const auto& entry) { return !clip.animates(entry.first); });
    }
    std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
}

} // namespace

int addLayer(Document& document, int clip)
{
    Clip& edited = document.clips[clip].edit();
    edited.layers.push_back({edited.layers.empty() ? 1 : edited.layers.back().id + 1, freeName(edited, "Layer")});
    return edited.layers.back().id;
}

void renameLayer(Document& document, int clip, int layer, const QString& name)
{
    if (const QString wanted = name.trimmed(); !wanted.isEmpty() && wanted != document.clips[clip]->layer(layer).name) {
        editLayer(document, clip, layer).name = freeName(*document.clips[clip], wanted);
    }
}

Layer& editLayer(Document& document, int clip, int layer)
{
    return *std::ranges::find(document.clips[clip].edit().layers, layer, &Layer::id);
}

int moveLayer(Document& document, int clip, int layer, int place)
{
    const Shared<Clip> old = document.clips[clip];
    Clip& edited = document.clips[clip].edit();
    std::erase_if(edited.layers, [&](const Layer& other) { return other.id == layer; });
    edited.layers.insert(edited.layers.begin() + place, old->layer(layer));
    std::map<int, int> ids{{baseLayer, baseLayer}};
    for (std::size_t index = 0; index < edited.layers.size(); ++index) {
        edited.layers[index].id = ids[edited.layers[index].id] = old->layers[index].id;
    }
    const auto moved = [&](Address address) {
        address.owner = address.property == Property::LayerWeight ? ids.at(address.owner) : address.owner;
        return address;
    };
    edited.channels = {};
    for (const auto& [id, channel] : old->channels) {
        edited.channels.add({moved(id.address), ids.at(id.layer)}, channel);
    }
    const auto moveValues = [&](AddressValues& values) {
        for (const auto& [address, value] : std::exchange(values, {})) {
            values[moved(address)] = value;
        }
    };
    moveValues(edited.fixed);
    std::ranges::for_each(edited.unkeyed | std::views::values, moveValues);
    return ids.at(layer);
}

void setLayerOverrides(Document& document, int clip, int layer, bool overrides, Progress& progress)
{
    if (document.clips[clip]->layer(layer).overrides == overrides) {
        return;
    }
    // The keys are converted as they would play at full weight, so that the weight and the mask go on fading them.
    Document full = document;
    forgetWeight(full.clips[clip].edit(), layer);
    Layer& own = editLayer(full, clip, layer);
    own = {.id = layer,
           .name = own.name,
           .overrides = own.overrides,
           .solo = std::ranges::any_of(full.clips[clip]->layers, &Layer::solo)};
    rewriteLayer(full, clip, layer, layer, overrides, progress);
    for (const auto& [id, channel] : full.clips[clip]->channels) {
        if (id.layer == layer) {
            document.clips[clip].edit().channels[id] = channel;
        }
    }
    editLayer(document, clip, layer).overrides = overrides;
}

void removeLayer(Document& document, int clip, int layer)
{
    Clip& edited = document.clips[clip].edit();
    std::erase_if(edited.layers, [&](const Layer& other) { return other.id == layer; });
    edited.channels.eraseIf([&](const ChannelId& id) { return id.layer == layer; });
    forgetWeight(edited, layer);
}

void setZeroKeys(Document& document, const EditContext& context, std::span<const NodeId> nodes)
{
    std::vector<Address> addresses = animatedMaterialAddresses(document, *document.clips[context.clip], nodes);
    for (const NodeId node : nodes) {
        std::ranges::copy(keyingSet(document, context, node), std::back_inserter(addresses));
    }
    for (const Address& address : addresses) {
        const PropertyInfo& info = infoOf(address.property);
        if (context.layer != baseLayer && !info.isDiscrete() && acceptsEdits(document, context, address)) {
            const Clip& clip = *document.clips[context.clip];
            const Value below = Stack(document, clip, address, context.layer).at(clip.keyFrame(address, context.frame));
            setChannelKey(document, context, {address, context.layer},
                          clip.layer(context.layer).overrides ? below : noChange(info.curveKind()));
        }
    }
}

int mergeLayerDown(Document& document, int clip, int layer, Progress& progress)
{
    const Shared<Clip> old = document.clips[clip];
    const auto own = std::ranges::find(old->layers, layer, &Layer::id);
    const int lower = own == old->layers.begin() ? baseLayer : own[-1].id;
    if (!old->plays(layer) || !old->plays(lower)) {
        throw Error("Both layers must play to be merged. Unmute them, or end the solo");
    }
    rewriteLayer(document, clip, lower, layer, lower == baseLayer || old->layer(lower).overrides, progress);
    removeLayer(document, clip, layer);
    if (lower != baseLayer) {
        forgetWeight(document.clips[clip].edit(), lower);
        editLayer(document, clip, lower).mask.reset();
    }
    return lower;
}

void mergeLayers(Document& document, int clip, Progress& progress)
{
    const Shared<Clip> old = document.clips[clip];
    rewriteLayer(document, clip, baseLayer, old->layers.back().id, true, progress);
    for (const Layer& layer : old->layers) {
        // A layer that a solo silenced must stay silent once that layer is gone.
        old->plays(layer.id) ? removeLayer(document, clip, layer.id)
                             : void(editLayer(document, clip, layer.id).muted = true);
    }
}

} // namespace keyarc

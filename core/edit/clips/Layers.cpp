#include "core/edit/clips/Layers.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/curve/Fitting.h"
#include "core/edit/keys/ChannelKeys.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/MaterialKeys.h"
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

Layer& editLayer(Document& document, int clip, int layer)
{
    return *std::ranges::find(document.clips[clip].edit().layers, layer, &Layer::id);
}

Channel merged(const Document& document, const Clip& clip, const Address& address)
{
    const Stack stack(document, clip, address);
    std::vector<ChannelId> sources;
    for (const Track& track : stack.tracks()) {
        sources.push_back(track.id);
        if (const ChannelId weight{{track.id.layer, Property::LayerWeight}}; clip.channel(weight)) {
            sources.push_back(weight);
        }
    }
    std::vector<double> breaks = keyFrames(clip, sources);
    breaks.insert(breaks.end(), {clip.start, clip.end});
    std::erase_if(breaks, [&](double frame) { return clip.period() > 0 && (frame < clip.start || frame > clip.end); });
    const PropertyInfo& info = infoOf(address.property);
    const Motion motion{info.curveKind(), [&](double frame, const Value&) { return stack.at(frame); }};
    return {{fitKeys(motion, settledFrames(breaks), Value::Zero(), info.isAngular() ? 0.01 : 1e-4).keys}};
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

void setLayerMuted(Document& document, int clip, int layer, bool muted)
{
    editLayer(document, clip, layer).muted = muted;
}

void removeLayer(Document& document, int clip, int layer)
{
    Clip& edited = document.clips[clip].edit();
    const Address weight{layer, Property::LayerWeight};
    std::erase_if(edited.layers, [&](const Layer& other) { return other.id == layer; });
    edited.channels.eraseIf([&](const ChannelId& id) { return id.layer == layer || id.address == weight; });
    edited.fixed.erase(weight);
    for (AddressValues& changes : edited.unkeyed | std::views::values) {
        std::erase_if(changes, [&](const auto& entry) { return !edited.animates(entry.first); });
    }
    std::erase_if(edited.unkeyed, [](const auto& entry) { return entry.second.empty(); });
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
            setChannelKey(document, context, {address, context.layer}, noChange(info.curveKind()));
        }
    }
}

void mergeLayers(Document& document, int clip, Progress& progress)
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
        if (id.layer != baseLayer && !old.layer(id.layer).muted
            && (channel.noise || !std::ranges::all_of(channel.curve.keys.all(), addsNothing))) {
            addresses.insert(id.address);
        }
    }
    double done = 0;
    for (const Address& address : addresses) {
        progress.report(done++ / addresses.size());
        const Channel* base = old.channel({address});
        if (!source.isEditable(address) || (base && (base->locked || base->mutedAt))) {
            throw Error(source.titleOf(address)
                        + " is locked, muted or hidden, so the layers cannot be merged into it");
        }
        document.clips[clip].edit().channels[{address}] = merged(source, old, address);
    }
    for (const Layer& layer : old.layers) {
        if (!layer.muted) {
            removeLayer(document, clip, layer.id);
        }
    }
}

} // namespace keyarc

#include "core/edit/keys/Clipboard.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Retiming.h"
#include "core/edit/clips/Relayering.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/ChannelKeys.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/keys/Posing.h"
#include "core/edit/rig/PastedLimbs.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <ranges>
#include <set>

namespace keyarc {
namespace {

bool isOnNode(const ChannelId& id)
{
    return infoOf(id.address.property).owner == Owner::Node;
}

Clipboard emptyClipboard(const Document& document)
{
    Clipboard clipboard{document};
    clipboard.source.clips = {Shared<Clip>()};
    return clipboard;
}

/// From copied nodes to those that take their keys.
std::vector<std::pair<NodeId, NodeId>> pairNodes(const Document& source, const Document& document,
                                                 std::span<const NodeId> nodes)
{
    std::set<NodeId> copied;
    for (const ChannelId& id : source.clips.front()->channels | std::views::keys | std::views::filter(isOnNode)) {
        copied.insert(id.address.owner);
    }
    const std::set<NodeId> targets(nodes.begin(), nodes.end());
    std::vector<std::pair<NodeId, NodeId>> namesakes;
    for (const NodeId from : copied) {
        const Node* to = document.findByName(source.node(from).name);
        if (to && (targets.empty() || targets.contains(to->id))) {
            namesakes.emplace_back(from, to->id);
        }
    }
    const bool inOrder = copied.size() == targets.size() && namesakes.size() < copied.size();
    if (targets.empty() || (copied.size() != 1 && !inOrder)) {
        return namesakes;
    }
    std::vector<std::pair<NodeId, NodeId>> pairs;
    pairs.reserve(targets.size());
    auto from = copied.begin();
    for (const NodeId to : targets) {
        pairs.emplace_back(copied.size() == 1 ? *from : *from++, to);
    }
    return pairs;
}

struct Paster {
    Document& document;
    EditContext context;
    bool pose = false;
    double shift = 0;
    KeySelection pasted;

    void operator()(const Address& address, const Curve& copied, std::optional<double> added = {})
    {
        if (!acceptsEdits(document, context, address)
            || (pose && !takesPastedPose(document, *document.clips[context.clip], address))) {
            return;
        }
        const ChannelId id = channelFor(*document.clips[context.clip], context.layer, address);
        std::vector<Key> keys = retimed(copied, {.shift = shift}).all();
        if (std::max(-keys.front().frame, keys.back().frame) > limits::frame) {
            throw Error("The keys would pass the last frame that a clip can hold");
        }
        if (pose) {
            setKey(document, context, address, keys.front().value);
        } else {
            keys = relayered(document, *document.clips[context.clip], id, KeyList(copied.kind(), keys), added).all();
            keyChannel(document, context.clip, id, keys.front().frame, keys.front().value);
            const Clip& clip = *document.clips[context.clip];
            const Curve old = playedCurve(clip, id);
            std::vector<double> covered = old.keys.frames();
            std::erase_if(covered, [&](double frame) {
                const double rounds =
                    clip.period() > 0 ? std::ceil((keys.front().frame - frame - frameTolerance) / clip.period()) : 0;
                const double at = frame + rounds * clip.period();
                return at < keys.front().frame - frameTolerance || at > keys.back().frame + frameTolerance;
            });
            replaceKeys(document, context.clip, id, old.keys.changed(covered, keys));
        }
        const Clip& clip = *document.clips[context.clip];
        const Curve now = playedCurve(clip, id);
        QList<double>& frames = pasted[id];
        std::ranges::for_each(keys, [&](const Key& key) { frames << keyedFrame(clip, now, key.frame); });
        std::ranges::sort(frames);
        frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    }
};

std::optional<double> addedWeight(const Clipboard& clipboard, const Address& address)
{
    const auto found = clipboard.added.find(address);
    return found == clipboard.added.end() ? std::nullopt : std::optional(found->second);
}

bool isPartOfTurn(Property property)
{
    return infoOf(property).isAngular() || property == Property::Axis;
}

/// Rewrites a node's copied rotation in another mode.
void convertCopiedTurn(Clipboard& clipboard, NodeId id, int mode)
{
    Node& node = clipboard.source.editNode(id);
    node.parent = noNode;
    node.values.setNumber(Property::Locked, 0);
    node.values.setNumber(Property::Hidden, 0);
    const auto turn = std::ranges::find_if(clipboard.added, [id](const auto& entry) {
        return entry.first.owner == id && isPartOfTurn(entry.first.property);
    });
    if (turn != clipboard.added.end()) {
        if (mode == axisAngleMode || node.values.choice<int>(Property::RotationMode) == axisAngleMode) {
            throw Error("A layer’s keys cannot be converted to or from an axis and an angle. Give both nodes one "
                        "rotation mode first");
        }
        // An angle that was not copied must add nothing, whatever its rest value.
        node.values.setVector(Property::Rotation, Vec3::Zero());
        const double weight = turn->second;
        for (const Property property : {Property::Rotation, Property::Orientation}) {
            std::ranges::for_each(clipboard.source.addressesOf(id, property),
                                  [&](const Address& address) { clipboard.added[address] = weight; });
        }
    }
    setRotationMode(clipboard.source, id, mode);
}

void pasteNode(Paster& paster, const Clipboard& original, NodeId from, NodeId to)
{
    const PropertyValues values = paster.document.node(to).values;
    const int mode = values.choice<int>(Property::RotationMode);
    std::optional<Clipboard> converted;
    if (original.source.node(from).values.choice<int>(Property::RotationMode) != mode) {
        convertCopiedTurn(converted.emplace(original), from, mode);
    }
    const Clipboard& clipboard = converted ? *converted : original;
    const Document& source = clipboard.source;
    for (const auto& [id, channel] : source.clips.front()->channels.ofNode(from)) {
        const Address& address = id.address;
        // In another scene, the node ids in a parent constraint's keys would refer to unrelated nodes.
        const auto namesTheSame = [&](const Key& key) {
            const Node* was = source.find(static_cast<NodeId>(key.value.x()));
            return !was || (paster.document.find(was->id) && paster.document.node(was->id).fileId == was->fileId);
        };
        if (address.index < values.channelCount(address.property)
            && (!infoOf(address.property).namesNode() || std::ranges::all_of(channel.curve.keys.all(), namesTheSame))) {
            paster({to, address.property, address.index}, channel.curve, addedWeight(clipboard, address));
        }
    }
}

/// The materials that take the keys of a copied one: those on the same parts of the paired nodes; or else its namesake;
/// or else, if nothing else was copied, all those of the nodes.
std::set<MaterialId> materialsToPasteOn(const Document& source, const Document& document, MaterialId from,
                                        std::span<const NodeId> nodes, std::span<const std::pair<NodeId, NodeId>> pairs)
{
    std::set<MaterialId> targets;
    for (const auto& [copied, to] : pairs) {
        const std::vector<MaterialId>& parts = source.node(copied).materials;
        for (std::size_t part = 0; part < parts.size() && document.isEditable(to); ++part) {
            targets.insert(parts[part] == from ? document.node(to).materialOf(part) : noMaterial);
        }
    }
    targets.erase(noMaterial);
    if (!targets.empty()) {
        return targets;
    }
    std::vector<NodeId> editable;
    std::ranges::copy_if(nodes, std::back_inserter(editable), [&](NodeId id) { return document.isEditable(id); });
    const std::set<MaterialId> selected = materialsOn(document, editable);
    for (const Shared<Material>& material : document.materials) {
        if (material->fileId == source.material(from).fileId && (nodes.empty() || selected.contains(material->id))) {
            return {material->id};
        }
    }
    const ChannelMap& copied = source.clips.front()->channels;
    return std::ranges::distance(copied.ofMaterial(from)) == std::ssize(copied) ? selected : targets;
}

void pasteMaterials(Paster& paster, const Clipboard& clipboard, std::span<const NodeId> nodes,
                    std::span<const std::pair<NodeId, NodeId>> pairs)
{
    const Document& source = clipboard.source;
    for (const Shared<Material>& from : source.materials) {
        const auto copied = source.clips.front()->channels.ofMaterial(from->id);
        if (copied.empty()) {
            continue;
        }
        for (const MaterialId to : materialsToPasteOn(source, paster.document, from->id, nodes, pairs)) {
            for (const auto& [id, channel] : copied) {
                // Each material lists its parameters in an order of its own.
                const auto index = id.address.property == Property::Parameters
                    ? paster.document.material(to).parameters.indexOf(from->parameters[id.address.index])
                    : id.address.index;
                if (index >= 0) {
                    paster({to, id.address.property, static_cast<int>(index)}, channel.curve,
                           addedWeight(clipboard, id.address));
                }
            }
        }
    }
}

void pasteLimbs(Paster& paster, const Document& before, const Pose& copied,
                std::span<const std::pair<NodeId, NodeId>> pairs)
{
    const auto namesakeOf = [&](NodeId id) {
        const Node* same = before.findByName(copied.of(id).node->name);
        return same ? same->id : noNode;
    };
    const bool byName =
        std::ranges::all_of(pairs, [&](const auto& pair) { return namesakeOf(pair.first) == pair.second; });
    PoseMapping mapping{.counterpart =
                            [&](NodeId id) {
                                if (byName) {
                                    return namesakeOf(id);
                                }
                                const auto pair = std::ranges::find(pairs, id, &std::pair<NodeId, NodeId>::first);
                                return pair == pairs.end() ? noNode : pair->second;
                            },
                        .solved = [](const NodePose& from, NodeId) { return from.rigged(); }};
    for (const auto& [from, to] : pairs) {
        mapping.copied.insert(from);
        mapping.sources[to] = from;
    }
    for (const NodeId node : completeLimbs(paster.document, before, paster.context, copied, mapping)) {
        const Clip& clip = *paster.document.clips[paster.context.clip];
        for (const ChannelId& id : channelsOf(clip, {&node, 1})) {
            if (const auto frame = keyFor(clip, id, paster.context.frame);
                frame && id.layer == paster.context.layer && infoOf(id.address.property).transform) {
                paster.pasted[id] = {*frame};
            }
        }
    }
}

} // namespace

Clipboard copyKeys(const Document& document, int clip, const KeySelection& selection)
{
    Clipboard clipboard = emptyClipboard(document);
    for (const auto& [id, frames] : selection.asKeyValueRange()) {
        const KeyList played = playedCurve(*document.clips[clip], id).keys;
        std::vector<double> others;
        std::ranges::set_difference(played.frames(), frames, std::back_inserter(others));
        // Of one property's keys on several layers, the lowest are copied. Any layer's weight is kept as owner 0.
        const Address address =
            id.address.property == Property::LayerWeight ? Address{0, id.address.property} : id.address;
        if (id.layer != baseLayer && !document.clips[clip]->layer(id.layer).overrides
            && !clipboard.source.clips.front()->animates(address)) {
            const double weight = fullWeight(document, *document.clips[clip], id.layer);
            clipboard.added[address] = weight > 0 ? weight : 1;
        }
        clipboard.source.clips.front().edit().channels.add({address}, Channel{{played.changed(others, {})}});
    }
    return clipboard;
}

Clipboard copyPose(const Document& document, const EditContext& context, std::span<const NodeId> nodes)
{
    Clipboard clipboard = emptyClipboard(document);
    clipboard.pose = true;
    clipboard.shown = std::make_shared<Pose>(
        Evaluator(document, context.clip)
            .evaluateKeyed(context.frame, document.clips[context.clip]->unkeyedAt(context.frame)));
    clipboard.nodes.assign(nodes.begin(), nodes.end());
    for (const Address& address : poseAddresses(document, context, nodes)) {
        const Key key{0, shownValue(document, *document.clips[context.clip], address, context.frame)};
        clipboard.source.clips.front().edit().channels[{address}] = {
            {KeyList(infoOf(address.property).curveKind(), {&key, 1})}};
    }
    return clipboard;
}

KeySelection paste(Document& document, const EditContext& context, const Clipboard& clipboard,
                   std::span<const NodeId> nodes, std::span<const ChannelId> channels)
{
    const auto& copied = clipboard.source.clips.front()->channels;
    double first = HUGE_VAL;
    for (const Channel& channel : copied | std::views::values) {
        first = std::min(first, channel.curve.keys.firstFrame());
    }
    Paster paster{document, context, clipboard.pose, context.frame - first};
    for (const ChannelId& id : copied.size() == 1 ? channels : std::span<const ChannelId>()) {
        const PropertyInfo& from = infoOf(copied.begin()->first.address.property);
        const PropertyInfo& to = infoOf(id.address.property);
        if (from.curveKind() == to.curveKind() && !from.isDiscrete() && !to.isDiscrete()) {
            paster(id.address, copied.begin()->second.curve, addedWeight(clipboard, copied.begin()->first.address));
        }
    }
    if (paster.pasted.isEmpty()) {
        // The layer's weight is pasted first, since the other keys are converted by it.
        if (const Channel* weight = copied.find({{0, Property::LayerWeight}}); weight && context.layer != baseLayer) {
            paster({context.layer, Property::LayerWeight}, weight->curve);
        }
        const Document before = document;
        const auto pairs = pairNodes(clipboard.source, document, nodes);
        for (const auto& [from, to] : pairs) {
            pasteNode(paster, clipboard, from, to);
        }
        pasteMaterials(paster, clipboard, nodes, pairs);
        if (clipboard.pose) {
            pasteLimbs(paster, before, *clipboard.shown, pairs);
        }
        const auto isCamera = [&](const Key& key) {
            const auto id = static_cast<NodeId>(key.value.x());
            return id == noNode || (document.find(id) && document.node(id).type == NodeType::Camera);
        };
        for (const auto& [id, channel] : copied) {
            const Property property = id.address.property;
            if (infoOf(property).owner == Owner::Scene
                && (property != Property::Camera || std::ranges::all_of(channel.curve.keys.all(), isCamera))) {
                paster(id.address, channel.curve, addedWeight(clipboard, id.address));
            }
        }
    }
    if (paster.pasted.isEmpty()) {
        throw Error("Nothing here takes those keys: select one node for each that was copied, unlocked and in view");
    }
    return existing(*document.clips[context.clip], paster.pasted);
}

} // namespace keyarc

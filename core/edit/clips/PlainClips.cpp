#include "core/edit/clips/PlainClips.h"

#include "core/base/Error.h"
#include "core/curve/Reduction.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Layers.h"
#include "core/edit/clips/Strips.h"
#include "core/edit/clips/Tracks.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/rig/Baking.h"
#include "core/eval/rig/RestView.h"
#include "core/sequence/Cast.h"
#include "core/sequence/Flattening.h"
#include "core/sequence/Sequence.h"

namespace keyarc {
namespace {

/// The longest bone, in world space, or one unit if there is none.
double longestBone(const Pose& rest)
{
    double longest = 0;
    for (const NodePose& node : rest.nodes) {
        if (node.node->type == NodeType::Joint && node.parent >= 0
            && rest.nodes[node.parent].node->type == NodeType::Joint) {
            longest = std::max(longest, (node.origin() - rest.nodes[node.parent].origin()).norm());
        }
    }
    return longest > 0 ? longest : 1;
}

/// The values that a node has on a frame of a clip that has only a base.
PropertyValues keyedValues(const Document& document, const Clip& clip, NodeId node, double frame)
{
    PropertyValues values = document.node(node).values;
    for (const Property property : {Property::Rotation, Property::Orientation, Property::Axis, Property::Angle}) {
        for (const Address& address : document.addressesOf(node, property)) {
            values.set(property, address.index, Stack(document, clip, address).at(frame));
        }
    }
    return values;
}

} // namespace

int bakeClip(Document& document, int clip, double degrees, Progress& progress)
{
    const std::vector<ChannelId> written = flattenClip(document, clip);
    const Pose rest = restPose(document);
    const double distance = toRadians(degrees) * longestBone(rest);
    int keys = 0;
    for (double done = 0; const ChannelId& id : written) {
        progress.report(done++ / static_cast<double>(written.size()));
        const PropertyInfo& info = infoOf(id.address.property);
        double tolerance = info.isAngular() ? degrees : toRadians(degrees);
        if (info.id == Property::Progress) {
            tolerance /= 1000; // It is a share of a route, which may be long.
        } else if (info.id == Property::Position) {
            tolerance = distance / std::max(rest.positionSpace(rest.of(id.address.owner)).col(0).norm(), 1e-9);
        }
        Curve& curve = document.clips[clip].edit().channels.at(id).curve;
        curve.keys = reduceKeys(curve, 0, curve.keys.size() - 1, tolerance).keys;
        keys += curve.keys.size();
    }
    for (const Shared<Clip> baked = document.clips[clip]; const Layer& layer : baked->layers) {
        if (std::ranges::count(baked->channels | std::views::keys, layer.id, &ChannelId::layer) == 0) {
            removeLayer(document, clip, layer.id);
        }
    }
    return keys;
}

Clip solvedClip(Document document, int clip, bool mirrored, Progress& progress, std::optional<FrameRange> range)
{
    const Shared<Clip> source = document.clips[clip];
    const int sequence = appendClip(document, {});
    const StripId id = addStrip(document, sequence, addTrack(document, sequence, noNode), clip, source->start);
    Clip& edited = document.clips[sequence].edit();
    edited.start = range ? range->start : source->start;
    edited.end = range ? range->end : source->end;
    edited.strip(id) = {
        .clip = source->name, .start = edited.start, .from = edited.start, .to = edited.end + 1, .mirrored = mirrored};
    bakeClip(document, sequence, bakedDegrees, progress);
    Clip solved = *document.clips[sequence];
    solved.name = source->name;
    solved.folder = source->folder;
    solved.markers = source->markers;
    solved.sounds = source->sounds;
    solved.drawings = source->drawings;
    solved.additive = source->additive;
    return solved;
}

Clip plainClip(const Document& document, int clip, Progress& progress)
{
    const Clip& own = *document.clips[clip];
    const bool rigged = !own.flights.empty() || !activeLimbs(document, own).empty()
        || std::ranges::any_of(own.fixed | std::views::keys, [&](const Address& address) {
               return infoOf(address.property).owner == Owner::Node
                   && isPlacedDifferently(document, own, Clip(), address.owner);
           });
    const bool layered = std::ranges::any_of(
        own.channels, [](const auto& entry) { return entry.first.layer != baseLayer || entry.second.mutedAt; });
    return rigged || layered || needsFlattening(own) ? solvedClip(document, clip, false, progress) : own;
}

void turnKeys(Channel& channel, const Quat& turn)
{
    // Handles are in each key's own axes, which turn with it.
    std::vector<Key> keys = channel.curve.keys.all();
    for (Key& key : keys) {
        key.value = (turn * Quat(key.value)).coeffs();
        key.shape.angles.setZero();
    }
    channel.curve.keys = KeyList(CurveKind::Rotation, keys);
}

void makeAdditive(Document& document, int clip, int reference, double frame, Progress& progress)
{
    if (document.clips[clip]->additive) {
        throw Error(QString("“%1” is additive already").arg(document.clips[clip]->name));
    }
    const Clip pose = plainClip(document, reference, progress);
    const Clip motion = plainClip(document, clip, progress);
    document.clips[clip] = Shared(motion);
    document.clips[clip].edit().additive = true;
    std::set<Address> addresses;
    for (const Clip* one : {&pose, &motion}) {
        std::ranges::copy(one->channels | std::views::keys | std::views::transform(&ChannelId::address),
                          std::inserter(addresses, addresses.end()));
        std::ranges::copy(one->fixed | std::views::keys, std::inserter(addresses, addresses.end()));
    }
    std::set<NodeId> turned;
    for (const Address& address : addresses) {
        const PropertyInfo& info = infoOf(address.property);
        if (info.isAngular() || info.id == Property::Axis) {
            turned.insert(address.owner);
        } else if (info.keyable && !info.isDiscrete() && info.owner != Owner::Layer && info.topic != Topic::Ik) {
            const Value shift = document.stored(address) - Stack(document, pose, address).at(frame);
            Clip& edited = document.clips[clip].edit();
            motion.channel({address}) ? scaleValues(edited.channels.at({address}), 1, shift.x())
                                      : void(edited.fixed[address] = fixedValue(document, motion, address) + shift);
        }
    }
    for (const NodeId node : turned) {
        const Quat change =
            document.node(node).values.rotation() * keyedValues(document, pose, node, frame).rotation().conjugate();
        if (const ChannelId id{{node, Property::Orientation}}; motion.channel(id)) {
            turnKeys(document.clips[clip].edit().channels.at(id), change);
            continue;
        }
        std::vector<double> breaks = keyFrames(motion, channelsOf(motion, {&node, 1}));
        breaks.push_back(motion.start);
        bakeRotation(document, clip, node,
                     [&](double at) { return change * keyedValues(document, motion, node, at).rotation(); },
                     {settledFrames(breaks), bakedDegrees, false, progress});
    }
}

} // namespace keyarc

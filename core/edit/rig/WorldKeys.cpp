#include "core/edit/rig/WorldKeys.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/curves/CurveTools.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/physics/Flier.h"

#include <ranges>

namespace keyarc {
namespace {

/// The node's own values that put it at this place in the world. Its angles are those nearest its keys at the context.
AddressValues valuesForWorld(const Document& document, const EditContext& near, const Pose& pose, NodeId id,
                             const Rigid& world, bool moves)
{
    const NodePose& node = pose.of(id);
    AddressValues values = turnValues(document, near, id, pose.rotationFor(node, world.turn));
    if (const Affine space = pose.parentWorld(node) * node.values.rest(); moves && isInvertible(space.linear())) {
        values.merge(vectorValues(id, Property::Position, space.inverse() * world.place));
    }
    return values;
}

Evaluator evaluatorOf(const Document& document, int clip, std::vector<NodeId> nodes, Secondary physics)
{
    return {excerpt(document, clip, std::move(nodes), physics), 0, physics};
}

/// Both ends, and the whole frames between.
std::vector<double> framesWithin(const FrameRange& range)
{
    std::vector<double> frames{range.start};
    while (frames.back() < range.end) {
        frames.push_back(std::min(std::floor(frames.back()) + 1, range.end));
    }
    return frames;
}

Rigid worldOf(const Pose& pose, NodeId node)
{
    return {pose.worldTurn(pose.of(node)), pose.of(node).origin()};
}

} // namespace

void clearRange(Document& document, const EditContext& context, const Address& address, const FrameRange& range,
                bool blendsOut)
{
    const Shared<Clip> old = document.clips[context.clip];
    const ChannelId id = channelFor(*old, context.layer, address);
    const Value value = playedValue(document, *old, address, range.start);
    std::vector<double> guards{range.start - 1, range.end + 1};
    if (old->cycle && range.end - range.start + 2 > old->period()) {
        guards.clear();
    }
    std::erase_if(guards, [&](double frame) {
        return (!old->cycle && (frame < old->start || frame > old->end)) || (blendsOut && frame > range.end);
    });
    for (const double frame : guards) {
        if (old->channel(id)) {
            insertKeys(document, context.clip, {&id, 1}, frame);
        } else {
            setKey(document, {context.clip, frame, true, context.layer}, address,
                   playedValue(document, *old, address, frame));
        }
    }
    setKey(document, {context.clip, range.start, true, context.layer}, address, value);
    const Clip& clip = *document.clips[context.clip];
    const Curve curve = playedCurve(clip, id);
    std::vector<double> inside = curve.keys.frames();
    std::erase_if(inside, [&](double frame) {
        const double own = frame - clip.roundsTo(range, frame) * clip.period();
        return own <= range.start + frameTolerance || own > range.end + frameTolerance
            || std::abs(frame - keyedFrame(clip, curve, range.start)) < frameTolerance;
    });
    Key first = curve.keys.key(curve.keys.indexAt(keyedFrame(clip, curve, range.start)).value_or(0));
    first.shape = {};
    replaceKeys(document, context.clip, id, curve.keys.changed(inside, {&first, 1}));
}

void keyInWorld(Document& document, const EditContext& context, NodeId node, const FrameRange& range,
                const WorldPath& path, Progress& progress)
{
    requireEditable(document, context.clip, node);
    requireUnwarped(*document.clips[context.clip], node);
    if (range.end < range.start || range.end - range.start > limits::flightFrames) {
        throw Error(
            QString("The range must not end before it starts, or be longer than %1 frames").arg(limits::flightFrames));
    }
    Evaluator evaluator = evaluatorOf(document, context.clip, {node}, path.physics);
    const Pose opening = evaluator.evaluate(range.start);
    EditContext at{context.clip, range.start, true, context.layer};
    std::vector<ChannelId> channels;
    for (const Address& address : valuesForWorld(document, at, opening, node, {}, path.moves) | std::views::keys) {
        if (!acceptsEdits(document, at, address)) {
            throw Error(document.titleOf(address) + " is locked, muted, or outside its layer’s mask");
        }
        clearRange(document, at, address, range);
        channels.push_back(channelFor(*document.clips[context.clip], context.layer, address));
    }
    const double tolerance = 2e-4 / document.unit();
    const std::vector<double> frames = framesWithin(range);
    // A body in flight gives way to the new keys, so they are set again until that has settled.
    for (double missed = HUGE_VAL; missed > tolerance;) {
        at.frame = range.start;
        for (const double frame : frames) {
            progress.report((frame - range.start) / (range.end - range.start + 1));
            const AddressValues values =
                valuesForWorld(document, at, evaluator.evaluate(frame), node, path.at(frame), path.moves);
            at.frame = frame;
            std::ranges::for_each(values, [&](const auto& entry) { setKey(document, at, entry.first, entry.second); });
        }
        evaluator = evaluatorOf(document, context.clip, {node}, path.physics);
        const auto missAt = [&](double frame) {
            return path.moves ? (evaluator.evaluate(frame).of(node).origin() - path.at(frame).place).norm() : 0;
        };
        const double worst = std::ranges::max(frames, {}, missAt);
        if (const double before = std::exchange(missed, missAt(worst)); missed > std::max(0.8 * before, tolerance)) {
            throw Error(QString("On frame %1 a flight, a plant or a constraint places “%2”, so its keys cannot. Choose "
                                "frames outside it, or remove it")
                            .arg(formatNumber(worst), document.node(node).name));
        }
    }
    KeySelection keys = keysBetween(*document.clips[context.clip], channels, range.start, range.end);
    const double scale = std::max(opening.positionSpace(opening.of(node)).col(0).norm(), 1e-9);
    reduceKeys(document, context.clip, keys, {0.02, tolerance / scale}, progress);
}

WorldPath worldPathOf(const Document& document, int clip, NodeId node, Secondary physics)
{
    const auto evaluator = std::make_shared<Evaluator>(evaluatorOf(document, clip, {node}, physics));
    return {[=](double frame) { return worldOf(evaluator->evaluate(frame), node); }, physics};
}

WorldPath stillAt(const Rigid& place)
{
    return {[place](double) { return place; }};
}

NodeId worldSpaceFor(Document& document, NodeId node)
{
    if (document.node(node).parent == noNode) {
        return noNode;
    }
    const QString name = "World Space";
    const auto isStill = [&](const Shared<Node>& other) {
        return other->name.startsWith(name) && other->parent == noNode
            && std::ranges::none_of(document.clips,
                                    [&](const Shared<Clip>& clip) { return clip->animates(other->id); });
    };
    const auto found = std::ranges::find_if(document.nodes, isStill);
    return found != document.nodes.end() ? (*found)->id : addNode(document, NodeType::Empty, name);
}

void bakeIntoSpace(Document& document, const EditContext& context, NodeId node, NodeId parent, const FrameRange& range,
                   Progress& progress)
{
    const Shared<Clip> old = document.clips[context.clip];
    // What a flight moves itself must keep its keyed motion, or the flight would change.
    const bool flown = flownNodesOf(document, *old).contains(node);
    const WorldPath before = worldPathOf(document, context.clip, node, flown ? Secondary::Off : Secondary::Flights);
    const Address link{node, Property::ParentSource};
    const auto after = static_cast<NodeId>(std::lround(playedValue(document, *old, link, range.end).x()));
    const ChannelId switches{link};
    deleteKeys(
        document, context.clip,
        keysBetween(*old, {&switches, old->channel(switches) ? 1U : 0U}, range.start + 2 * frameTolerance, range.end));
    changeParent(document, {context.clip, range.start, true, context.layer}, node, parent);
    if (range.end < old->end) {
        changeParent(document, {context.clip, range.end, true, context.layer}, node, after);
    }
    // The way back leaves an offset, so the keys after the range change too.
    keyInWorld(document, context, node, {range.start, std::max(range.end, old->end)}, before, progress);
}

void snapToSocket(Document& document, const EditContext& context, NodeId node, NodeId socket)
{
    requireEditable(document, context.clip, node);
    changeParent(document, context, node, socket);
    const Pose pose = evaluatorOf(document, context.clip, {node, socket}, Secondary::Flights).evaluate(context.frame);
    const ChannelId switches{{node, Property::ParentSource}};
    const std::vector<double> frames = keyFrames(*document.clips[context.clip], {&switches, 1});
    const auto next = std::ranges::upper_bound(frames, context.frame + frameTolerance);
    const FrameRange held{context.frame,
                          next == frames.end() ? std::max(context.frame, document.clips[context.clip]->end) : *next};
    for (const auto& [address, value] : valuesForWorld(document, context, pose, node, worldOf(pose, socket), true)) {
        clearRange(document, context, address, held);
        for (const double frame : {held.start, held.end}) {
            setKey(document, {context.clip, frame, true, context.layer}, address, value);
        }
    }
}

} // namespace keyarc

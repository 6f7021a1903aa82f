#include "core/edit/keys/Recording.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/SampleFit.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/WorldKeys.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Looping.h"

namespace keyarc {
namespace {

/// The node's position on each whole frame of the range.
std::vector<Value> positionsAlong(const Document& document, int clip, NodeId id, const std::map<double, Vec3>& path,
                                  const FrameRange& range)
{
    const Evaluator evaluator(excerpt(document, clip, {id}, Secondary::Flights), 0, Secondary::Flights);
    std::vector<Value> positions(std::lround(range.end - range.start) + 1);
    for (double frame = range.start; Value& position : positions) {
        const auto next = frame > path.begin()->first ? path.lower_bound(frame) : std::next(path.begin());
        const auto last = std::prev(next);
        const Vec3 place =
            last->second + (next->second - last->second) * (frame - last->first) / (next->first - last->first);
        const Pose pose = evaluator.evaluate(frame++);
        const Affine space = pose.parentWorld(pose.of(id)) * pose.of(id).values.rest();
        position = vectorValue(isInvertible(space.linear()) ? Vec3(space.inverse() * place) : Vec3::Zero());
    }
    return positions;
}

} // namespace

int keyRecording(Document& document, const EditContext& context, NodeId node, const std::map<double, Vec3>& path,
                 double tolerance)
{
    requireEditable(document, context.clip, node);
    requireUnwarped(*document.clips[context.clip], node);
    const FrameRange range =
        path.empty() ? FrameRange() : FrameRange{std::ceil(path.begin()->first), std::floor(path.rbegin()->first)};
    if (range.end <= range.start || range.end - range.start > limits::flightFrames) {
        throw Error(QString("A recording must last from 1 to %1 frames").arg(limits::flightFrames));
    }
    const std::vector<Value> positions = positionsAlong(document, context.clip, node, path, range);
    Box3 box;
    std::ranges::for_each(positions, [&](const Value& position) { box.extend(position.head<3>()); });
    const double allowed = std::max(tolerance * box.diagonal().norm(), 1e-9);
    const std::vector<SampleKnot> knots = fitSamples(positions, {}, [&](int sample, const Value& value) {
                                              return (value - positions[sample]).norm() / allowed;
                                          }).knots;
    for (const Address& address : document.addressesOf(node, Property::Position)) {
        if (!acceptsEdits(document, context, address)
            || (box.sizes()[address.index] < 1e-9 * allowed && !document.clips[context.clip]->animates(address))) {
            continue;
        }
        clearRange(document, context, address, range, true);
        for (const SampleKnot& knot : knots) {
            setKey(document, {context.clip, range.start + knot.sample, true, context.layer}, address,
                   scalarValue(knot.value[address.index]));
        }
        // On a layer the keys are differences, whose slopes the fit does not know.
        const Clip& clip = *document.clips[context.clip];
        if (const ChannelId id = channelFor(clip, context.layer, address); id.layer == baseLayer) {
            const Curve curve = playedCurve(clip, id);
            std::vector<Key> keys;
            for (const SampleKnot& knot : knots) {
                const Handle slope{1, scalarValue(knot.slope[address.index])};
                keys.push_back(
                    curve.keys.key(curve.keys.indexAt(keyedFrame(clip, curve, range.start + knot.sample)).value_or(0)));
                keys.back().shape = {.tangent = Tangent::Free, .in = slope.scaled(-1), .out = slope, .weighted = false};
            }
            std::ranges::sort(keys, {}, &Key::frame);
            keys.erase(std::ranges::unique(keys, {}, &Key::frame).begin(), keys.end());
            replaceKeys(document, context.clip, id, curve.keys.changed({}, keys));
        }
    }
    return static_cast<int>(knots.size());
}

} // namespace keyarc

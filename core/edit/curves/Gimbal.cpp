#include "core/edit/curves/Gimbal.h"

#include "core/curve/Shaping.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

std::vector<ChannelId> angleChannels(const Clip& clip, NodeId node)
{
    std::vector<ChannelId> ids;
    for (int axis = 0; axis < 3; ++axis) {
        if (const ChannelId id{{node, Property::Rotation, axis}}; clip.channel(id)) {
            ids.push_back(id);
        }
    }
    return ids;
}

int filterNode(Document& document, int clip, NodeId node)
{
    const Shared<Clip> old = document.clips[clip];
    const std::vector<ChannelId> ids = angleChannels(*old, node);
    const EulerOrder order = document.node(node).values.angleOrder();
    std::array<Curve, 3> curves;
    for (const ChannelId& id : ids) {
        if (!isEditable(document, clip, id)) {
            return 0;
        }
        curves[id.address.index] = playedCurve(*old, id);
    }
    std::array<std::vector<Key>, 3> changes;
    std::optional<Vec3> last;
    int changed = 0;
    for (const double frame : keyFrames(*old, ids)) {
        Vec3 angles;
        for (int axis = 0; axis < 3; ++axis) {
            angles[axis] = curves[axis].keys.empty() ? fixedValue(document, *old, {node, Property::Rotation, axis}).x()
                                                     : evaluate(curves[axis], frame).x();
        }
        const Vec3 previous = last.value_or(angles);
        const auto unwound = [&](const Vec3& same) -> Vec3 {
            return same + 360 * ((previous - same) / 360).array().round().matrix();
        };
        Vec3 twin = angles.array() + 180;
        twin[axesOf(order)[1]] = 180 - angles[axesOf(order)[1]];
        // The other Euler solution changes all three angles, so all three must have curves.
        const bool flips =
            ids.size() == 3 && (unwound(twin) - previous).norm() < (unwound(angles) - previous).norm() - 1e-9;
        const Vec3 filtered = unwound(flips ? twin : angles);
        last = filtered;
        changed += filtered != angles ? 1 : 0;
        for (int axis = 0; axis < 3; ++axis) {
            const auto index = curves[axis].keys.indexAt(frame);
            if (filtered[axis] != angles[axis] && (index || flips)) {
                Key& key = changes[axis].emplace_back(index ? curves[axis].keys.key(*index) : Key{frame});
                key.value = scalarValue(filtered[axis]);
                if (flips && axis == axesOf(order)[1]) {
                    key.shape.in.value *= -1;
                    key.shape.out.value *= -1;
                }
            }
        }
    }
    for (const ChannelId& id : ids) {
        if (const auto& keys = changes[id.address.index]; !keys.empty()) {
            replaceKeys(document, clip, id, curves[id.address.index].keys.changed({}, keys));
        }
    }
    return changed;
}

} // namespace

int filterEuler(Document& document, int clip, std::span<const NodeId> nodes)
{
    int changed = 0;
    for (const NodeId node : nodes) {
        changed += document.node(node).values.usesEuler() ? filterNode(document, clip, node) : 0;
    }
    return changed;
}

OrderAdvice adviseOrder(const Document& document, NodeId node, const Quat& now)
{
    constexpr int samples = 240;
    std::vector<Quat> turns{now};
    for (const Shared<Clip>& clip : document.clips) {
        const auto stackOf = [&](int axis) { return Stack(document, *clip, {node, Property::Rotation, axis}); };
        const std::array stacks{stackOf(0), stackOf(1), stackOf(2)};
        for (int step = 0; step <= (angleChannels(*clip, node).empty() ? 0 : samples); ++step) {
            const double frame = std::lerp(clip->start, clip->end, static_cast<double>(step) / samples);
            turns.push_back(fromEuler({stacks[0].at(frame).x(), stacks[1].at(frame).x(), stacks[2].at(frame).x()},
                                      document.node(node).values.angleOrder()));
        }
    }
    OrderAdvice advice{safestOrder(turns), 90};
    for (const Quat& turn : turns) {
        advice.margin = std::min(advice.margin, gimbalMargin(turn, advice.order));
    }
    return advice;
}

} // namespace keyarc

#include "core/edit/routes/Chase.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/view/Navigation.h"

namespace keyarc {
namespace {

ChannelId timingOf(NodeId node)
{
    return {{node, Property::Progress}};
}

/// `lag` is a share of the path.
void copyTiming(Document& document, int clip, NodeId camera, NodeId leader, double lag)
{
    const Curve curve = playedCurve(*document.clips[clip], timingOf(leader));
    std::vector<Key> keys = curve.keys.all();
    for (Key& key : keys) {
        key.value.x() -= lag;
        key.shape.anchor.reset();
    }
    const Curve& stored = document.clips[clip]->channel(timingOf(leader))->curve;
    const std::pair ends(stored.before, stored.after);
    replaceKeys(document, clip, timingOf(camera), KeyList(curve.kind(), keys));
    Curve& own = document.clips[clip].edit().channels.at(timingOf(camera)).curve;
    std::tie(own.before, own.after) = ends;
}

/// How far the camera's progress trails the leader's. Empty unless their keys differ by only that constant.
std::optional<double> lagOf(const Clip& clip, NodeId camera, NodeId leader)
{
    const std::vector<Key> own = playedCurve(clip, timingOf(camera)).keys.all();
    const std::vector<Key> ahead = playedCurve(clip, timingOf(leader)).keys.all();
    const double lag = ahead.front().value.x() - own.front().value.x();
    const auto follows = [lag](const Key& key, Key other) {
        other.shape.anchor.reset();
        return std::abs(key.frame - other.frame) < frameTolerance && key.shape == other.shape
            && std::abs(other.value.x() - key.value.x() - lag) < 1e-9;
    };
    return std::ranges::equal(own, ahead, follows) ? std::optional(lag) : std::nullopt;
}

} // namespace

void chase(Document& document, const EditContext& context, NodeId camera, NodeId leader)
{
    const Pose pose = Evaluator(document, context.clip).evaluate(context.frame);
    const Route& route = *pose.of(leader).pathState->route;
    const double size = framingBox(pose, {&leader, 1}).diagonal().norm();
    const double gap = std::min(size > 0 ? 2 * size : HUGE_VAL, route.length() / 6);
    // An open path has nothing before its start, so there the camera trails by a position offset, not a lag.
    const double lag = route.isClosed() && gap > 0 ? gap / route.length() : 0;
    if (document.clips[context.clip]->channel(timingOf(leader))) {
        copyTiming(document, context.clip, camera, leader, lag);
    }
    for (const auto& [address, value] : vectorValues(camera, Property::Position, {0, 0.3 * gap, lag > 0 ? 0 : gap})) {
        storeForClip(document, context.clip, address, value);
    }
    aimAt(document, context.clip, camera, leader);
}

void keepChasing(Document& document, int clip, const Document& before)
{
    const Clip& old = *before.clips[clip];
    for (const Shared<Node>& node : document.nodes) {
        const NodeId camera = node->id;
        if (node->type != NodeType::Camera || !isEditable(document, clip, timingOf(camera))) {
            continue;
        }
        const Clip& now = *document.clips[clip];
        const NodeId leader = linkOf(document, now, camera, Property::Aim);
        const NodeId path = linkOf(document, now, camera, Property::RoutePath);
        const auto isTimed = [&](NodeId id) { return old.channel(timingOf(id)) && now.channel(timingOf(id)); };
        if (leader == noNode || path == noNode || !isTimed(camera) || !isTimed(leader)
            || linkOf(document, now, leader, Property::RoutePath) != path) {
            continue;
        }
        const auto isRetimed = [&](NodeId id) {
            return playedCurve(old, timingOf(id)) != playedCurve(now, timingOf(id));
        };
        if (const auto lag = isRetimed(leader) && !isRetimed(camera) ? lagOf(old, camera, leader) : std::nullopt) {
            copyTiming(document, clip, camera, leader, *lag);
        }
    }
}

} // namespace keyarc

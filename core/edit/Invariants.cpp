#include "core/edit/Invariants.h"

#include "core/base/Error.h"
#include "core/edit/art/Shapes.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/Chase.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/Warps.h"
#include "core/physics/Masses.h"
#include "core/sequence/Sequence.h"

#include <ranges>
#include <set>
#include <utility>

namespace keyarc {
namespace {

/// An anchor whose progress the edit left alone keeps its place on the route, and its progress is recomputed. Any other
/// anchor moves to the place that its progress gives.
void keepAnchors(Document& document, int clip, const ChannelId& id, const Channel* old,
                 const std::function<Document(NodeId)>& excerptOf)
{
    const Channel channel = document.clips[clip]->channels.at(id);
    std::set<double> oldValues;
    for (const Key& key : old ? old->curve.keys.all() : std::vector<Key>()) {
        if (key.shape.anchor) {
            oldValues.insert(key.value.x());
        }
    }
    const NodeId node = id.address.owner;
    std::function<std::shared_ptr<const Route>(double)> routeAt;
    std::vector<Key> changed;
    for (Key key : channel.curve.keys.all()) {
        if (!key.shape.anchor) {
            continue;
        }
        if (!routeAt) {
            routeAt = routesOf(excerptOf(node), 0, node);
        }
        const std::shared_ptr<const Route> route = routeAt(key.frame + channel.offset);
        double& value = key.value.x();
        const double held = route->progressOf(*key.shape.anchor);
        const double rounds = route->isClosed() || document.clips[clip]->cycle ? std::round(value - held) : 0;
        if (std::abs(held + rounds - value) < 1e-10) {
            continue;
        }
        if (oldValues.contains(value)) {
            value = held + rounds;
            changed.push_back(key);
        } else if (const double place = route->parameterOf(value); std::exchange(*key.shape.anchor, place) != place) {
            changed.push_back(key);
        }
    }
    if (!changed.empty()) {
        document.clips[clip].edit().channels.at(id).curve.keys = channel.curve.keys.changed({}, changed);
    }
}

/// An IK target or pole that is unparented, or hangs from a node above the root, must gain the root motion too, or the
/// body would walk away from its feet.
void updateFollowers(Document& document, int index, const Clip* old)
{
    const Clip& clip = *document.clips[index];
    // An excerpt that lacks the root keeps the followers' root motion that it was given.
    if (!clip.cycle || clip.period() <= 0 || (clip.cycle->root != noNode && !document.find(clip.cycle->root))) {
        return;
    }
    Cycle cycle{clip.cycle->root, clip.cycle->rootMotion};
    std::vector<NodeId> nodes;
    for (const Limb& limb :
         cycle.root == noNode || cycle.rootMotion.isZero(0) ? std::vector<Limb>() : limbsOf(document, clip)) {
        std::ranges::copy_if(std::array{limb.target, limb.pole}, std::back_inserter(nodes), [&](NodeId id) {
            const NodeId parent = id == noNode ? noNode : document.node(id).parent;
            return id != noNode && id != cycle.root && document.isWithin(limb.tip, cycle.root)
                && (parent == noNode || (parent != cycle.root && document.isWithin(cycle.root, parent)));
        });
    }
    if (!nodes.empty()) {
        nodes.push_back(cycle.root);
        const Pose pose = Evaluator(excerpt(document, index, nodes), 0).evaluate(clip.start);
        const Vec3 rootMotion = pose.positionSpace(pose.of(cycle.root)) * cycle.rootMotion;
        for (const NodeId id : nodes) {
            const NodePose& node = pose.of(id);
            if (const Mat3 space = pose.positionSpace(node); id != cycle.root && isInvertible(space) && !node.pathState
                && !hasParentConstraint(document, clip, id)) {
                const Vec3 own = space.inverse() * rootMotion;
                cycle.followers[id] = (own.array().abs() < 1e-6 * own.norm()).select(0.0, own);
            }
        }
    }
    // Root motion is applied through keys, so a node that has just lost all of them gets one back.
    const auto lostKeys = [&](NodeId id) {
        return id != noNode
            && std::ranges::any_of(document.addressesOf(id, Property::Position), [&](const Address& address) {
                   return clip.rootMotionOf(address) != 0 && !clip.channel({address}) && old && old->channel({address});
               });
    };
    if (cycle != clip.cycle || lostKeys(cycle.root)
        || std::ranges::any_of(cycle.followers | std::views::keys, lostKeys)) {
        setCycle(document, index, cycle);
    }
}

void forgetDeletedNodes(Document& document, const Document& before)
{
    if (std::ranges::all_of(before.nodes, [&](const Shared<Node>& node) { return document.find(node->id); })) {
        return;
    }
    for (Shared<Clip>& clip : document.clips) {
        if (!clip->tracks.empty() || !clip->layers.empty() || !clip->warped.empty() || !clip->flights.empty()) {
            replaceNamedNodes(clip.edit(), [&](NodeId id) { return document.find(id) ? id : noNode; });
        }
    }
}

/// Strips take the base's place, so an edit that keys the base under them would seem to have worked, and do nothing.
void refuseHiddenKeys(const Document& document, const Clip& clip, const Clip& old)
{
    if (!clip.strips.motion || clip.tracks != old.tracks) {
        return;
    }
    for (const ChannelId& id : clip.channels | std::views::keys) {
        if (id.layer == baseLayer && !old.channel(id) && clip.stripsPlay(id.address)) {
            throw Error(QString("Strips play %1 in “%2”, so its keys cannot be rewritten. Bake that clip first")
                            .arg(document.titleOf(id.address), clip.name));
        }
    }
}

} // namespace

void restoreInvariants(Document& document, const Document& before)
{
    forgetDeletedNodes(document, before);
    startGradients(document, before);
    requireSoundLinks(document);
    linkFlights(document);
    for (int index = 0; index < std::ssize(document.clips); ++index) {
        updateFollowers(document, index,
                        before.clips.size() == document.clips.size() ? &*before.clips[index] : nullptr);
        std::vector<ChannelId> timings;
        std::ranges::copy_if(document.clips[index]->channels | std::views::keys, std::back_inserter(timings),
                             [](const ChannelId& id) { return id.address.property == Property::Progress; });
        // A new frame rate moves keys, so anchors whose places are frames of a trajectory must be found again.
        const Clip* old = before.clips.size() == document.clips.size() && before.fps == document.fps
            ? &*before.clips[index]
            : nullptr;
        // Anchoring changes no route, so every excerpt can be cut from the document as it is now.
        std::optional<Document> source;
        std::optional<Excerpter> parts;
        const auto excerptOf = [&](NodeId node) {
            return (parts ? *parts : parts.emplace(source.emplace(document), index)).of({node});
        };
        for (const ChannelId& id : timings) {
            const NodeId node = id.address.owner;
            const Address path{node, Property::RoutePath};
            const bool sameRoute = old && before.find(node)
                && fixedValue(before, *old, path) == fixedValue(document, *document.clips[index], path);
            if (id.layer == baseLayer) {
                keepAnchors(document, index, id, sameRoute ? old->channel(id) : nullptr, excerptOf);
            }
        }
        if (old && timings.size() > 1) {
            keepChasing(document, index, before);
        }
    }
    linkWarps(document);
    linkStrips(document);
    for (std::size_t index = 0; index < document.clips.size() && before.clips.size() == document.clips.size();
         ++index) {
        refuseHiddenKeys(document, *document.clips[index], *before.clips[index]);
    }
}

} // namespace keyarc

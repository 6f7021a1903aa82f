#include "core/edit/routes/TrailDrivers.h"

#include "core/edit/rig/Planting.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Links.h"
#include "core/eval/rig/Character.h"

#include <set>

namespace keyarc {
namespace {

/// The node whose motion the traced point follows: for a vertex of a skin, the joint with most weight there.
NodeId tracedBearer(const Node& node)
{
    const int vertex = node.tracedVertex();
    if (!node.skin || vertex < 0) {
        return node.id;
    }
    Eigen::Index heaviest = 0;
    node.geometry()->weights.col(vertex).maxCoeff(&heaviest);
    return node.skin->joints.at(node.geometry()->joints(heaviest, vertex));
}

/// Whether the node's position keys differ by more than the rounding noise of imported keys.
bool hasMovingPosition(const Clip& clip, NodeId node)
{
    return std::ranges::any_of(clip.channels.ofNode(node), [](const auto& entry) {
        const KeyList& keys = entry.second.curve.keys;
        return entry.first.address.property == Property::Position
            && std::ranges::any_of(std::views::iota(0, keys.size()), [&](int index) {
                   return (keys.value(index) - keys.value(0)).norm() > 1e-5 * std::max(keys.value(0).norm(), 1.0);
               });
    });
}

/// The node that moves this one at the frame: the source of a position or parent constraint at full weight, or else its
/// parent. It is noNode if the node follows a path, or is not a joint and moves by its own keys.
NodeId carrierAt(const Document& document, const Clip& clip, NodeId id, double frame)
{
    const auto played = [&](Property property) { return playedValue(document, clip, {id, property}, frame).x(); };
    for (const auto& [link, weight] : {std::pair(Property::PositionSource, Property::PositionWeight),
                                       std::pair(Property::ParentSource, Property::ParentWeight)}) {
        if (played(link) != noNode && played(weight) >= 1) {
            return static_cast<NodeId>(played(link));
        }
    }
    const Node& node = document.node(id);
    const bool free =
        played(Property::RoutePath) != noNode || (node.type != NodeType::Joint && hasMovingPosition(clip, id));
    return free ? noNode : node.parent;
}

/// The nearest tip in IK that is the traced node or moves it.
NodeId carryingTip(const Document& document, const Clip& clip, const Node& traced, TrailSpace space, double frame)
{
    std::set<NodeId> passed;
    for (NodeId id = tracedBearer(traced); document.find(id) && passed.insert(id).second;
         id = space == TrailSpace::Parent ? noNode : carrierAt(document, clip, id, frame)) {
        if (linkOf(document, clip, id, Property::IkTarget) != noNode && !chainAbove(document, clip, id, 1).empty()
            && (playedValue(document, clip, {id, Property::IkBlend}, frame).x() > 0
                || (id != traced.id && plantAt(clip, id, frame) >= 0))) {
            return id;
        }
    }
    return noNode;
}

/// Whether the node is a finger: a joint near the tip, driven by keyed joints on one of several branches below it.
bool isFinger(const Document& document, const Clip& clip, NodeId node, NodeId tip, std::span<const ChannelId> drivers)
{
    if (document.node(node).type != NodeType::Joint || drivers.empty()) {
        return false;
    }
    const auto fromTip = [&](NodeId id) {
        return (restWorld(document, id).translation() - restWorld(document, tip).translation()).norm();
    };
    const auto bones = static_cast<int>(fixedValue(document, clip, {tip, Property::IkChain}).x());
    const NodeId top = drivers.back().address.owner;
    return top != node && top != tip && document.isWithin(top, tip)
        && limbChildren(document, document.node(top).parent).size() > 1
        && fromTip(node) < fromTip(chainAbove(document, clip, tip, bones).front()) / 2;
}

} // namespace

TrailDrivers trailDrivers(const Document& document, int clipIndex, int layer, NodeId node, TrailSpace space,
                          double frame)
{
    const Clip& clip = *document.clips[clipIndex];
    std::vector<ChannelId> own = driversOf(document, clipIndex, layer, node, space, frame);
    const NodeId tip = carryingTip(document, clip, document.node(node), space, frame);
    if (tip == noNode || isFinger(document, clip, node, tip, own)) {
        return {std::move(own)};
    }
    TrailDrivers drivers{.target = linkOf(document, clip, tip, Property::IkTarget)};
    for (int axis = 0; axis < 3; ++axis) {
        const Address position{drivers.target, Property::Position, axis};
        if (const ChannelId id{position, clip.keyedLayer(layer, position)}; clip.channel(id)) {
            drivers.channels.push_back(id);
        }
    }
    return drivers;
}

} // namespace keyarc

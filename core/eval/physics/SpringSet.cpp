#include "core/eval/physics/SpringSet.h"

#include "core/eval/Track.h"

#include <ranges>

namespace keyarc {
namespace {

/// By node index, the topmost joint at or above the node, or else its topmost ancestor.
std::vector<NodeId> skeletonsOf(const Document& document, std::span<const int> order)
{
    std::vector<NodeId> tops(document.nodes.size());
    for (const int index : order) {
        const Node& node = *document.nodes[index];
        const NodeId above = node.parent == noNode ? node.id : tops[document.indexOf(node.parent)];
        tops[index] = node.type == NodeType::Joint && document.node(above).type != NodeType::Joint ? node.id : above;
    }
    return tops;
}

double meanScaleOf(const NodePose& node)
{
    return node.world.linear().norm() / std::numbers::sqrt3;
}

} // namespace

bool isSprung(const Document& document, const Clip& clip, const Node& node)
{
    const Address amount{node.id, Property::Spring};
    return clip.sprung && !hasControlGrid(node.type)
        && (clip.animates(amount) || fixedValue(document, clip, amount).x() != 0);
}

Vec3 leafTipOf(const Node& node)
{
    if (const Vec3 middle = node.values.geometry().translation(); node.geometry() && !middle.isZero(0)) {
        return 2 * middle;
    }
    // It carries on the line of the bone before it.
    const Affine local = node.values.local();
    return isInvertible(local.linear()) ? Vec3(local.linear().inverse() * local.translation()) : Vec3::Zero();
}

std::vector<SpringSet> springSetsOf(const Document& document, const Clip& clip)
{
    // Only a scene that mentions a spring somewhere is searched.
    const auto isAmount = [](const Address& address) { return address.property == Property::Spring; };
    if (std::ranges::none_of(document.nodes, [](const auto& node) { return node->values.flag(Property::Spring); })
        && std::ranges::none_of(clip.fixed | std::views::keys, isAmount)
        && std::ranges::none_of(clip.stripAddresses(), isAmount)
        && std::ranges::none_of(clip.channels | std::views::keys, isAmount, &ChannelId::address)) {
        return {};
    }
    const std::vector<int> order = parentsFirst(document);
    const std::vector<NodeId> skeletons = skeletonsOf(document, order);
    std::vector<NodeId> children(document.nodes.size(), noNode);
    for (const Shared<Node>& node : document.nodes | std::views::reverse) {
        node->parent != noNode ? void(children[document.indexOf(node->parent)] = node->id) : void();
    }
    // By depth and then by id, so that an excerpt lists them as its document does.
    std::vector<std::pair<int, int>> sorted(order.size());
    for (const int index : order) {
        const int parent = document.indexOf(document.nodes[index]->parent);
        sorted[index] = {parent < 0 ? 0 : sorted[parent].first + 1, index};
    }
    std::ranges::sort(sorted);

    std::map<NodeId, SpringSet> sets;
    std::vector<int> nearest(document.nodes.size(), -1); // The joint of its set that moves each node.
    for (const int index : sorted | std::views::values) {
        const Node& node = *document.nodes[index];
        const int parent = document.indexOf(node.parent);
        nearest[index] = parent >= 0 && skeletons[parent] == skeletons[index] ? nearest[parent] : -1;
        if (isSprung(document, clip, node)) {
            std::vector<SpringSet::Joint>& joints = sets[skeletons[index]].joints;
            const double angle = fixedValue(document, clip, {node.id, Property::SpringAngle}).x();
            joints.push_back({node.id, children[index], leafTipOf(node), nearest[index], std::cos(toRadians(angle))});
            nearest[index] = static_cast<int>(joints.size()) - 1;
        }
    }
    // A skeleton with springs keeps its colliders to itself, so that the cost of a crowd grows with its size.
    for (int index = 0; index < std::ssize(document.nodes); ++index) {
        if (const Node& node = *document.nodes[index];
            node.values.flag(Property::ColliderRadius) && nearest[index] < 0) {
            const auto own = sets.equal_range(skeletons[index]);
            const bool shared = own.first == own.second;
            std::for_each(shared ? sets.begin() : own.first, shared ? sets.end() : own.second,
                          [&](auto& entry) { entry.second.colliders.push_back(node.id); });
        }
    }
    const auto all = sets | std::views::values;
    return {all.begin(), all.end()};
}

Capsule colliderOf(const NodePose& node)
{
    return {node.world * node.values.vector(Property::ColliderStart),
            node.world * node.values.vector(Property::ColliderEnd),
            node.values.number(Property::ColliderRadius) * meanScaleOf(node)};
}

std::vector<NodeId> SpringSet::tops() const
{
    std::vector<NodeId> all(joints.size());
    std::ranges::transform(joints, all.begin(), &Joint::node);
    return all;
}

std::vector<NodeId> SpringSet::sources() const
{
    std::vector<NodeId> all = tops();
    std::ranges::transform(joints, std::back_inserter(all), &Joint::child);
    std::ranges::copy(colliders, std::back_inserter(all));
    return all;
}

SpringSet::Drive SpringSet::driveOf(const Pose& pose) const
{
    Drive drive{.floor = pose.scene.number(Property::FloorHeight),
                .flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD};
    const Vec3 kept(1, 1, drive.flat ? 0 : 1);
    drive.wind = pose.scene.vector(Property::Wind).cwiseProduct(kept) / pose.scene.number(Property::Unit);
    drive.bones.reserve(joints.size());
    for (const Joint& joint : joints) {
        const NodePose& node = pose.of(joint.node);
        const Vec3 tip = joint.child == noNode ? node.world * joint.tip : pose.of(joint.child).origin();
        drive.bones.push_back({node.origin().cwiseProduct(kept), tip.cwiseProduct(kept),
                               node.values.number(Property::Spring),
                               node.values.number(Property::SpringRadius) * meanScaleOf(node), joint.leastCosine,
                               node.values.flag(Property::SpringCollides)});
    }
    drive.capsules.reserve(colliders.size());
    for (const NodeId id : colliders) {
        const Capsule capsule = colliderOf(pose.of(id));
        drive.capsules.push_back({capsule.start.cwiseProduct(kept), capsule.end.cwiseProduct(kept), capsule.radius});
    }
    return drive;
}

} // namespace keyarc

#include "core/edit/physics/SpringEdits.h"

#include "core/edit/keys/Setting.h"
#include "core/eval/physics/SpringSet.h"
#include "core/eval/rig/Character.h"
#include "core/eval/surface/BodyParts.h"
#include "core/geometry/Solvers.h"
#include "core/physics/Masses.h"

#include <ranges>

namespace keyarc {
namespace {

double quantileOf(std::vector<double> values, double share)
{
    const auto at = values.begin() + std::lround(share * double(values.size() - 1));
    std::ranges::nth_element(values, at);
    return *at;
}

/// A capsule along the longest axis of the points, with the most of them just outside it.
Capsule capsuleRound(std::span<const Vec3> points, bool flat)
{
    Vec3 mean = Vec3::Zero();
    std::ranges::for_each(points, [&](const Vec3& point) { mean += point / double(points.size()); });
    Mat3 spread = Mat3::Zero();
    std::ranges::for_each(points, [&](const Vec3& point) { spread += (point - mean) * (point - mean).transpose(); });
    const Mat3 axes = eigenvectorsOf(spread);
    Vec3 middle;
    Vec3 half;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> along(points.size());
        std::ranges::transform(points, along.begin(),
                               [&](const Vec3& point) { return axes.col(axis).dot(point - mean); });
        middle[axis] = (quantileOf(along, 0.98) + quantileOf(along, 0.02)) / 2;
        half[axis] = quantileOf(along, 0.98) - middle[axis];
    }
    const double radius = flat ? half.y() : (half.x() + half.y()) / 2;
    const Vec3 centre = mean + axes * middle;
    // The capsules of a limb overlap at its joints, and a ball's stays a ball.
    const Vec3 reach = axes.col(2) * std::max(std::min(half.z() - 0.6 * radius, 2 * (half.z() - radius)), 0.0);
    return {centre - reach, centre + reach, radius};
}

/// In world space, at rest.
std::map<NodeId, Capsule> fittedCapsules(const Pose& rest, NodeId top, const std::function<bool(NodeId)>& isFirm)
{
    const Document& document = *rest.document;
    std::map<NodeId, SurfacePart> parts = bodyPartsOf(rest, top);
    std::erase_if(parts, [&](const auto& entry) { return !isFirm(entry.first); });
    double volume = 0;
    std::ranges::for_each(parts | std::views::values, [&](const SurfacePart& part) { volume += part.volume; });
    std::map<NodeId, Capsule> capsules;
    for (const auto& [id, part] : parts) {
        if (part.volume > 0.008 * volume) {
            capsules[id] = capsuleRound(part.points, document.scene.choice<Space>(Property::Space) == Space::TwoD);
        }
    }
    for (const Mass& mass : parts.empty() ? bodyOf(document, top).masses : std::vector<Mass>()) {
        const NodePose& node = rest.of(mass.node);
        if (const double radius = 0.7 * mass.radius * node.world.linear().col(0).norm();
            isFirm(mass.node) && radius > 0) {
            capsules[mass.node] = {node.origin(), node.world * (2 * mass.centre), radius};
        }
    }
    return capsules;
}

} // namespace

std::map<NodeId, double> chainJointsOf(const Document& document, std::span<const NodeId> tops)
{
    std::set<NodeId> skinned;
    std::set<NodeId> parents;
    for (const Shared<Node>& node : document.nodes) {
        parents.insert(node->parent);
        for (Eigen::Index at = 0; node->skin && at < node->mesh->weights.size(); ++at) {
            node->mesh->weights(at) > 0 ? void(skinned.insert(node->skin->joints[node->mesh->joints(at)])) : void();
        }
    }
    const std::vector<NodeId> branch = document.branches(tops);
    const bool jointed =
        std::ranges::any_of(branch, [&](NodeId id) { return document.node(id).type == NodeType::Joint; });
    std::map<NodeId, std::pair<int, int>> counts; // The joints above each in its chain, and the most below it.
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        const bool bends = jointed ? node.type == NodeType::Joint : !hasControlGrid(node.type) && !node.skin;
        const bool ends = !parents.contains(node.id)
            && (leafTipOf(node).isZero(0) || !(node.geometry() || skinned.contains(node.id)));
        if (bends && !ends && std::ranges::binary_search(branch, node.id) && document.isEditable(node.id)) {
            counts[node.id].first = counts.contains(node.parent) ? counts[node.parent].first + 1 : 0;
            int below = 0;
            for (NodeId above = node.parent; counts.contains(above); above = document.node(above).parent) {
                counts[above].second = std::max(counts[above].second, ++below);
            }
        }
    }
    std::map<NodeId, double> places;
    for (const auto& [id, count] : counts) {
        places[id] = double(count.first) / std::max(count.first + count.second, 1);
    }
    return places;
}

void addSprings(Document& document, const std::map<NodeId, double>& joints, const SpringChain& chain)
{
    using enum Property;
    for (const auto& [id, place] : joints) {
        PropertyValues& values = document.editNode(id).values;
        values.setNumber(Spring, values.flag(Spring) ? values.number(Spring) : 1);
        values.setNumber(SpringFrequency, std::lerp(chain.frequency[0], chain.frequency[1], place));
        values.setNumber(SpringDamping, std::lerp(chain.damping[0], chain.damping[1], place));
        values.setNumber(SpringGravity, chain.gravity);
        values.setNumber(SpringDrag, chain.drag);
        values.setNumber(SpringAngle, chain.angle);
        values.setNumber(SpringCollides, chain.collides ? 1 : 0);
    }
    const Pose rest = storedPose(document);
    for (const SpringSet& set : springSetsOf(document, Clip())) {
        for (auto joint = set.joints.begin(); const SpringSet::Drive::Place& bone : set.driveOf(rest).bones) {
            const NodePose& node = rest.of(joint++->node);
            if (joints.contains(node.node->id) && chain.collides && bone.radius == 0
                && isInvertible(node.world.linear())) {
                const double length = (node.world.linear().inverse() * (bone.tip - bone.origin)).norm();
                document.editNode(node.node->id).values.setNumber(SpringRadius, 0.15 * length);
            }
        }
    }
}

void resetTopic(Document& document, std::span<const NodeId> nodes, Topic topic)
{
    const auto goes = [&](const Address& address) {
        return infoOf(address.property).topic == topic && std::ranges::count(nodes, address.owner) > 0;
    };
    for (const PropertyInfo& info : properties()) {
        for (const NodeId id : info.topic == topic ? nodes : std::span<const NodeId>()) {
            if (!std::ranges::equal(document.node(id).values.numbers(info.id), info.defaults)) {
                for (int index = 0; const double number : info.defaults) {
                    document.editNode(id).values.set(info.id, index++, scalarValue(number));
                }
            }
        }
    }
    for (Shared<Clip>& shared : document.clips) {
        Clip clip = *shared;
        clip.channels.eraseIf([&](const ChannelId& id) { return goes(id.address); });
        const auto erase = [&](AddressValues& values) {
            std::erase_if(values, [&](const auto& entry) { return goes(entry.first); });
        };
        erase(clip.fixed);
        std::ranges::for_each(clip.unkeyed | std::views::values, erase);
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
        if (clip != *shared) {
            shared = Shared(std::move(clip));
        }
    }
}

int fitColliders(Document& document, NodeId top)
{
    resetTopic(document, document.branches({&top, 1}), Topic::Collider);
    const Pose rest = storedPose(document);
    std::vector<NodeId> joints;
    std::vector<SpringSet::Drive::Place> bones;
    for (const SpringSet& set : springSetsOf(document, Clip())) {
        std::ranges::copy(set.tops(), std::back_inserter(joints));
        std::ranges::copy(set.driveOf(rest).bones, std::back_inserter(bones));
    }
    const std::vector<NodeId> sprung = document.branches(joints);
    int count = 0;
    for (auto [id, capsule] :
         fittedCapsules(rest, top, [&](NodeId node) { return !std::ranges::binary_search(sprung, node); })) {
        // It must push no bone at rest, so it shrinks by up to half, then the bone thins, and then it shrinks further.
        const double fitted = capsule.radius;
        for (auto joint = joints.begin(); SpringSet::Drive::Place& bone : bones) {
            const NodeId owner = *joint++;
            const double gap = capsule.gapTo({bone.origin, bone.tip, bone.radius});
            const bool leadsOut =
                gap > capsule.gapTo({bone.origin, bone.origin, bone.radius}) - 0.02 * (bone.tip - bone.origin).norm();
            if (gap >= 0 || leadsOut || !bone.collides) {
                continue;
            }
            const double thinning = std::clamp(-gap - std::max(capsule.radius - fitted / 2, 0.0), 0.0, bone.radius);
            capsule.radius += gap + thinning;
            if (thinning > 0) {
                PropertyValues& values = document.editNode(owner).values;
                values.setNumber(Property::SpringRadius,
                                 values.number(Property::SpringRadius) * (1 - thinning / bone.radius));
                bone.radius -= thinning;
            }
        }
        const Affine world = withDepth(rest.of(id).world);
        if (isInvertible(world.linear()) && capsule.radius > 0) {
            PropertyValues& values = document.editNode(id).values;
            values.setNumber(Property::ColliderRadius, capsule.radius * std::numbers::sqrt3 / world.linear().norm());
            values.setVector(Property::ColliderStart, world.inverse() * capsule.start);
            values.setVector(Property::ColliderEnd, world.inverse() * capsule.end);
            ++count;
        }
    }
    return count;
}

} // namespace keyarc

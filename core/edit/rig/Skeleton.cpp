#include "core/edit/rig/Skeleton.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/Refusals.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/PairChecks.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Track.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Reaching.h"
#include "core/eval/rig/Symmetry.h"
#include "core/geometry/RouteFrames.h"

namespace keyarc {
namespace {

/// Whether the joint has no children, skin or keys, so that rotating it changes nothing else.
bool isBare(const Document& document, NodeId joint)
{
    return std::ranges::none_of(document.nodes,
                                [&](const Shared<Node>& node) {
                                    return node->parent == joint
                                        || (node->skin && std::ranges::count(node->skin->joints, joint) > 0);
                                })
        && std::ranges::all_of(document.clips,
                               [&](const Shared<Clip>& clip) { return channelsOf(*clip, {&joint, 1}).empty(); });
}

/// Converts a joint's values to local axes whose X is reversed.
void flipOwnValues(PropertyValues& values)
{
    const Vec3 turns(1, -1, -1);
    const Vec3 low = values.vector(Property::LimitMin).cwiseProduct(turns);
    const Vec3 high = values.vector(Property::LimitMax).cwiseProduct(turns);
    values.setVector(Property::LimitMin, low.cwiseMin(high));
    values.setVector(Property::LimitMax, low.cwiseMax(high));
    values.setVector(Property::Position, values.vector(Property::Position).cwiseProduct(-turns));
    values.setVector(Property::Rotation, values.vector(Property::Rotation).cwiseProduct(turns));
    values.setVector(Property::Axis, values.vector(Property::Axis).cwiseProduct(turns));
    values.set(Property::Orientation, 0, values.get(Property::Orientation, 0).cwiseProduct(Vec4(1, -1, -1, 1)));
}

void nameSides(Document& document, int clip, NamePool& names, NodeId node, NodeId copy, bool left)
{
    if (!sideOf(document.node(node).name)) {
        requireEditable(document, clip, node);
        document.editNode(node).name = names.take(document.node(node).name + (left ? " L" : " R"));
    }
    const QString name = document.node(node).name;
    document.editNode(copy).name = names.take(sideOf(name).value_or(SidedName{.other = name}).other);
}

/// The joint's angles at rest and on every key.
Box3 anglesUsedBy(const Document& document, NodeId joint)
{
    Box3 used(document.node(joint).values.vector(Property::Rotation));
    for (const Shared<Clip>& clip : document.clips) {
        std::vector<double> frames = keyFrames(*clip, channelsOf(*clip, {&joint, 1}));
        frames.push_back(clip->start);
        for (int axis = 0; axis < 3; ++axis) {
            const Stack angle(document, *clip, {joint, Property::Rotation, axis});
            for (const double frame : frames) {
                used.min()[axis] = std::min(used.min()[axis], angle.at(frame).x());
                used.max()[axis] = std::max(used.max()[axis], angle.at(frame).x());
            }
        }
    }
    return used;
}

struct Flexing {
    int axis;
    Vec2 range; ///< Degrees from the rest pose, at which the limb is straight and at which it is folded.
};

/// Empty unless the joint has a bone on each side.
std::optional<Flexing> flexingOf(const Document& document, NodeId joint)
{
    const std::vector<NodeId> children = limbChildren(document, joint);
    if (children.empty() || document.node(joint).parent == noNode) {
        return {};
    }
    const Pose rest = restPose(document);
    const Limb limb{.tip = children.front(), .joints = {document.node(joint).parent, joint}};
    const Bones chain = bonesOf(rest, chainOf(limb));
    const PlacedBones placement(chain);
    const Vec3 upper = placement.origin(1);
    const Vec3 folding = (chain[0].turn * guessBend(document, rest, limb).bend).cross(upper).normalized();
    const double bent = toDegrees(angleAbout(folding, upper, placement.tip() - upper));
    const Vec3 own = placement.turns[1].conjugate() * folding;
    int axis = 0;
    own.cwiseAbs().maxCoeff(&axis);
    return Flexing{axis, std::copysign(1, own[axis]) * Vec2(std::floor(-bent + 0.01), std::round(150 - bent))};
}

} // namespace

NodeId addJoint(Document& document, NodeId parent, const Vec3& point, const Vec3& facing)
{
    Affine above = Affine::Identity();
    if (parent != noNode) {
        const Pose rest = restPose(document);
        above = rest.of(parent).world;
        if (!isInvertible(above.linear())) {
            throw scaledToNothing(document.node(parent).name);
        }
        if (const Vec3 along = (point - above.translation()).normalized();
            !along.isZero(0) && isBare(document, parent)) {
            const Vec3 front = levelled(facing, along).value_or(along.unitOrthogonal());
            above.linear() << along.cross(front), along, front;
            setRestLocal(document, parent, rest.hierarchyWorld(rest.of(parent)).inverse() * above);
        }
    }
    const NodeId id = addNode(document, NodeType::Joint, "Joint", parent);
    document.editNode(id).values.setRest(Affine(Eigen::Translation3d(above.inverse() * point)));
    return id;
}

std::vector<NodeId> mirrorBranches(Document& document, int clip, std::span<const NodeId> nodes, int axis)
{
    const Pose rest = restPose(document);
    const std::vector<NodeId> roots = topmost(document, nodes);
    const NodeId top = characterRoot(document, *document.clips[clip], roots.front());
    const Symmetry plane{Vec3::Unit(axis), top == roots.front() ? Vec3::Zero() : rest.of(top).origin()};
    const std::vector<NodeId> ids = document.branches(roots);
    const double side = plane.normal.dot(rest.of(ids.back()).origin() - plane.point) * (axis == 2 ? -1 : 1);

    NamePool names(takenNames(document, &Node::name));
    NamePool fileIds(takenNames(document, &Node::fileId));
    std::map<NodeId, NodeId> copies;
    std::map<NodeId, Affine> worlds;
    for (const int index : parentsFirst(*rest.document)) {
        const NodePose& posed = rest.nodes[index];
        const Node& source = *posed.node;
        if (!std::ranges::binary_search(ids, source.id) || source.skin) {
            continue;
        }
        const bool below = copies.contains(source.parent);
        const NodeId id = copies[source.id] = document.nextId();
        document.nodes.emplace_back(
            Node{id, fileIds.take(source.name), {}, source.type, below ? copies[source.parent] : source.parent});
        Node& copy = document.editNode(id);
        copy.mesh = source.mesh;
        copy.materials = source.materials;
        copy.image = source.image;
        copy.lattices = source.lattices;
        copy.custom = source.custom;
        copy.footage = source.footage;
        copy.lettering = source.lettering;
        copy.art = source.art;
        copy.values = source.values;
        for (const PropertyInfo& info : properties()) {
            if (info.type == ValueType::Node) {
                copy.values.setNumber(info.id, noNode);
            }
        }
        // A joint's axes stay right-handed, while a shape is truly reflected.
        Affine& world = worlds[source.id] = plane.reflection() * posed.world;
        if (source.type == NodeType::Joint) {
            world.linear().col(0) *= -1;
            flipOwnValues(copy.values);
        }
        setRestLocal(document, id, (below ? worlds[source.parent] : rest.hierarchyWorld(posed)).inverse() * world);
        nameSides(document, clip, names, source.id, id, side >= 0);
        if (const auto old = document.node(source.id).values.choice<NodeId>(Property::Pair); document.find(old)) {
            document.editNode(old).values.setNumber(Property::Pair, noNode);
        }
        document.editNode(source.id).values.setNumber(Property::Pair, id);
        document.editNode(id).values.setNumber(Property::Pair, source.id);
    }
    for (const auto& [source, copy] : copies) {
        for (NodeId& lattice : document.editNode(copy).lattices) {
            lattice = copies.contains(lattice) ? copies.at(lattice) : lattice;
        }
    }
    std::vector<NodeId> tops;
    for (const NodeId root : roots) {
        if (copies.contains(root)) {
            tops.push_back(copies[root]);
        }
    }
    return tops;
}

void addLimits(Document& document, NodeId joint, bool hinge)
{
    requireEditable(document, 0, joint);
    if (Progress progress; !document.node(joint).values.usesEuler()) {
        convertJointsToEuler(document, {&joint, 1}, progress);
    }
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const Vec3 home = document.node(joint).values.vector(Property::Rotation);
    const Box3 used = anglesUsedBy(document, joint);
    int main = 2;
    if (!flat && used.sizes().maxCoeff() > 1) {
        used.sizes().maxCoeff(&main);
    }
    Vec3 low = (5 * (used.min() / 5).array().floor()).min(home.array().round() - 45);
    Vec3 high = (5 * (used.max() / 5).array().ceil()).max(home.array().round() + 45);
    if (const auto flexing = hinge ? flexingOf(document, joint) : std::nullopt) {
        main = flexing->axis;
        low[main] = std::min(home[main] + flexing->range.minCoeff(), std::floor(used.min()[main]));
        high[main] = std::max(home[main] + flexing->range.maxCoeff(), std::ceil(used.max()[main]));
    }
    for (int axis = 0; axis < 3; ++axis) {
        if ((hinge || flat) && axis != main) {
            low[axis] = high[axis] = home[axis];
        }
    }
    document.editNode(joint).values.setVector(Property::LimitMin, low);
    document.editNode(joint).values.setVector(Property::LimitMax, high);
}

void removeLimits(Document& document, NodeId joint)
{
    requireEditable(document, 0, joint);
    for (const Property bound : {Property::LimitMin, Property::LimitMax}) {
        document.editNode(joint).values.setVector(bound, PropertyValues().vector(bound));
    }
}

} // namespace keyarc

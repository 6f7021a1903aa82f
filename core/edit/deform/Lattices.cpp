#include "core/edit/deform/Lattices.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"
#include "core/edit/deform/LatticeTemplates.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/surface/PosedGrid.h"
#include "core/eval/surface/Surface.h"

namespace keyarc {
namespace {

bool isFlatScene(const Document& document)
{
    return document.scene.choice<Space>(Property::Space) == Space::TwoD;
}

/// The nodes' lowest common ancestor, which may be one of them. A skinned mesh stands for its joints.
NodeId carrierOf(const Document& document, std::span<const NodeId> nodes)
{
    std::vector<NodeId> movers;
    for (const NodeId id : nodes) {
        const auto& skin = document.node(id).skin;
        std::ranges::copy(skin ? std::span(skin->joints) : std::span(&id, 1), std::back_inserter(movers));
    }
    NodeId carrier = movers.front();
    for (const NodeId id : movers) {
        while (!document.isWithin(id, carrier)) {
            carrier = document.node(carrier).parent;
        }
    }
    return carrier;
}

/// The axis along which a node's box is longest in the world.
int longestAxis(const Document& document, const EditContext& context, NodeId node)
{
    const Pose pose = Evaluator(excerpt(document, context.clip, {node}), 0).evaluate(context.frame);
    Vec3 lengths = boxToWorld(pose.of(node)).linear().colwise().norm().transpose().cwiseProduct(Vec3(1.002, 1.001, 1));
    lengths.z() = controlGridOf(document.node(node)).counts.z() > 1 ? lengths.z() : 0;
    int axis = 0;
    lengths.maxCoeff(&axis);
    return axis;
}

/// Among the choices of Property::Anchor, the side of a grid's box at which its object is attached: toward the object's
/// pivot or, if that is in the middle, toward the joint or the shape that it hangs from. A loose object stands on its
/// base.
int attachedSide(const Document& document, const EditContext& context, NodeId node)
{
    const Pose pose = Evaluator(excerpt(document, context.clip, {node}), 0).evaluate(context.frame);
    const Affine box = withDepth(boxToWorld(pose.of(node)));
    const Vec3 depth(1, 1, controlGridOf(document.node(node)).counts.z() > 1 ? 1 : 0);
    for (const Node* at = &document.node(node); at && isInvertible(box.linear()); at = document.find(at->parent)) {
        const Vec3 place = (box.inverse() * pose.of(at->id).origin()).cwiseProduct(depth);
        int axis = 0;
        const double far = place.cwiseAbs().maxCoeff(&axis);
        // A group's origin may be anywhere.
        if (far > 0.25 && (far < 0.75 || at->geometry() || at->type == NodeType::Joint)) {
            return 1 + axis + (place[axis] < 0 ? 3 : 0);
        }
    }
    return static_cast<int>(infoOf(Property::Anchor).choices.indexOf("-y"));
}

void raiseCount(Document& document, NodeId node, int axis, int least)
{
    const ControlGrid grid = controlGridOf(document.node(node));
    Counts counts = grid.counts;
    counts[axis] = std::max(counts[axis], least);
    regrid(document, node, withCounts(grid, counts));
}

} // namespace

std::vector<NodeId> deformable(const Document& document, std::span<const NodeId> nodes)
{
    std::vector<NodeId> all = document.branches(nodes);
    std::erase_if(all, [&](NodeId id) { return !document.node(id).geometry() || !document.isEditable(id); });
    return all;
}

NodeId addLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes)
{
    const std::vector<NodeId> held = deformable(document, nodes);
    std::vector<NodeId> movers = held;
    QSet<NodeId> holders; // Whatever has one of them below it.
    for (const NodeId id : held) {
        for (NodeId above = document.node(id).parent; above != noNode && !holders.contains(above);
             above = document.node(above).parent) {
            holders.insert(above);
        }
    }
    if (std::ranges::none_of(held, [&](NodeId id) { return document.node(id).skin != nullptr; })) {
        std::ranges::copy_if(nodes, std::back_inserter(movers),
                             [&](NodeId id) { return !document.node(id).geometry() && holders.contains(id); });
    }
    NodeId parent = held.empty() ? noNode : carrierOf(document, movers);
    Affine parentWorld = parent == noNode ? Affine::Identity() : withDepth(pose.of(parent).world);
    if (!isInvertible(parentWorld.linear())) {
        parent = noNode;
        parentWorld.setIdentity();
    }
    // A joint's axes are seldom its character's, so under a mere common ancestor the box takes the world's axes.
    const bool level = std::ranges::count(movers, parent) == 0;
    const Affine frame = level ? Affine(Eigen::Translation3d(parentWorld.translation())) : parentWorld;

    Box3 box;
    for (const NodeId id : held) {
        if (const Eigen::Matrix3Xd points = frame.inverse() * surfaceOf(pose, pose.of(id)).worldPositions();
            points.cols() > 0) {
            box.extend(Box3(points.rowwise().minCoeff(), points.rowwise().maxCoeff()));
        }
    }
    const Vec3 scale = frame.linear().colwise().norm();
    Vec3 sizes = box.isEmpty() || box.sizes().isZero(0) ? scale : Vec3(box.sizes().cwiseProduct(scale));
    const bool flat = isFlatScene(document) || sizes.z() <= 1e-4 * sizes.maxCoeff();
    sizes = (sizes.array() <= 1e-4 * sizes.maxCoeff()).select(0.2 * sizes.maxCoeff(), sizes);
    sizes.z() = flat ? sizes.head<2>().minCoeff() : sizes.z();

    const NodeId lattice = addNode(document, NodeType::Lattice, "Lattice", parent);
    PropertyValues& values = document.editNode(lattice).values;
    const auto tidy = [&](const Vec3& vector) -> Vec3 {
        return (vector.array().abs() < 1e-7 * sizes.norm()).select(0.0, vector);
    };
    values.setRest(level ? parentWorld.inverse() * frame : Affine::Identity());
    values.setVector(Property::Position, box.isEmpty() ? Vec3::Zero() : tidy(box.center()));
    values.setVector(Property::Size, sizes.cwiseQuotient(scale));
    layOut(NodeType::Lattice, {{3, 3, flat ? 1 : 3}}, values);
    if (!held.empty()) {
        attachLattice(document, nodes, lattice);
    }
    return lattice;
}

NodeId addFittedLattice(Document& document, const Pose& pose, std::span<const NodeId> nodes)
{
    QSet<NodeId> skinning;
    for (const Shared<Node>& node : document.nodes) {
        node->skin ? void(skinning.unite({node->skin->joints.begin(), node->skin->joints.end()})) : void();
    }
    std::vector<NodeId> meant;
    std::ranges::copy_if(nodes, std::back_inserter(meant),
                         [&](NodeId id) { return document.node(id).geometry() || !skinning.contains(id); });
    if (deformable(document, meant).empty()) {
        throw Error("The selection has no surface for a lattice to deform. Select a mesh, a shape or a picture that "
                    "is not locked");
    }
    return addLattice(document, pose, meant);
}

NodeId addSweep(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes)
{
    const NodeId lattice = addLattice(document, pose, nodes);
    renameNode(document, lattice, "Sweep");
    const int axis = longestAxis(document, context, lattice);
    PropertyValues& values = document.editNode(lattice).values;
    const double length = values.vector(Property::Size)[axis];
    const double middle = values.vector(Property::Position)[axis];
    values.set(Property::Size, axis, scalarValue(0.4 * length));
    values.setNumber(Property::Falloff, 0.25);
    const Pose fitted = Evaluator(document, context.clip).evaluate(context.frame);
    applyTemplate(document, {context.clip}, lattice, shippedTemplate(Shipped::Bulge, fitted.of(lattice), axis, 1));
    // The lattice and its falloff start clear of one end, and finish clear of the other.
    const FrameRange range = document.clips[context.clip]->playedRange();
    setKey(document, {context.clip, range.start}, {lattice, Property::Position, axis},
           scalarValue(middle - 0.8 * length));
    setKey(document, {context.clip, range.end}, {lattice, Property::Position, axis},
           scalarValue(middle + 0.8 * length));
    return lattice;
}

void attachLattice(Document& document, std::span<const NodeId> nodes, NodeId lattice)
{
    const std::vector<NodeId> held = deformable(document, nodes);
    if (held.empty()) {
        throw Error("Select something with a surface that is not locked, and a lattice");
    }
    for (const NodeId id : held) {
        if (std::ranges::count(document.node(id).lattices, lattice) == 0) {
            document.editNode(id).lattices.push_back(lattice);
        }
    }
}

void reorderLattice(Document& document, NodeId node, int index, int places)
{
    if (!document.isEditable(node)) {
        throw lockedOrHidden(document.node(node).name);
    }
    std::vector<NodeId>& lattices = document.editNode(node).lattices;
    const NodeId moved = lattices.at(index);
    lattices.erase(lattices.begin() + index);
    if (places != 0) {
        lattices.insert(lattices.begin() + std::clamp<std::ptrdiff_t>(index + places, 0, std::ssize(lattices)), moved);
    }
}

void addWave(Document& document, const EditContext& context, NodeId node)
{
    const int axis = longestAxis(document, context, node);
    const bool sheet = controlGridOf(document.node(node)).counts.z() == 1 && !isFlatScene(document);
    raiseCount(document, node, axis, 9);
    const EditContext unkeyed{context.clip, context.frame};
    setVector(document, unkeyed, node, Property::WaveHeight, 0.2 * Vec3::Unit(sheet ? 2 : int(axis != 1)));
    setValue(document, unkeyed, {node, Property::WaveAxis}, scalarValue(axis));
    setValue(document, unkeyed, {node, Property::Anchor}, scalarValue(4 + axis));
}

void addSpring(Document& document, const EditContext& context, NodeId node)
{
    const EditContext unkeyed{context.clip, context.frame};
    setValue(document, unkeyed, {node, Property::Spring}, scalarValue(1));
    // With no side anchored, the whole shape would only lag behind.
    if (!document.node(node).values.flag(Property::Anchor)) {
        setValue(document, unkeyed, {node, Property::Anchor}, scalarValue(attachedSide(document, context, node)));
    }
}

} // namespace keyarc

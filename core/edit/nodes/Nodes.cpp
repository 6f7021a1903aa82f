#include "core/edit/nodes/Nodes.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/KeptReferences.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/Links.h"
#include "core/io/art/ArtParts.h"

#include <QSet>
#include <ranges>

namespace keyarc {
namespace {

/// Drops what the clip holds for removed nodes, and its cuts to them.
void forgetNodes(Clip& clip, const QSet<NodeId>& removed)
{
    const auto isGone = [&](const Address& address, const Value& value) {
        return address.property == Property::Camera ? removed.contains(static_cast<NodeId>(value.x()))
                                                    : isOnNode(address) && removed.contains(address.owner);
    };
    const auto isGoneEntry = [&](const auto& entry) { return isGone(entry.first, entry.second); };
    std::erase_if(clip.fixed, isGoneEntry);
    for (auto& [address, value] : clip.fixed) {
        if (infoOf(address.property).type == ValueType::Node && removed.contains(static_cast<NodeId>(value.x()))) {
            value.setZero();
        }
    }
    for (AddressValues& changes : clip.unkeyed | std::views::values) {
        std::erase_if(changes, isGoneEntry);
    }
    std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });

    const Address camera{0, Property::Camera};
    if (clip.channels.contains({camera})) {
        Channel& cuts = clip.channels.at({camera});
        std::vector<Key> keys = cuts.curve.keys.all();
        std::erase_if(keys, [&](const Key& key) { return isGone(camera, key.value); });
        cuts.curve.keys = KeyList(CurveKind::Scalar, keys);
        cuts.frozen.reset();
    }
    clip.channels.eraseIf(
        [&](const ChannelId& id) { return clip.channel(id)->curve.keys.empty() || isGone(id.address, Value::Zero()); });
    clip.channels.editEach([&](const ChannelId& id, Channel& channel) {
        replaceKeyedNodes(id, channel, [&](NodeId node) { return removed.contains(node) ? noNode : node; });
    });

    if (clip.cycle && removed.contains(clip.cycle->root)) {
        clip.cycle = Cycle();
    } else if (clip.cycle) {
        std::erase_if(clip.cycle->followers, [&](const auto& entry) { return removed.contains(entry.first); });
    }
}

Skin withoutJoints(Skin skin, const Pose& pose, const QSet<NodeId>& removed)
{
    for (std::size_t index = 0; index < skin.joints.size(); ++index) {
        for (NodeId& joint = skin.joints[index]; removed.contains(joint); joint = pose.of(joint).node->parent) {
            skin.inverseBinds[index] = pose.of(joint).values.local() * skin.inverseBinds[index];
        }
    }
    return skin;
}

void requireEditable(const Document& document, NodeId id)
{
    if (!document.isEditable(id)) {
        throw Error(QString("\"%1\" is %2. Click its padlock or its eye in the outliner")
                        .arg(document.node(id).name, document.isHidden(id) ? "hidden" : "locked"));
    }
}

/// Moves the rest matrix's translation into the node's position, so that zero is the parent's origin. Joints, and nodes
/// whose position or rest matrix any clip sets, are left alone.
void countFromParent(Document& document, NodeId id)
{
    const auto places = [id](const Address& address) {
        return address.owner == id && (address.property == Property::Position || address.property == Property::Rest);
    };
    const auto hasASay = [&](const Shared<Clip>& clip) {
        const auto holdsAPlace = [&](const AddressValues& values) {
            return std::ranges::any_of(values | std::views::keys, places);
        };
        return holdsAPlace(clip->fixed) || std::ranges::any_of(clip->unkeyed | std::views::values, holdsAPlace)
            || std::ranges::any_of(clip->channels.ofNode(id) | std::views::keys, places, &ChannelId::address);
    };
    Affine rest = document.node(id).values.rest();
    if (document.node(id).type != NodeType::Joint && isInvertible(rest.linear())
        && std::ranges::none_of(document.clips, hasASay)) {
        PropertyValues& values = document.editNode(id).values;
        values.setVector(Property::Position,
                         values.vector(Property::Position) + rest.linear().inverse() * rest.translation());
        rest.translation().setZero();
        values.setRest(rest);
    }
}

/// Folds a rest matrix of only rotation and uniform scale into the node's own values, unless it is a joint or a clip
/// animates it.
void dissolveRest(Document& document, NodeId id)
{
    const auto isOwn = [id](const Address& address) { return address.owner == id && isOnNode(address); };
    const auto hasASay = [&](const Shared<Clip>& clip) {
        const auto holdsOwn = [&](const AddressValues& values) {
            return std::ranges::any_of(values | std::views::keys, isOwn);
        };
        return holdsOwn(clip->fixed) || std::ranges::any_of(clip->unkeyed | std::views::values, holdsOwn)
            || !channelsOf(*clip, {&id, 1}).empty();
    };
    const PropertyValues old = document.node(id).values;
    const double scale = std::cbrt(old.rest().linear().determinant());
    const Mat3 turn = old.rest().linear() / scale;
    if (document.node(id).type == NodeType::Joint || !(scale > 0) || !turn.isUnitary(1e-9) || old.isOriented()
        || old.rest().linear().isIdentity(1e-12) || std::ranges::any_of(document.clips, hasASay)) {
        return;
    }
    const AddressValues turned = turnValues(document, {}, id, Quat(turn) * old.rotation());
    PropertyValues& values = document.editNode(id).values;
    for (const auto& [address, value] : turned) {
        values.set(address.property, address.index, value);
    }
    values.setVector(Property::Position, old.rest() * old.vector(Property::Position));
    values.setVector(Property::Scale, scale * old.vector(Property::Scale));
    values.setRest(Affine::Identity());
}

} // namespace

Document newDocument(Space space)
{
    return space == Space::TwoD ? flatScene(pictureSize(PropertyValues(Owner::Scene))) : Document();
}

NodeId addNode(Document& document, NodeType type, const QString& name, NodeId parent)
{
    Node node{document.nextId(),
              uniqueName(name, takenNames(document, &Node::fileId)),
              uniqueName(name, takenNames(document, &Node::name)),
              type,
              parent,
              PropertyValues(type)};
    if (infoOf(type).flat) {
        node.values.setNumber(Property::Order, orderOnTop(document));
    }
    return document.nodes.emplace_back(std::move(node))->id;
}

NodeId addCameraFromView(Document& document, const Camera& view)
{
    const NodeId id = addNode(document, NodeType::Camera, "Camera");
    PropertyValues& values = document.editNode(id).values;
    values.setVector(Property::Position, view.toWorld.translation());
    values.setVector(Property::Rotation, toEuler(Quat(view.toWorld.linear()), EulerOrder::Xyz));
    values.setNumber(Property::Projection, view.orthographic ? 1 : 0);
    if (view.orthographic) {
        values.setNumber(Property::Height, view.height);
    } else {
        values.setNumber(Property::FocalLength, filmHeight / view.height);
        values.setNumber(Property::Near, view.nearClip);
        values.setNumber(Property::Far, view.farClip);
    }
    if (document.scene.choice<NodeId>(Property::Camera) == noNode) {
        document.scene.setNumber(Property::Camera, id);
    }
    return id;
}

std::vector<NodeId> duplicateNodes(Document& document, std::span<const NodeId> nodes)
{
    const Document source = document;
    const std::vector<NodeId> below = source.branches(nodes);
    std::vector<NodeId> chosen(nodes.begin(), nodes.end());
    QSet<NodeId> passed(nodes.begin(), nodes.end()); // With those that have children, which are no mere controls.
    std::ranges::for_each(source.nodes, [&](const Shared<Node>& node) { passed.insert(node->parent); });
    for (const Shared<Clip>& clip : source.clips) {
        for (const Limb& limb : limbsOf(source, *clip)) {
            for (const NodeId id : {limb.target, limb.pole}) {
                if (id != noNode && std::ranges::binary_search(below, limb.joints.front()) && !passed.contains(id)
                    && !source.node(id).geometry()) {
                    passed.insert(chosen.emplace_back(id));
                }
            }
        }
    }
    std::rotate(chosen.begin(), chosen.begin() + std::ssize(nodes), chosen.end());
    const IdMap copies = copyNodes(document, source, source.branches(chosen));
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip) {
        copyMotion(document.clips[clip].edit(), *source.clips[clip], copies);
    }
    std::vector<NodeId> roots = topmost(source, chosen);
    for (NodeId& id : roots) {
        const NodeId original = std::exchange(id, copies[id]);
        // The shapes of a copied group would otherwise lie in turn with their originals.
        infoOf(source.node(original).type).groups ? stackBeside(document, {&id, 1}, original, true) : void();
    }
    return roots;
}

void removeNodes(Document& document, const Pose& pose, std::span<const NodeId> nodes)
{
    const std::vector<NodeId> ids = document.branches(nodes);
    std::ranges::for_each(ids, [&](NodeId id) { requireEditable(document, id); });
    const QSet<NodeId> removed(ids.begin(), ids.end());
    QSet<MaterialId> materials;
    std::ranges::for_each(ids, [&](NodeId id) { materials.unite(materialsOf(document.node(id))); });
    std::erase_if(document.nodes, [&](const Shared<Node>& node) { return removed.contains(node->id); });
    forgetReferences(document, removed);
    removeUnusedMaterials(document, materials);
    if (document.nodes.empty()) {
        document.passthrough.clear();
        document.omissions.clear();
        document.artFiles.clear();
    }
    for (Shared<Node>& node : document.nodes) {
        for (const Property link : nodeLinks()) {
            if (removed.contains(node->values.choice<NodeId>(link))) {
                node.edit().values.setNumber(link, noNode);
            }
        }
        const auto isRemoved = [&](NodeId id) { return removed.contains(id); };
        if (std::ranges::any_of(node->lattices, isRemoved)) {
            std::erase_if(node.edit().lattices, isRemoved);
        }
        if (node->skin && std::ranges::any_of(node->skin->joints, isRemoved)) {
            node.edit().skin = std::make_shared<Skin>(withoutJoints(*node->skin, pose, removed));
        }
    }
    for (Shared<Clip>& clip : document.clips) {
        forgetNodes(clip.edit(), removed);
        std::erase_if(clip.edit().flights, [&](const Flight& flight) { return removed.contains(flight.node); });
        std::erase_if(clip.edit().plants, [&](const Plant& plant) {
            return removed.contains(plant.node) || linkOf(document, *clip, plant.node, Property::IkTarget) == noNode;
        });
    }
    for (std::vector<NodeId>& set : document.sets | std::views::values) {
        std::erase_if(set, [&](NodeId id) { return removed.contains(id); });
    }
    std::erase_if(document.sets, [](const auto& set) { return set.second.empty(); });
    if (document.delivery) {
        // They leave a gap, since an empty list would export everything.
        std::ranges::replace_if(document.delivery->nodes, [&](NodeId id) { return removed.contains(id); }, noNode);
    }
    if (removed.contains(document.scene.choice<NodeId>(Property::Camera))) {
        document.scene.setNumber(Property::Camera, noNode);
    }
}

void reparent(Document& document, const Pose& pose, std::span<const NodeId> nodes, NodeId parent)
{
    const Affine parentWorld = parent == noNode ? Affine::Identity() : pose.of(parent).world;
    if (!isInvertible(parentWorld.linear())) {
        throw Error(QString("\"%1\" is scaled to nothing, so no child of it could stay in place")
                        .arg(document.node(parent).name));
    }
    for (const NodeId id : topmost(document, nodes)) {
        requireEditable(document, id);
        if (document.isWithin(parent, id)) {
            throw Error(QString("\"%1\" cannot go inside itself").arg(document.node(id).name));
        }
        if (document.node(id).parent != parent) {
            if (!pose.of(id).values.flag(Property::RoutePath)) {
                transformRest(document, id, parentWorld.inverse() * pose.hierarchyWorld(pose.of(id)));
                countFromParent(document, id);
                // Under a parent, zero angles are worth keeping, since each then rotates the node about a local axis.
                if (parent == noNode || degreesBetween(document.node(id).values.rotation(), Quat::Identity()) > 1e-6) {
                    dissolveRest(document, id);
                }
            }
            document.editNode(id).parent = parent;
        }
    }
}

bool isAskew(const NodePose& node)
{
    const Mat3 rest = node.values.rest().linear();
    return node.node->type != NodeType::Joint && !node.pathState && isInvertible(rest)
        && degreesBetween(properTurn(rest), Quat::Identity()) > 1e-6;
}

void alignToParent(Document& document, const Pose& pose, std::span<const NodeId> nodes)
{
    if (std::ranges::none_of(nodes, [&](NodeId id) { return isAskew(pose.of(id)); })) {
        throw Error("The selection’s angles already count from its parent, or from its skeleton or route");
    }
    for (const NodeId id : nodes) {
        if (const NodePose& node = pose.of(id); isAskew(node)) {
            requireEditable(document, id);
            // The rotation is removed on the node's side of the matrix, which keeps any inverse of the parent's scale.
            const Eigen::Translation3d place(node.values.vector(Property::Position));
            transformRest(document, id, Affine::Identity(),
                          Affine(place * properTurn(node.values.rest().linear()).conjugate() * place.inverse()));
            countFromParent(document, id);
        }
    }
}

void renameNode(Document& document, NodeId node, const QString& name)
{
    if (const QString wanted = name.trimmed(); !wanted.isEmpty() && wanted != document.node(node).name) {
        requireEditable(document, node);
        QSet<QString> others = takenNames(document, &Node::name);
        others.remove(document.node(node).name);
        document.editNode(node).name = uniqueName(wanted, others);
    }
}

} // namespace keyarc

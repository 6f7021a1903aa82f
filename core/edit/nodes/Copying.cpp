#include "core/edit/nodes/Copying.h"

#include "core/base/Names.h"

namespace keyarc {

QSet<QString> takenNames(const Document& document, QString Node::* field)
{
    QSet<QString> names;
    for (const Shared<Node>& node : document.nodes) {
        names.insert((*node).*field);
    }
    return names;
}

bool isOnNode(const Address& address)
{
    return infoOf(address.property).owner == Owner::Node;
}

std::span<const Property> nodeLinks()
{
    static const std::vector<Property> links = [] {
        std::vector<Property> found;
        for (const PropertyInfo& info : properties()) {
            if (info.type == ValueType::Node) {
                found.push_back(info.id);
            }
        }
        return found;
    }();
    return links;
}

void replaceKeyedNodes(const ChannelId& id, Channel& channel, const std::function<NodeId(NodeId)>& replace)
{
    if (infoOf(id.address.property).type == ValueType::Node) {
        std::vector<Key> keys = channel.curve.keys.all();
        std::ranges::for_each(keys, [&](Key& key) { key.value.x() = replace(static_cast<NodeId>(key.value.x())); });
        channel.curve.keys = KeyList(CurveKind::Scalar, keys);
        channel.frozen.reset();
    }
}

IdMap copyNodes(Document& document, const Document& source, std::span<const NodeId> ids, const IdMap& materials)
{
    IdMap copies;
    for (const NodeId id : ids) {
        copies.insert(id, document.nextId() + static_cast<int>(copies.size()));
    }
    NamePool names(takenNames(document, &Node::name));
    NamePool fileIds(takenNames(document, &Node::fileId));
    for (const NodeId id : ids) {
        Node node = source.node(id);
        node.id = copies[id];
        node.parent = copies.value(node.parent, node.parent);
        for (const Property link : nodeLinks()) {
            if (const auto other = node.values.choice<NodeId>(link); other != noNode) {
                node.values.setNumber(link, copies.value(other, link == Property::Pair ? noNode : other));
            }
        }
        std::ranges::for_each(node.lattices, [&](NodeId& lattice) { lattice = copies.value(lattice, lattice); });
        std::ranges::for_each(node.materials, [&](MaterialId& own) { own = materials.value(own, own); });
        node.passthrough = withIdsReplaced(
            std::move(node.passthrough), [&](int other) { return copies.value(other, materials.value(other, other)); });
        node.name = names.take(node.name);
        node.fileId = fileIds.take(node.fileId);
        if (node.skin) {
            Skin skin = *node.skin;
            std::ranges::for_each(skin.joints, [&](NodeId& joint) { joint = copies.value(joint, joint); });
            node.skin = std::make_shared<Skin>(std::move(skin));
        }
        document.nodes.emplace_back(std::move(node));
    }
    return copies;
}

void copyMotion(Clip& clip, const Clip& source, const IdMap& copies)
{
    const auto isCopied = [&](const Address& address) {
        return infoOf(address.property).owner != Owner::Layer && copies.contains(address.owner);
    };
    const auto onCopy = [&](const Address& a) { return Address{copies[a.owner], a.property, a.index}; };
    for (const auto& [id, channel] : source.channels) {
        if (isCopied(id.address)) {
            replaceKeyedNodes(id, clip.channels[{onCopy(id.address), id.layer}] = channel,
                              [&](NodeId node) { return copies.value(node, node); });
        }
    }
    // The copies keep the originals' places in masks and under the time warp.
    for (std::size_t index = 0; index < std::min(clip.layers.size(), source.layers.size()); ++index) {
        auto& mask = clip.layers[index].mask;
        const BodyMask original = source.layers[index].mask.value_or(BodyMask());
        for (const auto& [id, weight] : original.weights) {
            mask&& copies.contains(id) ? void(mask->weights[copies[id]] = weight) : void();
        }
    }
    for (const NodeId id : clip.warped.empty() ? std::set<NodeId>() : source.warped) {
        copies.contains(id) ? void(clip.warped.insert(copies[id])) : void();
    }
    for (Plant plant : source.plants) {
        if (copies.contains(plant.node)) {
            plant.node = copies[plant.node];
            clip.plants.push_back(plant);
        }
    }
    for (Flight flight : source.flights) {
        if (copies.contains(flight.node)) {
            flight.node = copies[flight.node];
            flight.linked = {};
            clip.flights.push_back(flight);
        }
    }
    for (const auto& [address, value] : source.fixed) {
        if (isCopied(address)) {
            const auto other = static_cast<NodeId>(infoOf(address.property).type == ValueType::Node ? value.x() : 0);
            clip.fixed[onCopy(address)] = copies.contains(other) ? scalarValue(copies[other]) : value;
        }
    }
    for (const auto& [frame, changes] : source.unkeyed) {
        for (const auto& [address, value] : changes) {
            if (isCopied(address)) {
                clip.unkeyed[frame][onCopy(address)] = value;
            }
        }
    }
}

} // namespace keyarc

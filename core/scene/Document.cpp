#include "core/scene/Document.h"

#include "core/base/Error.h"
#include "core/scene/ControlGrid.h"

#include <QSet>

namespace keyarc {

void Node::dropIdleMesh()
{
    if (type != NodeType::Mesh && type != NodeType::Image && !skin && mesh && mesh->morphs.empty()) {
        mesh.reset();
    }
}

int Node::tracedVertex() const
{
    const int vertex = values.choice<int>(Property::TrailVertex);
    return vertex >= 0 && geometry() && vertex < geometry()->positions.cols() ? vertex : -1;
}

int Document::indexOf(NodeId id) const
{
    // Until a node is deleted, the ids are 1, 2, 3 and so on.
    if (id < 1 || (id <= std::ssize(nodes) && nodes[id - 1]->id == id)) {
        return std::max(id, 0) - 1;
    }
    const auto found = std::ranges::lower_bound(nodes, id, {}, [](const Shared<Node>& node) { return node->id; });
    return found != nodes.end() && (*found)->id == id ? static_cast<int>(found - nodes.begin()) : -1;
}

const Node* Document::find(NodeId id) const
{
    const int index = indexOf(id);
    return index < 0 ? nullptr : &*nodes[index];
}

const Node* Document::findByName(const QString& name) const
{
    const auto found = std::ranges::find_if(nodes, [&](const Shared<Node>& node) { return node->name == name; });
    return found == nodes.end() ? nullptr : &**found;
}

int Document::indexOfClip(const QString& name) const
{
    const auto found = std::ranges::find(clips, name, [](const Shared<Clip>& clip) { return clip->name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

int Document::indexOfMaterial(MaterialId id) const
{
    const auto found = std::ranges::lower_bound(materials, id, {}, [](const Shared<Material>& at) { return at->id; });
    return found != materials.end() && (*found)->id == id ? static_cast<int>(found - materials.begin()) : -1;
}

const Material* Document::findMaterial(MaterialId id) const
{
    const int index = indexOfMaterial(id);
    return index < 0 ? nullptr : &*materials[index];
}

bool Document::isWithin(NodeId node, NodeId ancestor) const
{
    while (node != noNode && node != ancestor) {
        node = this->node(node).parent;
    }
    return node == ancestor;
}

std::vector<NodeId> Document::branches(std::span<const NodeId> roots) const
{
    QSet<NodeId> inside(roots.begin(), roots.end());
    for (const int index : parentsFirst(*this)) {
        if (inside.contains(nodes[index]->parent)) {
            inside.insert(nodes[index]->id);
        }
    }
    std::vector<NodeId> ids(inside.cbegin(), inside.cend());
    std::ranges::sort(ids);
    return ids;
}

bool Document::isHidden(NodeId id) const
{
    for (const Node* at = find(id); at != nullptr; at = find(at->parent)) {
        if (at->values.flag(Property::Hidden)) {
            return true;
        }
    }
    return false;
}

bool Document::isEditable(NodeId id) const
{
    return !node(id).values.flag(Property::Locked) && !isHidden(id);
}

bool Document::isEditable(const Address& address) const
{
    return infoOf(address.property).owner != Owner::Node || isEditable(address.owner);
}

bool Document::hasOwnerOf(const Address& address) const
{
    switch (infoOf(address.property).owner) {
    case Owner::Node: return find(address.owner) != nullptr;
    case Owner::Material: return findMaterial(address.owner) != nullptr;
    default: return true;
    }
}

const PropertyValues& Document::valuesOf(const Address& address) const
{
    switch (infoOf(address.property).owner) {
    case Owner::Node: return node(address.owner).values;
    case Owner::Material: return material(address.owner).values;
    default: return scene;
    }
}

PropertyValues& Document::editValuesOf(const Address& address)
{
    switch (infoOf(address.property).owner) {
    case Owner::Node: return editNode(address.owner).values;
    case Owner::Material: return editMaterial(address.owner).values;
    default: return scene;
    }
}

QString Document::ownerNameOf(const Address& address) const
{
    switch (infoOf(address.property).owner) {
    case Owner::Node: return node(address.owner).name;
    case Owner::Material: return material(address.owner).title();
    default: return {};
    }
}

Value Document::stored(const Address& address) const
{
    const PropertyInfo& info = infoOf(address.property);
    if (info.owner == Owner::Layer) {
        return scalarValue(info.defaults[address.index]);
    }
    return valuesOf(address).get(address.property, address.index);
}

std::vector<Address> Document::addressesOf(int owner, Property property) const
{
    const PropertyValues& values = valuesOf({owner, property});
    std::vector<Address> addresses;
    addresses.reserve(values.channelCount(property));
    for (int index = 0; index < values.channelCount(property); ++index) {
        addresses.push_back({owner, property, index});
    }
    return addresses;
}

QString Document::labelOf(const Address& address) const
{
    if (address.property == Property::Weights) {
        return node(address.owner).mesh->morphs[address.index].name;
    }
    if (address.property == Property::Custom) {
        const auto [property, component] = customAt(node(address.owner).custom, address.index);
        const QString letters = property->type == CustomType::Color ? "RGB" : "XYZ";
        return property->width() == 1 ? property->name : property->name + ' ' + letters[component];
    }
    if (address.property == Property::Parameters) {
        return material(address.owner).parameterLabel(address.index);
    }
    const PropertyInfo& info = infoOf(address.property);
    return ((info.isList() ? elementLabel(address) : info.label) + ' ' + componentLabel(address)).trimmed();
}

QString Document::elementLabel(const Address& address) const
{
    const PropertyInfo& info = infoOf(address.property);
    const Node& owner = node(address.owner);
    const int element = address.index / info.elementWidth();
    if (!hasControlGrid(owner.type) || !info.perPoint) {
        return QString("%1 %2").arg(info.label).arg(element + 1);
    }
    const ControlGrid grid = controlGridOf(owner.type, owner.values);
    const Counts place = grid.placeOf(element) + 1;
    return QString("%1 %2,%3").arg(info.label).arg(place.x()).arg(place.y())
        + (grid.counts.z() > 1 ? QString(",%1").arg(place.z()) : QString());
}

QString Document::titleOf(const Address& address) const
{
    const QString owner = ownerNameOf(address);
    return owner.isEmpty() ? labelOf(address) : owner + ": " + labelOf(address);
}

void transformRest(Document& document, NodeId node, const Affine& before, const Affine& after)
{
    const auto addresses = document.addressesOf(node, Property::Rest);
    for (Shared<Clip>& clip : document.clips) {
        if (std::ranges::none_of(addresses, [&](const Address& address) { return clip->fixed.contains(address); })) {
            continue;
        }
        Affine rest;
        for (const Address& address : addresses) {
            rest.data()[address.index] =
                (clip->fixed.contains(address) ? clip->fixed.at(address) : document.stored(address)).x();
        }
        rest = before * rest * after;
        for (const Address& address : addresses) {
            clip.edit().fixed[address] = scalarValue(rest.data()[address.index]);
        }
    }
    PropertyValues& values = document.editNode(node).values;
    const Affine rest = before * values.rest() * after;
    values.setRest(rest.isApprox(Affine::Identity(), 1e-12) ? Affine::Identity() : rest);
}

std::vector<int> parentsFirst(const Document& document)
{
    enum State : char { Waiting, Climbing, Placed };
    std::vector<State> states(document.nodes.size(), Waiting);
    std::vector<int> order;
    order.reserve(states.size());
    for (int start = 0; start < std::ssize(states); ++start) {
        const auto placed = std::ssize(order);
        for (int index = start; index >= 0 && states[index] != Placed;
             index = document.indexOf(document.nodes[index]->parent)) {
            if (states[index] == Climbing) {
                throw Error(QString("node \"%1\" is its own ancestor").arg(document.nodes[index]->fileId));
            }
            states[index] = Climbing;
            order.push_back(index);
        }
        std::reverse(order.begin() + placed, order.end());
        std::for_each(order.begin() + placed, order.end(), [&](int index) { states[index] = Placed; });
    }
    return order;
}

} // namespace keyarc

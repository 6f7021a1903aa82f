#include "core/ops/Addresses.h"

#include "core/base/Names.h"

#include <QRegularExpression>

namespace keyarc {
namespace {

std::optional<int> ownerCalled(const Document& document, const Clip& clip, Owner kind, const QString& name)
{
    if (kind == Owner::Node) {
        const Node* node = document.findByName(name);
        return node ? std::optional(node->id) : std::nullopt;
    }
    if (kind == Owner::Layer) {
        const auto layer = std::ranges::find(clip.layers, name, &Layer::name);
        return layer == clip.layers.end() ? std::nullopt : std::optional(layer->id);
    }
    for (const Shared<Material>& material : document.materials) {
        if (name.startsWith(material->name) && materialName(document, material->id) == name) {
            return material->id;
        }
    }
    return {};
}

QStringList namesOf(const auto& parts)
{
    QStringList names;
    std::ranges::transform(parts, std::back_inserter(names), [](const auto& part) { return part->name; });
    return names;
}

QStringList propertyNames()
{
    QStringList names;
    std::ranges::transform(properties(), std::back_inserter(names), &PropertyInfo::name);
    return names;
}

/// A node stores its rotation in every mode, and plays one. Of a selection, only the nodes in that mode are meant.
void keepToRotationMode(const SceneEditor& editor, std::vector<Address>& addresses)
{
    const Address first = addresses.front();
    const PropertyInfo& info = infoOf(first.property);
    std::erase_if(addresses, [&](const Address& address) {
        const Node* node = info.transform && info.applies ? editor.document().find(address.owner) : nullptr;
        return node && !info.applies(node->type, node->values) && !editor.clip().animates(address);
    });
    if (addresses.empty()) {
        const Node& node = editor.document().node(first.owner);
        const QString used =
            node.values.usesEuler() ? "rotation" : (node.values.usesQuaternion() ? "orientation" : "axis and angle");
        throw Error(QString("“%1” turns by its %2, so %3 has no effect. Use that, or set its rotationMode first")
                        .arg(node.name, used, info.name));
    }
}

double numberCalled(const Document& document, const PropertyInfo& info, const QString& name)
{
    if (info.namesNode()) {
        const NodeId id = name.isEmpty() ? noNode : nodeCalled(document, name);
        if (id != noNode && info.linkedType && document.node(id).type != info.linkedType) {
            throw Error(QString("“%1” is not a %2").arg(name, infoOf(*info.linkedType).name));
        }
        return id;
    }
    const QStringList names = info.type == ValueType::Flag ? QStringList{"false", "true"} : info.choices;
    if (!names.contains(name)) {
        throw Error(QString("%1 takes %2, and not “%3”")
                        .arg(info.name, names.isEmpty() ? "numbers" : "one of " + names.join(", "), name));
    }
    return static_cast<double>(names.indexOf(name));
}

} // namespace

NodeId nodeCalled(const Document& document, const QString& name)
{
    const Node* node = document.findByName(name);
    if (!node) {
        throw Error(QString("No node is named “%1”").arg(name) + suggestion(name, namesOf(document.nodes)));
    }
    return node->id;
}

int clipCalled(const Document& document, const QString& name)
{
    const QStringList names = namesOf(document.clips);
    if (!names.contains(name)) {
        throw Error(QString("No clip is named “%1”. The scene has %2").arg(name, listed(names)));
    }
    return static_cast<int>(names.indexOf(name));
}

MaterialId materialCalled(const Document& document, const QString& name)
{
    const auto found = ownerCalled(document, Clip(), Owner::Material, name);
    if (!found) {
        throw Error(QString("No material is named “%1”").arg(name));
    }
    return *found;
}

std::vector<Address> addressesCalled(const SceneEditor& editor, const QString& name)
{
    const Document& document = editor.document();
    const auto colon = name.lastIndexOf(':');
    const QString path = name.mid(colon + 1);
    std::vector<Address> addresses;
    const auto add = [&](int owner, const ParsedPath& parsed) {
        const std::vector<Address> all = infoOf(parsed.property).owner == Owner::Layer
            ? std::vector<Address>{{owner, parsed.property}}
            : document.addressesOf(owner, parsed.property);
        std::ranges::copy_if(all, std::back_inserter(addresses), [&](const Address& address) {
            return address.index == parsed.index.value_or(address.index);
        });
    };
    if (colon < 0) {
        if (const auto parsed = parsePath(path, Owner::Scene)) {
            add(0, *parsed);
        } else if (const auto own = parsePath(path, Owner::Node)) {
            if (editor.selection().nodes.empty()) {
                throw Error(QString("Select the nodes whose %1 is meant, or write NODE:%1").arg(path));
            }
            std::ranges::for_each(editor.selection().nodes, [&](NodeId id) { add(id, *own); });
        }
    } else {
        bool known = false;
        // A material comes first, since "alpha" on a mesh of the same name means nothing.
        for (const Owner kind : {Owner::Material, Owner::Node, Owner::Layer}) {
            const auto owner = ownerCalled(document, editor.clip(), kind, name.left(colon));
            known = known || owner;
            if (const auto parsed = owner && addresses.empty() ? parsePath(path, kind) : std::nullopt) {
                add(*owner, *parsed);
            }
        }
        if (!known) {
            throw Error(QString("No node, material or layer is named “%1”").arg(name.left(colon))
                        + suggestion(name.left(colon), namesOf(document.nodes) + namesOf(document.materials)));
        }
    }
    if (addresses.empty()) {
        const QString other = propertyNames().contains(path) ? QString() : suggestion(path, propertyNames());
        throw Error(QString("There is no property “%1”").arg(name)
                    + (other.isEmpty() ? ". A property is written as NODE:position.x, for example" : other));
    }
    keepToRotationMode(editor, addresses);
    return addresses;
}

std::vector<ChannelId> channelIdsCalled(const SceneEditor& editor, const QString& name)
{
    static const QRegularExpression suffix("@(\\d{1,6})$");
    const auto match = suffix.match(name);
    EditContext context = editor.context();
    context.layer = match.hasMatch() ? layerNumbered(editor.clip(), match.captured(1).toInt()) : context.layer;
    std::vector<ChannelId> ids;
    for (const Address& address : addressesCalled(editor, name.chopped(match.capturedLength()))) {
        // A layer that is named is meant, even if it is a base that strips have taken the place of.
        ids.push_back(match.hasMatch() && context.layer == baseLayer
                          ? ChannelId{address}
                          : channelFor(editor.clip(), context.layer, address));
    }
    return ids;
}

std::vector<ChannelId> channelsCalled(const SceneEditor& editor, const QStringList& names)
{
    std::set<ChannelId> channels;
    for (const QString& name : names) {
        std::vector<ChannelId> ids = channelIdsCalled(editor, name);
        std::erase_if(ids, [&](const ChannelId& id) { return !editor.clip().channel(id); });
        if (ids.empty()) {
            throw Error(QString("“%1” has no keys in this clip").arg(name));
        }
        channels.insert(ids.begin(), ids.end());
    }
    return {channels.begin(), channels.end()};
}

QString addressName(const EditorState& state, const Address& address, bool whole)
{
    const PropertyInfo& info = infoOf(address.property);
    QString path = whole ? info.name : pathOf(address);
    switch (info.owner) {
    case Owner::Node: return state.document.node(address.owner).name + ':' + path;
    case Owner::Material: return materialName(state.document, address.owner) + ':' + path;
    case Owner::Layer: return state.document.clips[state.clip]->layer(address.owner).name + ':' + path;
    default: return path;
    }
}

QString channelName(const EditorState& state, const ChannelId& id)
{
    const bool active = id == channelFor(*state.document.clips[state.clip], state.layer, id.address);
    return addressName(state, id.address)
        + (active ? QString() : QString("@%1").arg(layerNumber(*state.document.clips[state.clip], id.layer)));
}

Arguments channelArguments(const EditorState& state, std::span<const ChannelId> channels)
{
    QStringList names;
    std::ranges::transform(channels, std::back_inserter(names),
                           [&](const ChannelId& id) { return channelName(state, id); });
    return {{"channels", names}};
}

QString materialName(const Document& document, MaterialId id)
{
    const QString& name = document.material(id).name;
    const auto namesakes =
        std::ranges::count(document.materials, name, [](const auto& material) { return material->name; });
    return name.isEmpty() || namesakes > 1 ? QString("%1#%2").arg(name).arg(document.indexOfMaterial(id)) : name;
}

int layerNumber(const Clip& clip, int layer)
{
    return layer == baseLayer
        ? 0
        : 1 + static_cast<int>(std::ranges::find(clip.layers, layer, &Layer::id) - clip.layers.begin());
}

int layerNumbered(const Clip& clip, int number)
{
    if (number < 0 || number > std::ssize(clip.layers)) {
        throw Error(QString("There is no layer %1; the last is %2").arg(number).arg(clip.layers.size()));
    }
    return number == 0 ? baseLayer : clip.layers[number - 1].id;
}

QVariant scriptValue(const Document& document, const PropertyInfo& info, double number)
{
    if (info.namesNode()) {
        const Node* node = document.find(static_cast<NodeId>(number));
        return node ? node->name : QString("");
    }
    switch (info.type) {
    case ValueType::Flag: return number != 0;
    case ValueType::Choice: return info.choices.value(static_cast<int>(info.constrain(number)));
    case ValueType::Integer: return static_cast<int>(info.constrain(number));
    default: return number;
    }
}

AddressValues valuesFrom(const Document& document, std::span<const Address> addresses, const QVariant& argument)
{
    const PropertyInfo& info = infoOf(addresses.front().property);
    const QList<double> numbers = argument.typeId() == QMetaType::QString
        ? QList<double>{numberCalled(document, info, argument.toString())}
        : argument.value<QList<double>>();
    if (info.namesNode() && argument.typeId() != QMetaType::QString) {
        throw Error(info.name + " takes a node's name");
    }
    const int width = widthOf(info.curveKind());
    AddressValues values;
    for (qsizetype next = 0; const Address& address : addresses) {
        if (next == 0 && width * std::ranges::count(addresses, address.owner, &Address::owner) != numbers.size()) {
            throw Error(
                QString("%1 takes %2, and not %3")
                    .arg(info.name,
                         counted(width * std::ranges::count(addresses, address.owner, &Address::owner), "number"))
                    .arg(numbers.size()));
        }
        const Value value = width == 1 ? scalarValue(numbers[next]) : Value(numbers.constData());
        if (width > 1 ? value.isZero(0) : std::abs(info.constrain(value.x()) - value.x()) > 1e-9) {
            throw Error(width > 1 ? "A quaternion cannot be zero"
                                  : QString("%1 cannot be %2; the nearest that it can be is %3")
                                        .arg(info.name)
                                        .arg(value.x())
                                        .arg(info.constrain(value.x())));
        }
        values[address] = value;
        next = (next + width) % numbers.size();
    }
    return values;
}

} // namespace keyarc

#include "tests/support/Reopening.h"

#include "core/base/Error.h"
#include "core/edit/clips/Clips.h"
#include "core/io/scene/SceneFile.h"

#include <ranges>
#include <sstream>

namespace keyarc::test {
namespace {

template <class Array>
bool sameArray(const Array& a, const Array& b)
{
    return a.size() == b.size() && (a.size() == 0 || (a.rows() == b.rows() && a == b));
}

// Each binds all the fields, so that a new one cannot be forgotten here.
bool same(const Image& a, const Image& b)
{
    const auto& [name, bytes, link, source, notes] = a;
    return name == b.name && bytes == b.bytes && link == b.link && source == b.source && notes == b.gltfNotes;
}

bool same(const Sound& a, const Sound& b)
{
    const auto& [name, bytes] = a;
    return name == b.name && bytes == b.bytes;
}

bool same(const Skin& a, const Skin& b)
{
    const auto& [joints, binds] = a;
    return joints == b.joints && std::ranges::equal(binds, b.inverseBinds, [](const Affine& x, const Affine& y) {
               return x.matrix() == y.matrix();
           });
}

bool sameAttributes(const std::vector<VertexAttribute>& first, const std::vector<VertexAttribute>& second)
{
    return std::ranges::equal(first, second, [](const VertexAttribute& a, const VertexAttribute& b) {
        const auto& [name, values] = a;
        return name == b.name && sameArray(values, b.values);
    });
}

bool sameMorph(const MorphTarget& a, const MorphTarget& b)
{
    const auto& [name, positions, normals, attributes, inBetweens] = a;
    return name == b.name && sameArray(positions, b.positions) && sameArray(normals, b.normals)
        && sameAttributes(attributes, b.attributes)
        && std::ranges::equal(inBetweens, b.inBetweens, [](const InBetween& x, const InBetween& y) {
               return x.weight == y.weight && sameArray(x.positions, y.positions) && sameArray(x.normals, y.normals);
           });
}

bool same(const Mesh& a, const Mesh& b)
{
    const auto& [positions, normals, uvs, colors, indices, parts, morphs, joints, weights, attributes, name] = a;
    return sameArray(positions, b.positions) && sameArray(normals, b.normals) && sameArray(uvs, b.uvs)
        && sameArray(colors, b.colors) && indices == b.indices && parts == b.parts
        && std::ranges::equal(morphs, b.morphs, sameMorph) && sameArray(joints, b.joints)
        && sameArray(weights, b.weights) && sameAttributes(attributes, b.attributes) && name == b.name;
}

/// So that operator==, which compares the pointers, finds equal contents equal.
template <class T>
void shareIfSame(std::shared_ptr<const T>& own, const std::shared_ptr<const T>& other)
{
    if (own && other && same(*own, *other)) {
        own = other;
    }
}

void shareIfSame(Passthrough& own, const Passthrough& other)
{
    for (auto& [key, fragment] : own) {
        const std::size_t count = other.contains(key) ? other.at(key).references.size() : 0;
        for (std::size_t index = 0; index < std::min(count, fragment.references.size()); ++index) {
            shareIfSame(fragment.references[index].file, other.at(key).references[index].file);
        }
    }
}

/// Gives nodes, materials and layers the ids that reading a file gives them, which go by their places.
class Renumbered {
public:
    explicit Renumbered(const Document& document)
        : m_document(document)
    {
    }

    [[nodiscard]] NodeId id(NodeId old) const
    {
        return old < firstMaterial ? m_document.indexOf(old) + 1 : firstMaterial + m_document.indexOfMaterial(old);
    }

    /// With the other's files wherever they are the same.
    [[nodiscard]] Passthrough passthrough(const Passthrough& old, const Passthrough& other) const
    {
        Passthrough own = withIdsReplaced(old, [this](int each) { return id(each); });
        shareIfSame(own, other);
        return own;
    }

    [[nodiscard]] std::vector<NodeId> ids(std::vector<NodeId> all) const
    {
        std::ranges::transform(all, all.begin(), [this](NodeId old) { return id(old); });
        return all;
    }

    [[nodiscard]] PropertyValues values(PropertyValues all, Owner owner) const
    {
        for (const PropertyInfo& info : properties()) {
            if (info.namesNode() && info.owner == owner) {
                all.set(info.id, 0, value(info.id, all.get(info.id, 0)));
            }
        }
        return all;
    }

    [[nodiscard]] Node node(Node own) const
    {
        own.id = id(own.id);
        own.parent = id(own.parent);
        own.lattices = ids(own.lattices);
        own.materials = ids(own.materials);
        own.values = values(own.values, Owner::Node);
        if (own.skin) {
            own.skin = std::make_shared<Skin>(Skin{ids(own.skin->joints), own.skin->inverseBinds});
        }
        return own;
    }

    [[nodiscard]] Clip clip(const Clip& old) const
    {
        Clip own = old;
        own.channels = {};
        for (auto [channelId, channel] : old.channels) {
            if (const Property property = channelId.address.property; infoOf(property).namesNode()) {
                channel.curve.keys = keys(property, channel.curve.keys);
                if (channel.frozen) {
                    channel.frozen->keys = keys(property, channel.frozen->keys);
                }
            }
            own.channels.add({address(old, channelId.address), layer(old, channelId.layer)}, channel);
        }
        own.fixed = addressed(old, old.fixed);
        std::ranges::for_each(own.unkeyed | std::views::values, [&](AddressValues& all) { all = addressed(old, all); });
        std::ranges::for_each(own.layers, [&](Layer& each) { each.id = layer(old, each.id); });
        std::ranges::for_each(own.plants, [&](Plant& plant) { plant.node = id(plant.node); });
        replaceNamedNodes(own, [&](NodeId node) { return id(node); });
        if (old.cycle) {
            Cycle cycle = *old.cycle;
            cycle.root = id(cycle.root);
            for (const auto& [follower, stride] : std::exchange(cycle.followers, {})) {
                cycle.followers[id(follower)] = stride;
            }
            own.cycle = cycle;
        }
        return own;
    }

private:
    static int layer(const Clip& clip, int old)
    {
        return static_cast<int>(std::ranges::count_if(clip.layers, [&](const Layer& each) { return each.id <= old; }));
    }

    [[nodiscard]] Value value(Property property, const Value& old) const
    {
        return infoOf(property).namesNode() ? scalarValue(id(static_cast<NodeId>(old.x()))) : old;
    }

    [[nodiscard]] KeyList keys(Property property, const KeyList& old) const
    {
        std::vector<Key> all = old.all();
        std::ranges::for_each(all, [&](Key& key) { key.value = value(property, key.value); });
        return KeyList(old.kind(), all);
    }

    [[nodiscard]] Address address(const Clip& clip, Address own) const
    {
        own.owner = infoOf(own.property).owner == Owner::Layer ? layer(clip, own.owner) : id(own.owner);
        return own;
    }

    [[nodiscard]] AddressValues addressed(const Clip& clip, const AddressValues& old) const
    {
        AddressValues all;
        for (const auto& [place, held] : old) {
            all[address(clip, place)] = value(place.property, held);
        }
        return all;
    }

    const Document& m_document;
};

QString differenceOfNodes(const Node& a, const Node& b)
{
    for (const PropertyInfo& info : properties()) {
        if (info.owner == Owner::Node && !std::ranges::equal(a.values.numbers(info.id), b.values.numbers(info.id))) {
            return QString("node %1: %2").arg(a.name, info.name);
        }
    }
    Node rest = a;
    rest.values = b.values; // An empty list and a missing one are alike.
    const auto fieldsOf = [](const Lettering::Glyph& glyph) {
        return std::tie(glyph.figure, glyph.x, glyph.advance, glyph.line, glyph.character);
    };
    if (a.lettering && b.lettering && a.lettering->text == b.lettering->text && a.lettering->font == b.lettering->font
        && std::ranges::equal(a.lettering->glyphs, b.lettering->glyphs, {}, fieldsOf, fieldsOf)) {
        rest.lettering = b.lettering;
    }
    return rest == b ? QString() : "node " + a.name + (a.mesh != b.mesh ? ": mesh" : "");
}

QString firstDifferentKey(const KeyList& a, const KeyList& b)
{
    const int index = a.size() == b.size() ? a.nextDifference(b) : a.size();
    if (index == a.size()) {
        return {};
    }
    std::ostringstream text;
    text.precision(17);
    for (const Key& key : {a.key(index), b.key(index)}) {
        const KeyShape& shape = key.shape;
        text << " [frame " << key.frame << ", value " << key.value.transpose() << ", tangent " << int(shape.tangent)
             << ", in " << shape.in.frames << ' ' << shape.in.value.transpose() << ", out " << shape.out.frames << ' '
             << shape.out.value.transpose() << ", swing " << shape.easing.swing.transpose() << ']';
    }
    return QString::fromStdString(text.str());
}

QString differenceOfClips(const Clip& a, const Clip& b)
{
    for (const auto& [id, channel] : a.channels) {
        if (const Channel* other = b.channel(id); !other || *other != channel) {
            return QString("clip %1: %2 of owner %3").arg(a.name, pathOf(id.address)).arg(id.address.owner)
                + (other ? firstDifferentKey(channel.curve.keys, other->curve.keys) : QString());
        }
    }
    return a == b ? QString() : "clip " + a.name;
}

} // namespace

QString differenceBetween(const Document& original, const Document& reopened)
{
    if (original.nodes.size() != reopened.nodes.size() || original.clips.size() != reopened.clips.size()
        || original.materials.size() != reopened.materials.size()) {
        return "the number of nodes, clips or materials";
    }
    const Renumbered renumbered(original);
    for (std::size_t index = 0; index < original.nodes.size(); ++index) {
        Node node = renumbered.node(*original.nodes[index]);
        const Node& other = *reopened.nodes[index];
        shareIfSame(node.mesh, other.mesh);
        shareIfSame(node.skin, other.skin);
        shareIfSame(node.image, other.image);
        node.passthrough = renumbered.passthrough(node.passthrough, other.passthrough);
        if (QString difference = differenceOfNodes(node, other); !difference.isEmpty()) {
            return difference;
        }
    }
    for (std::size_t index = 0; index < original.clips.size(); ++index) {
        Clip clip = renumbered.clip(*original.clips[index]);
        for (std::size_t sound = 0; sound < std::min(clip.sounds.size(), reopened.clips[index]->sounds.size());
             ++sound) {
            shareIfSame(clip.sounds[sound].sound, reopened.clips[index]->sounds[sound].sound);
        }
        clip.passthrough = renumbered.passthrough(clip.passthrough, reopened.clips[index]->passthrough);
        if (QString difference = differenceOfClips(clip, *reopened.clips[index]); !difference.isEmpty()) {
            return difference;
        }
    }
    for (std::size_t index = 0; index < original.materials.size(); ++index) {
        Material material = *original.materials[index];
        const Material& other = *reopened.materials[index];
        material.id = renumbered.id(material.id);
        material.passthrough = renumbered.passthrough(material.passthrough, other.passthrough);
        for (const MapInfo& info : mapSlots()) {
            shareIfSame(material.map(info.slot).image, other.map(info.slot).image);
        }
        if (material != other) {
            return "material " + material.fileId;
        }
    }
    Document rest = original;
    rest.materials = reopened.materials;
    rest.passthrough = renumbered.passthrough(rest.passthrough, reopened.passthrough);
    rest.nodes = reopened.nodes;
    rest.clips = reopened.clips;
    rest.scene = renumbered.values(rest.scene, Owner::Scene);
    std::ranges::for_each(rest.sets | std::views::values, [&](std::vector<NodeId>& set) { set = renumbered.ids(set); });
    if (rest.delivery) {
        rest.delivery->nodes = renumbered.ids(rest.delivery->nodes);
    }
    return rest == reopened ? QString() : "the scene's own settings";
}

QString lostOnReopening(const Document& document)
{
    try {
        const Loaded read = readScene(writeScene(document));
        return read.warnings.join('\n') + differenceBetween(document, read.document);
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace keyarc::test

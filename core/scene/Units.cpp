#include "core/scene/Units.h"

#include "core/base/Numbers.h"
#include "core/scene/Body.h"

#include <ranges>

namespace keyarc {
namespace {

/// Every node stores every property, so one that has a length by default counts only where it has an effect.
bool isLengthOn(NodeType type, Property property, int index)
{
    const PropertyInfo& info = infoOf(property);
    if (property == Property::Rest) {
        return index >= 12 && index < 15;
    }
    if (property == Property::Size) {
        return infoOf(type).boxed && type != NodeType::Mesh; // A mesh's vertices are scaled instead.
    }
    return info.length && (info.topic != Topic::Camera || type == NodeType::Camera)
        && (info.topic != Topic::Text || type == NodeType::Text);
}

void scaleOwned(PropertyValues& values, Owner owner, NodeType type, double factor)
{
    for (const PropertyInfo& info : properties()) {
        const bool candidate = info.owner == owner && (info.length || info.id == Property::Rest);
        for (int index = 0; candidate && index < values.channelCount(info.id); ++index) {
            const double length = values.numbers(info.id)[index];
            const bool named = length == info.minimum && !info.lowestText.isEmpty();
            if (length != 0 && !named && isLengthOn(type, info.id, index)) {
                values.set(info.id, index, scalarValue(factor * length));
            }
        }
    }
}

Mesh scaledMesh(Mesh mesh, float factor)
{
    mesh.positions *= factor;
    for (MorphTarget& morph : mesh.morphs) {
        morph.positions *= factor;
        std::ranges::for_each(morph.inBetweens, [&](InBetween& between) { between.positions *= factor; });
    }
    return mesh;
}

void scaleClip(Clip& clip, const Document& document, double factor)
{
    for (Shared<Drawing>& drawing : clip.drawings | std::views::values) {
        for (Stroke& stroke : drawing.edit()) {
            std::ranges::for_each(stroke.points, [&](Vec3& point) { point *= stroke.inPicture ? 1 : factor; });
        }
    }
    const auto isLength = [&](const Address& address) {
        const bool onNode = infoOf(address.property).owner == Owner::Node;
        return isLengthOn(onNode ? document.node(address.owner).type : NodeType::Empty, address.property,
                          address.index);
    };
    const auto scaleAll = [&](AddressValues& values) {
        std::ranges::for_each(values, [&](auto& entry) { entry.second *= isLength(entry.first) ? factor : 1; });
    };
    clip.channels.editEach(
        [&](const ChannelId& id, Channel& channel) { isLength(id.address) ? scaleValues(channel, factor) : void(); });
    scaleAll(clip.fixed);
    std::ranges::for_each(clip.unkeyed | std::views::values, scaleAll);
    std::ranges::for_each(clip.plants, [&](Plant& plant) { plant.position *= factor; });
    for (Flight& flight : clip.flights) {
        if (flight.linked.body) {
            Body body = *flight.linked.body;
            for (Mass& mass : body.masses) {
                mass.centre *= factor;
                mass.radius *= factor;
            }
            flight.linked.body = std::make_shared<Body>(std::move(body));
        }
    }
    for (StripTrack& track : clip.tracks) {
        std::ranges::for_each(track.strips, [&](Strip& strip) { strip.offset *= factor; });
    }
    if (clip.cycle) {
        clip.cycle->rootMotion *= factor;
        std::ranges::for_each(clip.cycle->followers | std::views::values, [&](Vec3& motion) { motion *= factor; });
    }
}

} // namespace

QString unitName(double metres)
{
    const auto* unit =
        std::ranges::find_if(namedUnits, [&](const NamedUnit& at) { return std::abs(at.metres / metres - 1) < 1e-6; });
    return unit == namedUnits.end() ? QString("units of %1 m").arg(formatNumber(metres, 6)) : unit->name;
}

void scaleLengths(PropertyValues& values, NodeType type, double factor)
{
    scaleOwned(values, Owner::Node, type, factor);
}

void scaleLengths(Document& document, double factor)
{
    if (factor == 1) {
        return;
    }
    std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>> meshes;
    std::map<std::shared_ptr<const Skin>, std::shared_ptr<const Skin>> skins;
    for (Shared<Node>& shared : document.nodes) {
        Node& node = shared.edit();
        scaleLengths(node.values, node.type, factor);
        if (node.art && !infoOf(node.type).boxed) {
            node.art->toFile.leftCols<2>() /= factor;
        }
        // The mesh of a boxed shape fills a unit box, which its size scales.
        if ((node.type == NodeType::Mesh || !infoOf(node.type).boxed) && node.mesh) {
            auto& mesh = meshes[node.mesh];
            node.mesh = mesh = mesh ? mesh : std::make_shared<Mesh>(scaledMesh(*node.mesh, float(factor)));
        }
        if (node.skin && !skins.contains(node.skin)) {
            Skin skin = *node.skin;
            std::ranges::for_each(skin.inverseBinds, [&](Affine& bind) { bind.translation() *= factor; });
            skins[node.skin] = std::make_shared<Skin>(std::move(skin));
        }
        node.skin = node.skin ? skins[node.skin] : nullptr;
    }
    scaleOwned(document.scene, Owner::Scene, NodeType::Empty, factor);
    std::ranges::for_each(document.clips, [&](Shared<Clip>& clip) { scaleClip(clip.edit(), document, factor); });
    if (document.delivery && document.delivery->tolerance) {
        *document.delivery->tolerance *= factor;
    }
}

void convertUnit(Document& document, double metres)
{
    scaleLengths(document, document.unit() / metres);
    document.scene.setNumber(Property::Unit, metres);
}

Mat3 uprightTurn(int up)
{
    const Vec3 axis = Vec3::Unit(std::clamp(std::abs(up), 1, 3) - 1) * (up < 0 ? -1 : 1);
    return swingBetween(axis, Vec3::UnitY(), Vec3::UnitX()).toRotationMatrix().array().round() + 0.0;
}

void turnScene(Document& document, const Mat3& turn)
{
    if (turn.isIdentity(0)) {
        return;
    }
    const Affine change(turn);
    for (Shared<Node>& node : document.nodes) {
        // A node that follows a path takes the path's space.
        if (node->parent == noNode && !node->values.flag(Property::RoutePath)) {
            transformRest(document, node->id, change);
        }
        if (node->skin && std::ranges::count(node->skin->joints, noNode) > 0) {
            Skin skin = *node->skin;
            for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
                skin.inverseBinds[slot] =
                    (skin.joints[slot] == noNode ? change : Affine::Identity()) * skin.inverseBinds[slot];
            }
            node.edit().skin = std::make_shared<Skin>(std::move(skin));
        }
    }
    for (Shared<Clip>& clip : document.clips) {
        for (Plant& plant : clip.edit().plants) {
            plant.position = turn * plant.position;
            plant.rotation = (Quat(turn) * toQuat(plant.rotation)).coeffs();
        }
    }
}

void applySpace(Document& document, const ImportSpace& space)
{
    scaleLengths(document, space.scale);
    turnScene(document, uprightTurn(std::array{2, 3, 1}[static_cast<int>(space.up)]));
}

} // namespace keyarc

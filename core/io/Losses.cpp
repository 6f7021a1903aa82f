#include "core/io/Losses.h"

#include "core/base/Names.h"
#include "core/eval/surface/Look.h"
#include "core/eval/surface/Surface.h"
#include "core/io/fbx/Fbx.h"
#include "core/io/gltf/KeptFields.h"
#include "core/io/obj/Mtl.h"
#include "core/pictures/PictureBytes.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr auto changesTo = "Changes to the ";

int cornersPerElement(const MeshPart& part)
{
    return part.indexCount > 0 ? 3 : !part.lines.empty() ? 2 : !part.points.empty() ? 1 : 0;
}

/// Triangles are paired with triangles, lines with lines and points with points, each in their order.
std::vector<int> pairedParts(const Mesh& mesh, const Mesh& other)
{
    std::array<std::vector<int>, 4> waiting;
    for (int index = static_cast<int>(other.parts.size()) - 1; index >= 0; --index) {
        waiting[cornersPerElement(other.parts[index])].push_back(index);
    }
    std::vector<int> pairs;
    for (const MeshPart& part : mesh.parts) {
        std::vector<int>& alike = waiting[cornersPerElement(part)];
        pairs.push_back(part.isEmpty() || alike.empty() ? -1 : alike.back());
        alike.empty() ? void() : alike.pop_back();
    }
    return pairs;
}

QStringList vertexDataOf(const Mesh& mesh, bool withMorphs)
{
    QStringList names;
    const auto addIf = [&](bool present, const QString& name) { present ? void(names << name) : void(); };
    addIf(!mesh.normals.isZero(0), "normals");
    addIf(mesh.uvs.size() > 0, "UVs");
    addIf(mesh.colors.size() > 0, "vertex colours");
    addIf(mesh.colors.size() > 0 && !mesh.colors.row(3).isOnes(), "vertex alpha");
    for (const VertexAttribute& attribute : mesh.attributes) {
        names << (attribute.name == "TANGENT" ? "tangents" : "attribute " + attribute.name.section('#', 0, 0));
    }
    addIf(withMorphs && !mesh.morphs.empty(), "shape keys");
    return names;
}

bool differ(double a, double b)
{
    return std::abs(a - b) > 0.004 + 0.01 * std::max(std::abs(a), std::abs(b));
}

bool differ(const Vec3& a, const Vec3& b)
{
    return (a - b).lpNorm<Eigen::Infinity>() > 0.004 + 0.01 * std::max(a.maxCoeff(), b.maxCoeff());
}

TextureMap withFiltersStated(TextureMap map)
{
    map.magnify = map.magnify == Filter::Auto ? Filter::Linear : map.magnify;
    map.minify = map.minify == Filter::Auto ? Filter::LinearMipLinear : map.minify;
    return map;
}

/// Whether an alpha mask could discard anything; it cannot if everything is opaque. Vertex alpha is compared
/// separately.
bool mayCutOut(const Look& look)
{
    const Image* base = look.map(MapSlot::BaseColor).image.get();
    const auto raster = base ? rasterOf(base->bytes) : Raster();
    return look.alpha < look.alphaCutoff || look.map(MapSlot::Opacity).image || !raster || raster->hasAlpha;
}

/// Names the ways in which two looks differ, apart from their pictures.
QStringList differencesOf(const Look& a, const Look& b)
{
    QStringList names;
    const auto addIf = [&](bool differs, const QString& name) { differs ? void(names << name) : void(); };
    const bool lit = a.shading != ShadingModel::Unlit;
    addIf(differ(a.color.unaryExpr(&srgbToLinear), b.color.unaryExpr(&srgbToLinear)), "colour");
    addIf(differ(a.alpha * a.opacity, b.alpha * b.opacity), "opacity");
    addIf(a.alphaMode == AlphaMode::Mask && (b.alphaMode != a.alphaMode || differ(a.alphaCutoff, b.alphaCutoff))
              && mayCutOut(a),
          "cut-out edge");
    addIf(a.shading != b.shading, lit ? "shading model" : "unlit shading");
    addIf(!a.doubleSided && b.doubleSided, "one-sidedness");
    // A map that was made again has its factors in its pixels.
    const auto& own = a.map(MapSlot::MetalRough).image;
    const auto& copied = b.map(MapSlot::MetalRough).image;
    const bool remade = own && copied && own->bytes != copied->bytes;
    addIf(lit && !remade && a.shading == b.shading && differ(a.metallic, b.metallic), "metalness");
    addIf(lit && !remade && differ(a.roughness, b.roughness), "roughness");
    addIf(lit && differ(a.emission, b.emission), "emission");
    addIf(a.map(MapSlot::Normal).image && b.map(MapSlot::Normal).image && differ(a.normalScale, b.normalScale),
          "normal strength");
    for (const MapInfo& info : mapSlots()) {
        const PlacedMap& map = a.map(info.slot);
        const bool merged = info.slot == MapSlot::Opacity && !b.map(info.slot).image;
        const PlacedMap& other = b.map(merged ? MapSlot::BaseColor : info.slot);
        addIf(map.image && other.image
                  && !(map.transform.matrix() - other.transform.matrix()).isZero(0.01 * map.transform.matrix().norm()),
              "texture transform");
    }
    addIf(a.map(MapSlot::BaseColor).upright && !b.map(MapSlot::BaseColor).image, "picture");
    return names;
}

/// Whether the property shows in a render but is not measured by Fidelity.
bool isLookProperty(const PropertyInfo& info)
{
    using enum Property;
    constexpr std::array others{Color, Opacity, StrokeColor, Order};
    return info.owner == Owner::Material || info.owner == Owner::Scene || info.topic == Topic::Camera
        || info.topic == Topic::Light || std::ranges::count(others, info.id) > 0;
}

} // namespace

Losses::Losses(const Document& source, const Document& copy, const Counterparts& names)
    : m_source(source)
    , m_copy(copy)
    , m_names(names)
{
    std::ranges::for_each(copy.nodes, [this](const Shared<Node>& node) { m_copies.insert(node->name, &*node); });
}

const Node* Losses::counterpartOf(NodeId node, const QHash<NodeId, QString>& names) const
{
    return m_copies.value(names.value(node));
}

void Losses::note(const QString& what, const QString& owner)
{
    if (!m_noted.contains(what + '\n' + owner)) {
        m_noted.insert(what + '\n' + owner);
        m_owners[what] << owner;
    }
}

QStringList Losses::lines() const
{
    QStringList all;
    for (const auto& [what, owners] : m_owners.asKeyValueRange()) {
        const bool whole = what.startsWith(changesTo) || what.startsWith("The ");
        all << (whole ? what : "The " + what) + " of "
                + (owners == QStringList(QString()) ? "the scene" : listed(owners));
    }
    return all;
}

void Losses::compareContents()
{
    for (const Shared<Node>& node : m_source.nodes) {
        const Node* other = counterpartOf(node->id, m_names.nodes);
        const Node* holder = counterpartOf(node->id, m_names.meshes);
        if (holder && holder->mesh && node->mesh) {
            compareMeshes(*node, *node->mesh, *holder);
        } else if (holder && node->mesh && !holder->mesh && node->mesh->positions.size() > 0) {
            note("mesh", node->name);
        }
        other ? compareCustomProperties(*node, *other) : void();
        if (other || holder) {
            const std::array others{&(other ? other : holder)->passthrough, &(holder ? holder : other)->passthrough};
            comparePassthrough(node->passthrough, others, node->name);
        }
    }
    QHash<QString, const Clip*> clips;
    std::ranges::for_each(m_copy.clips, [&](const Shared<Clip>& clip) { clips.insert(clip->name, &*clip); });
    for (const Shared<Clip>& clip : m_source.clips) {
        if (const Clip* other = clips.value(clip->name)) {
            comparePassthrough(clip->passthrough, std::array{&other->passthrough}, clip->name);
        }
    }
    comparePassthrough(m_source.passthrough, std::array{&m_copy.passthrough}, {});
}

void Losses::compareCustomProperties(const Node& node, const Node& other)
{
    const auto fields = other.passthrough.find("node");
    if (other.custom != node.custom
        && (fields == other.passthrough.end() || !fields->second.json.contains("\"extras\":{"))) {
        note("custom properties", node.name);
    }
}

void Losses::compareMeshes(const Node& node, const Mesh& mesh, const Node& other)
{
    const QStringList kept = vertexDataOf(*other.mesh, true);
    for (const QString& name : vertexDataOf(mesh, node.lattices.empty())) {
        kept.contains(name) ? void() : note(name, node.name);
    }
    if (node.skin && !other.skin) {
        note("skin", node.name);
    }
    for (std::size_t part = 0; const int paired : pairedParts(mesh, *other.mesh)) {
        const Material* material = m_source.findMaterial(node.materialOf(part));
        const Material* copy = paired < 0 ? nullptr : m_copy.findMaterial(other.materialOf(paired));
        if (const int corners = cornersPerElement(mesh.parts[part++]); corners > 0 && paired < 0) {
            note(std::array{"points", "lines", "triangles"}[corners - 1], node.name);
        } else if (corners > 0 && material && !copy) {
            note("material", node.name);
        } else if (material && copy && !m_compared.contains({material->id, copy->id})) {
            m_compared.insert({material->id, copy->id});
            compareMaterials(*material, *copy);
        }
    }
}

void Losses::compareMaterials(const Material& material, const Material& other)
{
    const bool masked = material.map(MapSlot::Opacity).image != nullptr;
    for (const MapInfo& info : mapSlots()) {
        const TextureMap& map = material.map(info.slot);
        // An opacity map may come back as the alpha of the base colour's.
        const bool merged = info.slot == MapSlot::Opacity && !other.map(info.slot).image;
        TextureMap copy = other.map(merged ? MapSlot::BaseColor : info.slot);
        if (!map.image) {
            continue;
        }
        // A picture that was converted to another format has other bytes by design.
        const bool redrawn = copy.image
            && (masked || info.slot == MapSlot::MetalRough || copy.image->bytes.left(4) != map.image->bytes.left(4));
        if (!copy.image || (!redrawn && copy.image->bytes != map.image->bytes)) {
            note(info.label.toLower() + " map", material.title());
        } else if (copy.image = map.image; withFiltersStated(copy) != withFiltersStated(map) && !merged) {
            note(copy.uvSet == map.uvSet ? "texture wrapping and filters" : "choice of UV set", material.title());
        }
    }
    for (const QString& parameter : material.parameters) {
        if (parameter.startsWith("KHR_") && !other.parameters.contains(parameter)) {
            note("extension " + parameter.section('/', 0, 0), material.title());
        }
    }
    if (material.passthrough.contains(keptMtlKey) && !other.passthrough.contains(keptMtlKey)) {
        note("Ks, Ka and other .mtl numbers", material.title());
    }
    if (const auto kept = material.passthrough.find(keptFbxKey);
        kept != material.passthrough.end() && !other.passthrough.contains(keptFbxKey)) {
        note(kept->second.references.empty() ? "FBX specular and ambient colours"
                                             : "FBX specular, ambient and other maps",
             material.title());
    }
    comparePassthrough(material.passthrough, std::array{&other.passthrough}, material.title());
}

void Losses::comparePassthrough(const Passthrough& own, std::span<const Passthrough* const> others,
                                const QString& owner)
{
    // These extensions' values are compared as part of the Look, since a format may store them in its own way.
    static const QStringList looks{"extension KHR_materials_emissive_strength", "extension KHR_texture_transform"};
    for (const QString& what : own.empty() ? QStringList() : keptFieldsMissing(own, others)) {
        looks.contains(what) ? void() : note(what, owner);
    }
}

void Losses::compareLooks(const Take& take, const Evaluator& copy, const Scrutiny& scrutiny)
{
    constexpr std::size_t mostFrames = 24;
    const FrameRange& range = scrutiny.range;
    std::set<double> frames;
    for (const auto& [id, channel] : take.clip().channels) {
        if (const Node* other =
                id.address.property == Property::Custom ? counterpartOf(id.address.owner, m_names.nodes) : nullptr;
            other && other->custom.empty() && !channel.curve.keys.isLevel()) {
            note(QString(changesTo) + "custom properties", take.document().ownerNameOf(id.address));
        }
        if (id.address.property == Property::Multiples && take.changes(id.address.owner, Property::Multiples)) {
            note(QString(changesTo) + "multiples", take.document().ownerNameOf(id.address));
        }
        if (const PropertyInfo& info = infoOf(id.address.property); isLookProperty(info) && range.end > range.start) {
            // A little past each key, where any jump is over. Some formats are right only on whole frames.
            for (const double key : take.timingOf(id.address.owner, {info.id}).keys) {
                const double past = key + 0.37;
                frames.insert(
                    std::min(scrutiny.betweenFrames ? past : range.start + std::ceil(past - range.start), range.end));
            }
            if (take.changes(id.address.owner, info.id) && (info.owner == Owner::Scene || info.id == Property::Order)) {
                info.id == Property::Camera
                    ? note("The camera cuts", take.clip().name)
                    : note(changesTo + info.label.toLower(), take.document().ownerNameOf(id.address));
            }
        }
    }
    const bool first = m_parts.isEmpty();
    const auto isLook = [](const Address& address) { return isLookProperty(infoOf(address.property)); };
    const double rates = scrutiny.betweenFrames ? copy.document().fps / take.document().fps : 1;
    if (first || !frames.empty() || std::ranges::any_of(take.clip().fixed | std::views::keys, isLook)) {
        comparePoses(take.evaluator().evaluate(range.start), copy.evaluate(0), first ? "" : changesTo);
    }
    for (std::size_t index = 0; const double frame : frames) {
        if (index++ % (frames.size() / mostFrames + 1) == 0) {
            comparePoses(take.evaluator().evaluate(frame), copy.evaluate((frame - range.start) * rates), changesTo);
        }
    }
}

void Losses::comparePoses(const Pose& pose, const Pose& other, const QString& prefix)
{
    const auto noteOnce = [&](const QString& what, const QString& owner) {
        m_noted.contains(what + '\n' + owner) ? void() : note(prefix + what, owner);
    };
    for (const Property setting : {Property::FloorShadow, Property::ExposureStops, Property::ToneMap}) {
        if (differ(pose.scene.number(setting), other.scene.number(setting))) {
            noteOnce(infoOf(setting).label.toLower(), {});
        }
    }
    for (const NodePose& node : pose.nodes) {
        const NodeId id = node.node->id;
        if (const Node* holder = counterpartOf(id, m_names.meshes); holder && holder->mesh) {
            const auto mesh = isSpline(node.node->type) || infoOf(node.node->type).figure ? shapeOf(node).mesh
                                                                                          : node.node->geometry();
            const std::vector<int>& pairs =
                m_parts.contains(id) ? m_parts[id] : m_parts[id] = pairedParts(*mesh, *holder->mesh);
            for (int part = 0; part < std::ssize(pairs); ++part) {
                const Look look = lookOf(pose, node, *mesh, part);
                for (const QString& what : pairs[part] < 0
                         ? QStringList()
                         : differencesOf(look, lookOf(other, other.of(holder->id), *holder->mesh, pairs[part]))) {
                    noteOnce(what,
                             look.material == noMaterial ? node.node->name : m_source.material(look.material).title());
                }
            }
            if (node.values.flag(Property::SmearLength) && node.values.flag(Property::Multiples)) {
                noteOnce("multiples", node.node->name);
            }
            if (infoOf(node.node->type).flat && node.values.flag(Property::Order)) {
                noteOnce("stacking order", node.node->name);
            }
        }
        const Node* copy = counterpartOf(id, m_names.nodes);
        const NodeType type = node.node->type;
        if (!copy || !infoOf(type).equipment) {
            continue;
        }
        if (copy->type != type) {
            noteOnce(infoOf(type).name, node.node->name);
            continue;
        }
        // Converts each value to units that the source and the copy share.
        const bool photometric =
            differ(node.values.number(Property::Intensity), other.of(copy->id).values.number(Property::Intensity));
        const auto valueOf = [photometric](const NodePose& of, const PropertyInfo& info) -> Vec3 {
            const PropertyValues& values = of.values;
            if (info.type == ValueType::Color) {
                return values.vector(info.id).unaryExpr(&srgbToLinear);
            }
            const double unit = info.id != Property::Intensity
                ? 1
                : (photometric ? values.number(Property::LightUnit) : 1) * int(of.visible);
            return Vec3::Constant(info.id == Property::SpotInner ? innerConeOf(values) : unit * values.number(info.id));
        };
        for (const PropertyInfo& info : properties()) {
            if (info.owner == Owner::Node && isLookProperty(info) && info.applies && info.applies(type, node.values)
                && differ(valueOf(node, info), valueOf(other.of(copy->id), info))) {
                noteOnce(info.isDiscrete() ? "setting “" + info.label + "”" : info.label.toLower(), node.node->name);
            }
        }
    }
}

} // namespace keyarc

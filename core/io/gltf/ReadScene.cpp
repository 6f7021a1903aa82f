#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/eval/Evaluator.h"
#include "core/io/Imported.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/gltf/Reading.h"
#include "core/scene/HumanBone.h"

#include <numeric>

namespace keyarc {
namespace gltf {
namespace {

/// Refuses a file that would unpack to too much data, before any is read. Its size is no guide, since it can use one
/// accessor many times, or one that has no data.
void requireModest(Input& input)
{
    const auto sizeOf = [&](const Field& index) {
        const AccessorLayout& layout = input.accessor(index.integer(0, INT_MAX));
        return double(layout.count) * layout.width;
    };
    const auto eachOf = [](const Field& holder, const char* name, const auto& visit) {
        const auto list = holder.find(name);
        for (int index = 0; list && index < list->size(); ++index) {
            visit(list->at(index));
        }
    };
    const auto spendOn = [&](const Field& arrays) {
        arrays.eachMember([&](std::string_view, const Field& index) { input.spend(sizeOf(index)); });
    };
    for (int index = 0; index < input.count("meshes"); ++index) {
        const Field mesh = input.item("meshes", index);
        double vertices = 0;
        std::set<std::string> shared;
        eachOf(mesh, "primitives", [&](const Field& primitive) {
            const Field attributes = primitive.required("attributes");
            const auto positions = attributes.find("POSITION");
            const auto indices = primitive.find("indices");
            const auto targets = primitive.find("targets");
            const double count = positions ? sizeOf(*positions) / 3 : 0;
            const bool added = shared.insert(attributes.printed() + (targets ? targets->printed() : "")).second;
            if (vertices += added ? count : 0; vertices > limits::verticesPerMesh) {
                const auto name = mesh.find("name");
                throw Error(QString("mesh \"%1\" has %2 vertices; the limit is %3")
                                .arg(name ? name->text() : QString(), QString::number(vertices, 'f', 0))
                                .arg(limits::verticesPerMesh));
            }
            input.spend(indices && indices->number() >= 0 ? sizeOf(*indices) : count);
            if (added) {
                spendOn(attributes);
                eachOf(primitive, "targets", spendOn);
            }
        });
    }
    for (int index = 0; index < input.count("animations"); ++index) {
        const Field animation = input.item("animations", index);
        const auto samplers = animation.find("samplers");
        eachOf(animation, "channels", [&](const Field& channel) {
            if (const int at = channel.required("sampler").integer(0, INT_MAX); samplers && at < samplers->size()) {
                const Field sampler = samplers->at(at);
                input.spend(sizeOf(sampler.required("input")) + sizeOf(sampler.required("output")));
            }
        });
    }
}

/// All of the top level but the lists, which have readers of their own.
Json rootFields(const Input& input)
{
    Json fields = parsed(input.root().unread());
    for (const char* name : {"asset", "extensions", "extensionsRequired", "extensionsUsed"}) {
        if (const auto member = input.root().find(name)) {
            fields[name] = parsed(member->printed());
        }
    }
    take(fields, extensionPath(lightsExtension));
    take(fields, extensionPath(variantsExtension));
    if (peek(fields, "/extensions").empty()) {
        fields.erase("extensions");
    }
    take(fields, "/asset/generator");
    take(fields, "/asset/version");
    return fields;
}

/// Removes the node list from the file's default scene, and returns it.
std::vector<int> takeSceneRoots(Input& input, Json& root)
{
    const Json& shown = peek(root, "/scene");
    const std::size_t index = isIndex(shown) ? shown.get<std::size_t>() : 0;
    if (const Json& scenes = peek(root, "/scenes"); !scenes.is_array() || scenes.empty()) {
        root.erase("scenes");
        root.erase("scene");
        return {};
    }
    if (index >= root["scenes"].size()) {
        throw Error(QString("scene %1 is used but does not exist").arg(index));
    }
    root["scene"] = index;
    std::vector<int> roots;
    for (const Json& node : take(root, "/scenes/" + std::to_string(index) + "/nodes")) {
        roots.push_back(input.use("nodes", input.link(node, "nodes")));
    }
    return roots;
}

/// VRM 0 lists materialProperties in the order of the materials, so each entry is kept with its material.
void takeVrmMaterials(Input& input, Json& root)
{
    constexpr auto path = "/extensions/VRM/materialProperties";
    auto& materials = input.loaded.document.materials;
    if (const Json& list = peek(root, path); list.is_array() && list.size() <= materials.size()) {
        for (std::size_t index = 0; Json& properties : take(root, path)) {
            input.keep(std::move(properties), "materials", "vrm", materials[index++].edit().passthrough);
        }
    }
}

void keepUnused(Input& input)
{
    Passthrough& passthrough = input.loaded.document.passthrough;
    std::vector<int> variants(input.count("variants"));
    std::iota(variants.begin(), variants.end(), 0);
    if (!variants.empty()) {
        input.keep({{"variants", variants}}, "", "variants", passthrough);
    }
    // Items in each list may refer to the lists after it, so the order matters.
    for (const char* list : {"meshes", "skins", "cameras", "lights", "textures", "images", "samplers"}) {
        if (const std::vector<int> unused = input.unused(list); !unused.empty()) {
            input.keep({{list, unused}}, "", QString("unused ") + list, passthrough);
        }
    }
    if (const auto views = input.unused("bufferViews"); !views.empty()) {
        input.files.warn(QString("nothing that Keyarc knows refers to %1, whose data are left out")
                             .arg(counted(views.size(), "buffer view")));
    }
}

/// glTF's lights are in lux and candela, and leave the exposure to the viewer. Files that are lit for an exposure of 1
/// use a few lux. Others, Blender's among them, use hundreds, and would be blank white.
void chooseLightUnit(Loaded& loaded, const NodeUsers& users)
{
    constexpr double brightest = 100; // As a multiple of the light that shows white paper as white.
    if (users.lights.empty()) {
        return;
    }
    const Pose pose = Evaluator(loaded.document, 0).evaluate(0);
    Box3 subject;
    for (const NodePose& node : pose.nodes) {
        node.node->mesh ? void(subject.extend(node.origin())) : void();
    }
    const Vec3 centre = subject.isEmpty() ? Vec3::Zero() : Vec3(subject.center());
    double light = 0;
    for (const NodePose& node : pose.nodes) {
        if (node.node->type == NodeType::Light) {
            const double squared = node.values.flag(Property::LightType) ? (node.origin() - centre).squaredNorm() : 1;
            light = std::max(light, node.values.number(Property::Intensity) / std::max(1.0, squared));
        }
    }
    if (light <= brightest) {
        return;
    }
    for (const NodePose& node : pose.nodes) {
        if (node.node->type == NodeType::Light) {
            PropertyValues& values = loaded.document.editNode(node.node->id).values;
            values.setNumber(Property::LightUnit, values.number(Property::LightUnit) * light);
            values.setNumber(Property::Intensity, values.number(Property::Intensity) / light);
        }
    }
    loaded.notes << QString(
                        "its lights are %1 times as bright as a screen can show, so they are drawn that much dimmer; "
                        "an export keeps their strength")
                        .arg(formatNumber(light, 0));
}

/// Takes the humanoid map of a VRM avatar. The extension itself is kept, and written back as it came.
void readVrmBones(Document& document, const Json& root)
{
    const auto map = [&](const QString& name, const Json& entry) {
        const Json& node = peek(entry, "/node");
        const auto bone = humanBoneNames().indexOf(name);
        if (node.is_number_integer() && node >= 0 && node < document.nodes.size() && bone > 0) {
            document.nodes[node.get<std::size_t>()].edit().values.setNumber(Property::HumanBone,
                                                                            static_cast<double>(bone));
        }
    };
    for (const Json& entry : peek(root, "/extensions/VRM/humanoid/humanBones")) {
        // VRM 0 names the thumb's joints as it does a finger's.
        map(textOf(peek(entry, "/bone"))
                .replace("ThumbProximal", "ThumbMetacarpal")
                .replace("ThumbIntermediate", "ThumbProximal"),
            entry);
    }
    for (const auto& [name, entry] : peek(root, "/extensions/VRMC_vrm/humanoid/humanBones").items()) {
        map(QString::fromStdString(name), entry);
    }
}

Loaded read(const QByteArray& bytes, const QString& folder, bool binary)
{
    Input input(bytes, folder, binary);
    requireModest(input);
    Document& document = input.loaded.document;
    Json root = rootFields(input);
    const NodeUsers users = readNodes(input, takeSceneRoots(input, root));
    chooseLightUnit(input.loaded, users);
    const Json& rate = peek(root, "/asset/extras/fps");
    readAnimations(input, users, rate.is_number() ? rate.get<double>() : 0);
    chooseAngleOrders(document);
    document.credits = textOf(take(root, "/asset/copyright")).split('\n', Qt::SkipEmptyParts);
    readVrmBones(document, root);
    takeVrmMaterials(input, root);
    input.keep(std::move(root), "", "root", document.passthrough);
    keepUnused(input);
    input.loaded.sideFiles = input.files.found();
    return std::move(input.loaded);
}

/// The JSON library throws where a field of a small object has the wrong type.
Loaded readChecked(const QByteArray& bytes, const QString& folder, bool binary)
{
    try {
        return read(bytes, folder, binary);
    } catch (const Json::exception& error) {
        throw Error("a field has the wrong type: " + QString::fromUtf8(error.what()).section("] ", 1).left(300));
    }
}

} // namespace
} // namespace gltf

Loaded readGltf(const QByteArray& bytes, const QString& folder)
{
    return gltf::readChecked(bytes, folder, false);
}

Loaded readGlb(const QByteArray& bytes, const QString& folder)
{
    return gltf::readChecked(bytes, folder, true);
}

} // namespace keyarc

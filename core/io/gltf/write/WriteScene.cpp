#include "core/bake/Placement.h"
#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/io/gltf/FoldedChildren.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/gltf/write/CamerasAndLights.h"
#include "core/io/gltf/write/MaterialWriter.h"
#include "core/io/gltf/write/MeshWriter.h"

#include <ranges>

namespace keyarc {
namespace gltf {
namespace {

/// Adds the members of `other` that `root` lacks, also within "extensions" and "asset". The contents of a single
/// extension, or of `extras`, are never merged.
void addMissing(Json& root, const Json& other)
{
    for (const auto& [name, value] : other.items()) {
        if (!root.contains(name)) {
            root[name] = value;
        } else if (name == "extensionsUsed" || name == "extensionsRequired") {
            root[name].insert(root[name].end(), value.begin(), value.end());
        } else if (name == "extensions" || name == "asset") {
            root[name].insert(value.begin(), value.end());
        }
    }
}

/// They go in `extras`, unless the node came with extras that are not an object.
void addCustomProperties(const Node& node, Json& written)
{
    for (auto number = node.values.numbers(Property::Custom).begin(); const CustomProperty& property : node.custom) {
        if (Json& extras = written["extras"]; extras.is_null() || extras.is_object()) {
            extras[property.name.toStdString()] = property.type == CustomType::Text ? Json(property.text.toStdString())
                : property.type == CustomType::Flag                                 ? Json(*number != 0)
                : property.width() == 1 ? numberOf(*number)
                                        : Json(std::vector(number, number + 3));
        }
        number += property.width();
    }
}

class SceneWriter {
public:
    SceneWriter(const Writable& source, const BakedScene& baked, bool hides)
        : m_source(source)
        , m_document(source.takes.front().document())
        , m_baked(baked)
        , m_still(baked.still)
        , m_hides(hides)
        , m_output(source)
    {
        for (const auto& [node, holder] : baked.holders.asKeyValueRange()) {
            m_heldFor.insert(holder, node);
        }
        m_output.indexOf = [this](const std::string& list, int id) { return indexIn(list, id); };
    }

    Written write(bool binary)
    {
        numberNodes();
        resolveAll("variants");
        m_materials = std::make_unique<MaterialWriter>(m_output, m_animations, m_document, m_baked);
        Json& nodes = m_output.list("nodes") = Json::array();
        nodes.get_ref<Json::array_t&>().resize(m_indices.size());
        for (const Shared<Node>& node : m_still.nodes) {
            m_source.progress.report(0.8);
            if (m_indices.contains(node->id)) {
                addContents(*node, nodes[m_indices[node->id]]);
                addFolded(*node, nodes[m_indices[node->id]]);
            }
        }
        Json roots = Json::array();
        for (const Shared<Node>& node : m_still.nodes) {
            if (m_indices.contains(node->id)) {
                completeNode(*node, nodes[m_indices[node->id]]);
                if (node->parent != noNode || node->values.flag(Property::InScene)) {
                    (node->parent == noNode ? roots : nodes[m_indices[node->parent]]["children"])
                        .push_back(m_indices[node->id]);
                }
            }
        }
        m_animations.addClips(m_baked, [this](NodeId id) { return m_indices.value(id); });
        resolveAll("unused");

        Written written{.names = counterparts(), .scrutiny = {.betweenFrames = !m_source.options.switches.everyFrame}};
        written.contents =
            QStringList{countedNodes(m_baked, std::ssize(nodes)),
                        counted(m_output.list("materials").size(), "material"),
                        counted(m_output.list("animations").size(), "clip"), counted(m_animations.keyCount(), "key")}
                .join(", ");
        if (const std::size_t keys = m_animations.pointerKeyCount(); keys > 0) {
            written.contents += QString(" (%1 only for players with %2)").arg(keys).arg(pointerExtension);
        }
        written.bytes = m_output.finish(rootWith(std::move(roots)), binary);
        written.lost = m_baked.lost + m_output.lost;
        return written;
    }

private:
    [[nodiscard]] int indexIn(const std::string& list, int id)
    {
        if (list == "materials") {
            return m_document.indexOfMaterial(id);
        }
        if (list == "targets") {
            return firstShapeKeyOf(m_document.node(id));
        }
        const int node =
            m_indices.value(list == "meshes" || list == "mesh nodes" ? m_baked.holders.value(id, id) : id, -1);
        if (list == "nodes" || list == "mesh nodes") {
            return node;
        }
        if (node < 0 || node >= std::ssize(m_output.list("nodes"))) {
            return -1;
        }
        const Json& held = peek(m_output.list("nodes")[node],
                                list == "meshes"      ? "/mesh"
                                    : list == "skins" ? "/skin"
                                                      : "/camera");
        return held.is_null() ? -1 : held.get<int>();
    }

    /// The index of the node's first shape key among its morph targets; -1 if they were merged into a baked
    /// deformation.
    [[nodiscard]] int firstShapeKeyOf(const Node& node)
    {
        const Node* holder = m_still.find(m_baked.holders.value(node.id, noNode));
        if (node.mesh && holder && holder->mesh
            && std::ranges::equal(node.mesh->morphs, holder->mesh->morphs, {}, &MorphTarget::name,
                                  &MorphTarget::name)) {
            return 0;
        }
        if (const QString line = "The VRM expressions of " + listed({node.name}) + ", whose shape keys were merged";
            !m_output.lost.contains(line)) {
            m_output.lost << line;
        }
        return -1;
    }

    void resolveAll(const QString& kind)
    {
        for (const QString& key : m_document.passthrough | std::views::keys) {
            key.startsWith(kind) ? void(m_output.resolved(m_document.passthrough, key)) : void();
        }
    }

    void numberNodes()
    {
        for (const Shared<Node>& node : m_still.nodes) {
            if (!m_folded.contains(node->id)) {
                m_indices.insert(node->id, static_cast<int>(m_indices.size()));
            }
        }
    }

    void addContents(const Node& node, Json& written)
    {
        if (node.mesh) {
            const Node& source = m_document.node(m_heldFor[node.id]);
            const int mesh = m_meshes.meshOf(
                node, [&](std::size_t part) { return m_materials->materialOf(source, *node.mesh, part); });
            if (mesh < 0) {
                return;
            }
            written["mesh"] = mesh;
            Json weights;
            std::ranges::transform(node.values.numbers(Property::Weights), std::back_inserter(weights), numberOf);
            if (weights != peek(m_output.list("meshes")[mesh], "/weights")) {
                written["weights"] = std::move(weights);
            }
            if (node.skin) {
                written["skin"] = m_meshes.skinOf(node, m_still, [this](NodeId id) { return m_indices.value(id); });
            }
        } else if (node.type == NodeType::Camera) {
            written["camera"] = addCamera(m_document.node(node.id), m_document, m_output, m_animations);
        } else if (node.type == NodeType::Light) {
            written["extensions"][lightsExtension]["light"] =
                addLight(m_document.node(node.id), m_document, m_hides, m_output, m_animations);
        }
    }

    void addFolded(const Node& parent, Json& written)
    {
        for (const Node* node : m_folded.of(parent.id)) {
            if (node->type != NodeType::Mesh || !written.contains("mesh")) {
                addContents(*node, written);
            }
        }
        for (const auto& [name, array] : m_folded.instancesOf(parent.id, m_output)) {
            if (array.size() > 0 && written.contains("mesh")) {
                written["extensions"][instancingExtension]["attributes"][name] = m_output.addFloats(array);
            }
        }
    }

    /// Call this once every mesh has its index, since the node's extensions may refer to one.
    void completeNode(const Node& node, Json& written)
    {
        written["name"] = node.name.toStdString();
        for (int part = 0; const char* name : {"translation", "rotation", "scale"}) {
            if (const Property property = transformParts[part++]; hasOwn(node, property)) {
                std::ranges::transform(node.values.numbers(property), std::back_inserter(written[name]), numberOf);
            }
        }
        if (const Node* source = m_document.find(node.id)) {
            addMissing(written, m_output.resolved(source->passthrough, "node"));
            addCustomProperties(*source, written);
            if (m_hides) {
                m_animations.animate(
                    "/nodes/" + std::to_string(m_indices[node.id]),
                    m_animations.write(m_animations.fieldsOf({visibilityBinding(node.id)}, source->values), written));
            }
        }
    }

    Json rootWith(Json roots)
    {
        Json root = Json::object();
        for (const QString& key : m_document.passthrough | std::views::keys) {
            key.startsWith("root") ? addMissing(root, m_output.resolved(m_document.passthrough, key)) : void();
        }
        Json& asset = root["asset"];
        asset["version"] = "2.0";
        asset["generator"] = "Keyarc";
        if (!m_document.credits.isEmpty()) {
            asset["copyright"] = m_document.credits.join('\n').toStdString();
        }
        if (Json& extras = asset["extras"]; extras.is_null() || extras.is_object()) {
            extras["fps"] = numberOf(m_document.fps);
        }
        if (Json properties = m_materials->vrmProperties();
            !properties.is_null() && peek(root, "/extensions/VRM").is_object()) {
            root["extensions"]["VRM"]["materialProperties"] = std::move(properties);
        }
        m_materials->bindCopies(root);
        if (m_document.passthrough.contains("unused meshes")
            && std::ranges::count(peek(root, "/extensionsUsed"), "KHR_mesh_quantization") > 0) {
            m_output.required.insert("KHR_mesh_quantization");
        }
        addScenes(root, std::move(roots));
        return root;
    }

    /// The file's other scenes keep those of their nodes that are still roots.
    void addScenes(Json& root, Json roots)
    {
        std::set<Json> children;
        for (const Json& node : m_output.list("nodes")) {
            children.insert(peek(node, "/children").begin(), peek(node, "/children").end());
        }
        Json& scenes = root["scenes"] = root.value("scenes", Json{{{"name", "Scene"}}});
        for (Json& scene : scenes) {
            for (const Json& node : take(scene, "/nodes")) {
                children.contains(node) ? void() : scene["nodes"].push_back(node);
            }
        }
        const auto shown = std::min(root.value("scene", std::size_t{0}), scenes.size() - 1);
        root["scene"] = shown;
        if (!roots.empty()) {
            scenes[shown]["nodes"] = std::move(roots);
        }
    }

    /// The names that the reader will give.
    [[nodiscard]] Counterparts counterparts() const
    {
        const QHash<NodeId, QString> byId = m_folded.namesOnReading();
        Counterparts counterparts;
        for (const Shared<Node>& node : m_document.nodes) {
            counterparts.nodes[node->id] = byId.value(node->id);
        }
        for (const auto& [node, holder] : m_baked.holders.asKeyValueRange()) {
            counterparts.meshes[node] = byId.value(holder);
        }
        return counterparts;
    }

    const Writable& m_source;
    const Document& m_document;
    const BakedScene& m_baked;
    const Document& m_still;
    bool m_hides;
    Output m_output;
    AnimationWriter m_animations{m_output, m_source};
    FoldedChildren m_folded{m_document, m_baked, m_animations};
    MeshWriter m_meshes{m_output};
    std::unique_ptr<MaterialWriter> m_materials;
    QHash<NodeId, NodeId> m_heldFor; ///< The source's node, by the baked one that holds its mesh.
    QHash<NodeId, int> m_indices;
};

/// Whether an imported file used the extension, in which case the export's readers can be assumed to support it.
bool cameWith(const Document& document, const char* extension)
{
    return std::ranges::any_of(document.passthrough, [&](const auto& entry) {
        return entry.first.startsWith("root") && entry.second.json.contains('"' + QByteArray(extension) + '"');
    });
}

} // namespace
} // namespace gltf

Written writeGltf(const Writable& source, bool binary)
{
    const Document& document = source.takes.front().document();
    const bool hides = gltf::cameWith(document, gltf::visibilityExtension);
    const ExportSwitches& switches = source.options.switches;
    BakedScene baked = bakeScene(source.takes,
                                 {.tolerance = source.options.tolerance,
                                  .splines = switches.splines,
                                  .everyFrame = switches.everyFrame,
                                  .hides = hides},
                                 source.progress);
    if (!switches.controls) {
        dropControls(baked, document);
    }
    try {
        return gltf::SceneWriter(source, baked, hides).write(binary);
    } catch (const gltf::Json::exception& error) {
        throw Error("the glTF fields that the scene keeps are damaged: "
                    + QString::fromUtf8(error.what()).section("] ", 1).left(300));
    }
}

bool cameFromVrm(const Document& document)
{
    return gltf::cameWith(document, "VRM") || gltf::cameWith(document, "VRMC_vrm");
}

Written writeVrm(const Writable& source)
{
    if (!cameFromVrm(source.takes.front().document())) {
        throw Error("only a scene that came from a VRM has what that format needs; export it as .glb");
    }
    return writeGltf(source, true);
}

} // namespace keyarc

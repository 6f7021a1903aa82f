#include "core/io/gltf/Input.h"

#include <QRegularExpression>

namespace keyarc::gltf {
namespace {

/// The list into which a number at this JSON pointer is an index, going by how extensions name their fields; empty if
/// there is none. `owner` is the list of the object that the pointer starts from.
std::string listAt(const QString& path, const std::string& owner)
{
    static const auto rules = [] {
        // A plural names a list of indices, and a singular one index.
        const auto named = [](const QString& word, const QString& plural = "s") {
            return QString("(/%1|[a-z0-9]%2%3)(%4(/\\d+)+)?$").arg(word, word.left(1).toUpper(), word.mid(1), plural);
        };
        std::vector<std::pair<QRegularExpression, std::string>> all;
        for (const auto& [pattern, list] : std::initializer_list<std::pair<QString, const char*>>{
                 {"/MSFT_lod/ids/\\d+$", "own"},
                 {"/VRMC_node_constraint/.*/source$|/VRM(C_springBone)?/.*/center$|/skeleton$", "nodes"},
                 {named("node") + '|' + named("bone") + '|' + named("joint"), "nodes"},
                 {named("mesh", "es"), "meshes"},
                 {named("skin"), "skins"},
                 {named("camera"), "cameras"},
                 {named("material"), "materials"},
                 {named("texture") + "|[tT]exture/index$|/textureProperties/[^/]+$", "textures"},
                 {"/propertyTextures/\\d+/properties/[^/]+/index$", "textures"},
                 {named("image") + "|_texture_\\w+/source$", "images"},
                 {"^/samplers/\\d+$", "samplers"},
                 {named("bufferView") + "|/propertyTables/.*/(values|arrayOffsets|stringOffsets)$", "bufferViews"},
                 {"/KHR_draco_mesh_compression/attributes/[^/]+$", ""},
                 {named("accessor") + "|/(indices|inverseBindMatrices|(attributes|targets/\\d+)/[^/]+)$", "accessors"},
                 {"/mappings/\\d+/variants/\\d+$|^/variants/\\d+$", "variants"},
                 {"^/lights/\\d+$", "lights"}}) {
            all.emplace_back(QRegularExpression(pattern), list);
        }
        return all;
    }();
    const auto rule = std::ranges::find_if(rules, [&](const auto& each) { return each.first.match(path).hasMatch(); });
    return rule == rules.end() ? "" : rule->second == "own" ? owner : rule->second;
}

} // namespace

/// Walks some fields, and makes a Reference of each index in them.
class Input::Keeper {
public:
    Keeper(Input& input, std::string owner)
        : m_input(input)
        , m_owner(std::move(owner))
    {
    }

    /// `copied` counts the referenced items that have been inlined on the way to this value.
    void walk(Json& value, const Pointer& at, int copied = 0)
    {
        if (++m_depth > limits::nesting / 2) {
            throw Error(QString("an extension nests deeper than the limit of %1").arg(limits::nesting / 2));
        }
        if (value.is_object()) {
            const std::size_t first = references.size();
            for (const auto& [name, member] : value.items()) {
                name == "extras" ? void() : walk(member, at / name, copied);
            }
            references.size() == first + 1 ? referToShapeKey(value, at) : void();
        } else if (value.is_array()) {
            for (std::size_t index = 0; index < value.size(); ++index) {
                walk(value[index], at / index, copied);
            }
        } else if (isIndex(value)) {
            const std::string list = listAt(QString::fromStdString(at.to_string()), m_owner);
            value.get<int>() < m_input.count(list) ? refer(value, at, list, copied) : void();
        }
        --m_depth;
    }

    std::vector<Reference> references;

private:
    void add(const Pointer& at, const std::string& list, std::optional<int> id, std::shared_ptr<const Image> file = {})
    {
        if (++m_input.m_references > limits::references) {
            throw Error(QString("its extensions hold more references than the limit of %1").arg(limits::references));
        }
        references.push_back(
            {QString::fromStdString(at.to_string()), QString::fromStdString(list), id, std::move(file)});
    }

    void refer(Json& value, const Pointer& at, const std::string& list, int copied)
    {
        constexpr int mostCopied = 4; // A loop of references ends here.
        const int index = m_input.use(list, value.get<int>());
        value = nullptr;
        if (list == "nodes" || list == "materials") {
            add(at, list, index + (list == "nodes" ? 1 : firstMaterial));
        } else if (const auto holder = m_input.holders.find({list, index}); holder != m_input.holders.end()) {
            add(at, list, holder->second);
        } else if (list == "images") {
            const auto image = m_input.image(index);
            add(at, list, image ? std::nullopt : std::optional(0), image);
        } else if (list == "bufferViews") {
            referToBytes(value, at, index);
        } else if (copied == mostCopied) {
            add(at, list, 0);
        } else {
            const std::string text = m_input.item(list, index).printed();
            m_input.spend(16.0 * double(text.size()));
            value = parsed(text);
            if (list == "accessors") {
                walkAccessor(value, at, m_input.accessor(index), copied);
            } else {
                walk(value, at, copied + 1);
            }
            for (const auto& [name, within] : {std::pair("source", "images"), {"sampler", "samplers"}}) {
                if (list == "textures" && value.contains(name) && isIndex(value[name])) {
                    refer(value[name], at / name, within, copied + 1);
                }
            }
            list == "textures" || list == "meshes" ? m_input.rank(value, index) : void();
            add(at, list, {});
        }
    }

    /// VRM binds an expression to a shape key by its `index`, beside the node or the mesh that the last reference
    /// names.
    void referToShapeKey(Json& bind, const Pointer& at)
    {
        static const QRegularExpression owner("/VRM(C_vrm)?/.*/(morphTargetBinds|binds)/\\d+/(node|mesh)$");
        const std::optional<int> node = references.back().id;
        if (node && isIndex(peek(bind, "/index")) && owner.match(references.back().at).hasMatch()) {
            add(at / "index", "targets", node);
            references.back().shapeKey = std::exchange(bind["index"], nullptr).get<int>();
        }
    }

    /// Keeps only the accessor's own range of its buffer view, which may hold much else.
    void walkAccessor(Json& value, const Pointer& at, const AccessorLayout& layout, int copied)
    {
        value.erase("bufferView");
        value.erase("byteOffset");
        walk(value, at, copied + 1);
        if (layout.view >= 0) {
            const Field view = m_input.item("bufferViews", layout.view);
            const auto stride = view.find("byteStride");
            // No component is over 4 bytes.
            const double most = std::max(stride ? stride->number() : 0, 4.0 * layout.width) * double(layout.count);
            referToBytes(value["bufferView"], at / "bufferView", layout.view, qsizetype(layout.offset),
                         qsizetype(std::min<double>(most, limits::fileBytes)));
        }
    }

    void referToBytes(Json& value, const Pointer& at, int view, qsizetype from = 0, qsizetype most = limits::fileBytes)
    {
        QByteArrayView bytes = m_input.viewBytes(view);
        bytes = bytes.sliced(std::min(from, bytes.size()));
        bytes.truncate(std::min(most, bytes.size()));
        std::shared_ptr<const Image>& file = m_input.m_keptBytes[{view, from, bytes.size()}];
        if (!file) {
            m_input.spend(double(bytes.size()) / 4);
            file = std::make_shared<Image>(Image{.bytes = bytes.toByteArray()});
        }
        value = parsed(m_input.item("bufferViews", view).printed());
        for (const char* placing : {"buffer", "byteOffset", "byteLength", "extensions"}) {
            value.erase(placing);
        }
        add(at, "bufferViews", {}, file);
    }

    Input& m_input;
    std::string m_owner;
    int m_depth = 0;
};

void Input::keep(Json fields, const std::string& list, const QString& key, Passthrough& passthrough)
{
    if (!fields.empty()) {
        Keeper keeper(*this, list);
        keeper.walk(fields, Pointer());
        passthrough[key] = {QByteArray::fromStdString(fields.dump()), std::move(keeper.references)};
    }
}

} // namespace keyarc::gltf

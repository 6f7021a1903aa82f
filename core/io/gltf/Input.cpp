#include "core/io/gltf/Input.h"

#include "core/io/gltf/Compression.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>
#include <QtEndian>

namespace keyarc::gltf {
namespace {

/// "bufferViews" gives "buffer view".
QString singularOf(const std::string& list)
{
    return list == "meshes" ? "mesh" : QString::fromStdString(list).replace("View", " view").chopped(1);
}

/// Empty unless the URI holds its own data.
std::optional<QByteArray> dataOf(const Field& uri)
{
    const QByteArrayView text = uri.utf8();
    if (!text.startsWith("data:")) {
        return {};
    }
    const QByteArrayView data = text.sliced(text.indexOf(',') + 1);
    std::optional<QByteArray> bytes = json::fromBase64({data.data(), std::size_t(data.size())});
    if (!bytes) {
        uri.fail("is not base64");
    }
    return bytes;
}

qsizetype sizeIn(const Field& object, const char* name)
{
    const auto field = object.find(name);
    return field ? field->integer(0, INT_MAX) : 0;
}

} // namespace

Input::Input(const QByteArray& bytes, const QString& folder, bool binary)
    : files(folder, loaded.warnings)
{
    QByteArrayView text = textIn(bytes, binary);
    QByteArray mended;
    if (!simdjson::validate_utf8(text.data(), text.size())) {
        text = mended = QString::fromUtf8(text).toUtf8();
        loaded.warnings << "its text is not UTF-8, so some letters of its names are shown as �";
    }
    m_fields.emplace_back(json::parse(m_parser, text, "a glTF file"), m_unheard);
    if (const QString version = root().required("asset").required("version").text();
        version.section('.', 0, 0) != "2") {
        throw Error(QString("glTF version %1 cannot be read; version 2 can").arg(version));
    }
    findLists();
    requireUnderstood();
    if (count("nodes") > limits::nodes) {
        throw Error(QString("has %1 nodes; the limit is %2").arg(count("nodes")).arg(limits::nodes));
    }
    readAccessorLayouts();
    for (int index = 0; index < count("buffers"); ++index) {
        // Decoders that know meshopt need not have its fallback.
        if (const Field buffer = item("buffers", index); !buffer.find("extensions") && buffer.find("uri")) {
            (void)bufferBytes(index);
        }
    }
    const auto used = root().find("extensionsUsed");
    for (int index = 0; used && index < used->size(); ++index) {
        const QString name = used->at(index).text();
        m_ranks = m_ranks || !(name.startsWith("KHR_") || name.contains("_texture_") || name.contains("_meshopt_"));
    }
}

void Input::rank(Json& fields, int index) const
{
    if (m_ranks) {
        fields[rankField] = index;
    }
}

QByteArrayView Input::textIn(const QByteArray& bytes, bool binary)
{
    if (!binary) {
        return bytes;
    }
    if (!bytes.startsWith("glTF")) {
        throw Error("not a binary glTF file: it does not begin with \"glTF\"");
    }
    constexpr qsizetype header = 12;
    const auto wordAt = [&](qsizetype at) -> qsizetype {
        if (at + 4 > bytes.size()) {
            throw Error("the file is cut short");
        }
        return qFromLittleEndian<quint32>(bytes.data() + at);
    };
    if (wordAt(4) != 2) {
        throw Error(QString("glTF version %1 cannot be read; version 2 can").arg(wordAt(4)));
    }
    const qsizetype length = wordAt(8);
    QByteArrayView text;
    for (qsizetype at = header; at == header || at + 8 <= length; at += 8 + wordAt(at)) {
        if (std::max(length, at + 8 + wordAt(at)) > bytes.size()) {
            throw Error(QString("the file is cut short or damaged: it has %1 bytes of %2")
                            .arg(bytes.size())
                            .arg(std::max(length, at + 8 + wordAt(at))));
        }
        const QByteArrayView chunk(bytes.data() + at + 8, wordAt(at));
        if (at == header) {
            text = chunk;
        } else if (QByteArrayView(bytes.data() + at + 4, 3).startsWith("BIN") && m_binaryChunk.isNull()) {
            m_binaryChunk = chunk;
        }
    }
    // The text should be padded with spaces, but some exporters use zeros.
    while (text.endsWith('\0')) {
        text.chop(1);
    }
    return text;
}

void Input::findLists()
{
    const auto add = [this](const Field& holder, const char* name) {
        if (const auto items = holder.find(name)) {
            m_lists.emplace(name, List{*items, std::vector<bool>(items->size())});
        }
    };
    for (const char* name : {"accessors", "animations", "buffers", "bufferViews", "cameras", "images", "materials",
                             "meshes", "nodes", "samplers", "skins", "textures"}) {
        add(root(), name);
    }
    if (const auto found = root().member("extensions"); found && !found->isNull()) {
        const Field& extensions = m_fields.emplace_back(*found);
        for (const auto& [extension, name] : {std::pair(lightsExtension, "lights"), {variantsExtension, "variants"}}) {
            if (const auto holder = extensions.find(extension)) {
                add(m_fields.emplace_back(*holder), name);
            }
        }
    }
}

/// Throws Error for a required extension that is unknown, unless it is used in materials, textures or samplers and not
/// in geometry. That kind changes only the look, so it is safe just to keep it.
void Input::requireUnderstood() const
{
    static const QRegularExpression known(
        "^(KHR_(materials_|technique).*|(KHR|EXT|MSFT)_(texture|lights|node|xmp).*|VRM.*|KHR_draco_mesh_compression|"
        "(KHR|EXT)_meshopt_compression|KHR_mesh_quantization|EXT_mesh_gpu_instancing|KHR_animation_pointer)$");
    const auto required =
        parsed(root().find("extensionsRequired") ? root().required("extensionsRequired").printed() : "");
    const auto textOfLists = [this](std::initializer_list<const char*> lists) {
        std::string text;
        for (const char* list : lists) {
            text += m_lists.contains(list) ? m_lists.at(list).items.printed() : "";
        }
        return text;
    };
    std::optional<std::pair<std::string, std::string>> looksAndShapes;
    for (const Json& name : required) {
        if (known.match(textOf(name)).hasMatch()) {
            continue;
        }
        const auto& [looks, shapes] = looksAndShapes
            ? *looksAndShapes
            : looksAndShapes.emplace(textOfLists({"materials", "textures", "samplers"}),
                                     textOfLists({"meshes", "accessors", "bufferViews"}));
        if (const std::string key = name.dump() + ':';
            looks.find(key) == std::string::npos || shapes.find(key) != std::string::npos) {
            throw Error(QString("needs the glTF extension %1, which Keyarc lacks").arg(textOf(name)));
        }
    }
}

int Input::count(const std::string& list) const
{
    const auto found = m_lists.find(list);
    return found == m_lists.end() ? 0 : static_cast<int>(found->second.used.size());
}

Field Input::item(const std::string& list, int index) const
{
    if (index < 0 || index >= count(list)) {
        throw Error(QString("%1 %2 is used but does not exist").arg(singularOf(list)).arg(index));
    }
    return m_lists.at(list).items.at(index);
}

int Input::use(const std::string& list, int index)
{
    (void)item(list, index);
    m_lists.at(list).used[index] = true;
    return index;
}

int Input::link(const Field& object, std::string_view name, const std::string& list)
{
    // Some exporters write -1 for none.
    const auto field = object.find(name);
    const int index = field ? field->integer(-1, INT_MAX) : -1;
    return index < 0 ? -1 : use(list, index);
}

int Input::link(const Json& index, const std::string& list)
{
    if (index.is_null() || index == -1) {
        return -1;
    }
    if (!isIndex(index)) {
        throw Error(QString("%1 is not the index of a %2")
                        .arg(QString::fromStdString(index.dump()).left(60), singularOf(list)));
    }
    return use(list, index.get<int>());
}

std::vector<int> Input::unused(const std::string& list) const
{
    std::vector<int> indices;
    for (int index = 0; index < count(list); ++index) {
        m_lists.at(list).used[index] ? void() : indices.push_back(index);
    }
    return indices;
}

QString Input::pathOf(const QString& uri)
{
    // Some exporters do not escape a name that has a % in it.
    const QString name = QUrl::fromPercentEncoding(uri.toUtf8());
    return name == uri || !files.find(name).isEmpty() || files.find(uri).isEmpty() ? name : uri;
}

QByteArrayView Input::bufferBytes(int index)
{
    const Field buffer = item("buffers", index);
    const auto uri = buffer.find("uri");
    if (uri && !m_buffers.contains(index)) {
        std::optional<QByteArray> bytes = dataOf(*uri);
        if (!bytes) {
            const QString name = pathOf(uri->text());
            const QString path = files.find(name);
            if (path.isEmpty()) {
                throw Error(QString("its buffer \"%1\" is missing").arg(name));
            }
            if (!m_bufferFiles.contains(path)) {
                m_bufferFiles.insert(path, readBytes(path));
                loaded.outsideData << (files.isOutside(path) ? QStringList(path) : QStringList());
            }
            bytes = m_bufferFiles[path];
        }
        m_buffers[index] = *std::move(bytes);
    }
    const QByteArrayView bytes = uri ? QByteArrayView(m_buffers[index]) : index == 0 ? m_binaryChunk : QByteArrayView();
    if (const qsizetype length = sizeIn(buffer, "byteLength"); bytes.size() < length) {
        const QString name = uri && !uri->utf8().startsWith("data:") ? '"' + uri->text() + '"' : QString::number(index);
        throw Error(QString("buffer %1 is cut short: it has %2 bytes of %3").arg(name).arg(bytes.size()).arg(length));
    }
    return bytes;
}

QByteArrayView Input::rangeOf(const Field& view)
{
    const QByteArrayView bytes = bufferBytes(view.required("buffer").integer(0, INT_MAX));
    if (sizeIn(view, "byteOffset") + sizeIn(view, "byteLength") > bytes.size()) {
        view.fail("this buffer view reaches past the end of its buffer");
    }
    return bytes.sliced(sizeIn(view, "byteOffset"), sizeIn(view, "byteLength"));
}

QByteArrayView Input::viewBytes(int view)
{
    const Field field = item("bufferViews", use("bufferViews", view));
    if (const auto extensions = field.find("extensions")) {
        for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
            if (const auto packing = extensions->find(name)) {
                if (!m_decompressed.contains(view)) {
                    spend(double(sizeIn(*packing, "count")) * double(sizeIn(*packing, "byteStride")) / 4);
                    m_decompressed[view] = decodeMeshopt(rangeOf(*packing), *packing);
                }
                return m_decompressed[view];
            }
        }
    }
    return rangeOf(field);
}

std::shared_ptr<const Image> Input::image(int index)
{
    const auto [entry, added] = m_images.try_emplace(use("images", index));
    if (!added) {
        return entry->second;
    }
    const Field field = item("images", index);
    const auto name = field.find("name");
    const auto uri = field.find("uri");
    const int view = link(field, "bufferView", "bufferViews");
    std::optional<QByteArray> bytes = uri ? dataOf(*uri) : std::nullopt;
    if (view >= 0) {
        spend(double(viewBytes(view).size()) / 4);
        bytes = viewBytes(view).toByteArray();
    }
    const auto read = bytes ? files.embedded({}, *bytes) : files.picture(uri ? pathOf(uri->text()) : QString());
    if (read) {
        Json notes = parsed(field.unread());
        if (const Json& type = peek(notes, "/mimeType"); type == "image/png" || type == "image/jpeg") {
            notes.erase("mimeType");
        }
        rank(notes, index);
        Image own = *read;
        own.name = name ? name->text() : own.name;
        own.gltfNotes = notes.empty() ? QByteArray() : QByteArray::fromStdString(notes.dump());
        entry->second = std::make_shared<Image>(std::move(own));
    }
    return entry->second;
}

void Input::spend(double numbers)
{
    if (m_spent += numbers; m_spent > limits::unpackedNumbers) {
        throw Error(QString("its meshes and clips unpack to %1 numbers or more; the limit is %2")
                        .arg(m_spent, 0, 'f', 0)
                        .arg(limits::unpackedNumbers));
    }
}

} // namespace keyarc::gltf

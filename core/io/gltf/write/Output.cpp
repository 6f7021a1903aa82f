#include "core/io/gltf/write/Output.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/gltf/Codes.h"

#include <QMimeDatabase>
#include <QUrl>
#include <bit>
#include <ranges>

namespace keyarc::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "Arrays are copied into glTF's buffer as they are");

template <class T>
QByteArrayView bytesOf(const T* numbers, std::size_t count)
{
    return {reinterpret_cast<const char*>(numbers), qsizetype(count * sizeof(T))};
}

void findExtensions(const Json& value, std::set<std::string>& names)
{
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member) {
        if (value.is_object() && member.key() == "extensions" && member->is_object()) {
            for (const auto& extension : member->items()) {
                names.insert(extension.key());
            }
        }
        value.is_object() && member.key() == "extras" ? void() : findExtensions(*member, names);
    }
}

constexpr std::array rankedLists{"meshes", "textures", "images"};
using Numberings = std::array<std::vector<int>, rankedLists.size()>;

void replaceStandIns(Json& value, const Numberings& numbers)
{
    if (value.is_binary()) {
        value = numbers[value.get_binary().front()][value.get_binary().subtype()];
    } else if (value.is_structured()) {
        std::ranges::for_each(value, [&](Json& member) { replaceStandIns(member, numbers); });
    }
}

void appendChunk(QByteArray& file, const char* type, QByteArrayView bytes, char padding)
{
    const auto length = static_cast<quint32>((bytes.size() + 3) / 4 * 4);
    file.append(bytesOf(&length, 1)).append(type, 4).append(bytes).append(length - bytes.size(), padding);
}

} // namespace

int Output::add(const std::string& name, Json item)
{
    Json& items = list(name);
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

int Output::addOnce(const std::string& name, Json item)
{
    const auto [entry, added] = m_known.try_emplace({name, item.dump()});
    return added ? entry->second = add(name, std::move(item)) : entry->second;
}

int Output::addView(QByteArrayView bytes, Json view)
{
    if (m_buffer.size() + bytes.size() > limits::fileBytes) {
        throw Error(QString("it would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    view["buffer"] = 0;
    view["byteOffset"] = m_buffer.size();
    view["byteLength"] = bytes.size();
    m_buffer.append(bytes).append(-bytes.size() & 3, '\0');
    return add("bufferViews", std::move(view));
}

int Output::addAccessor(QByteArrayView bytes, int target, int componentType, Eigen::Index width, Eigen::Index count)
{
    const std::string type = width == 1 ? "SCALAR"
        : width > 4                     ? (width == 9 ? "MAT3" : "MAT4")
                                        : "VEC" + std::to_string(width);
    // Meshes that differ only in their materials, and empty morph targets, repeat the same numbers.
    const std::tuple key(qHash(bytes), target, componentType, width, count);
    const auto known = m_accessors.find(key);
    if (known != m_accessors.end() && QByteArrayView(m_buffer).sliced(known->second.second, bytes.size()) == bytes) {
        return known->second.first;
    }
    m_accessors[key] = {static_cast<int>(list("accessors").size()), m_buffer.size()};
    const int view = addView(bytes, target == 0 ? Json::object() : Json{{"target", target}});
    return add("accessors", {{"bufferView", view}, {"componentType", componentType}, {"type", type}, {"count", count}});
}

int Output::addFloats(const Eigen::Ref<const Eigen::MatrixXf>& numbers, int target, bool bounded, bool scalars)
{
    const Eigen::MatrixXf gapless = numbers;
    if (!gapless.allFinite()) {
        throw Error("the scene holds a number that is too large for glTF");
    }
    const Eigen::Index width = scalars ? 1 : gapless.rows();
    const int index = addAccessor(bytesOf(gapless.data(), gapless.size()), target, 5126, width, gapless.size() / width);
    for (Eigen::Index row = 0; bounded && row < gapless.rows(); ++row) {
        list("accessors")[index]["min"][row] = gapless.row(row).minCoeff();
        list("accessors")[index]["max"][row] = gapless.row(row).maxCoeff();
    }
    return index;
}

int Output::addDisplacements(const Eigen::Ref<const Eigen::MatrixXf>& numbers, bool bounded)
{
    constexpr Eigen::Index fewestVertices = 256; // Below this, the longer JSON outweighs the saving.
    std::vector<std::uint32_t> moved;
    for (Eigen::Index vertex = 0; vertex < numbers.cols() && numbers.rows() == 3; ++vertex) {
        const auto column = numbers.col(vertex);
        column[0] != 0 || column[1] != 0 || column[2] != 0 ? moved.push_back(static_cast<std::uint32_t>(vertex))
                                                           : void();
    }
    const Eigen::MatrixXf values = numbers(Eigen::all, moved);
    if (moved.empty() || 2 * std::ssize(moved) > numbers.cols() || numbers.cols() < fewestVertices
        || !values.allFinite()) {
        return addFloats(numbers, vertexData, bounded);
    }
    Json accessor{{"componentType", 5126}, {"type", "VEC3"}, {"count", numbers.cols()}};
    accessor["sparse"] = {
        {"count", moved.size()},
        {"indices", {{"bufferView", addView(bytesOf(moved.data(), moved.size()))}, {"componentType", 5125}}},
        {"values", {{"bufferView", addView(bytesOf(values.data(), values.size()))}}}};
    for (Eigen::Index row = 0; bounded && row < values.rows(); ++row) {
        accessor["min"][row] = std::min(values.row(row).minCoeff(), 0.0F);
        accessor["max"][row] = std::max(values.row(row).maxCoeff(), 0.0F);
    }
    return add("accessors", std::move(accessor));
}

int Output::addIndices(std::span<const std::uint32_t> indices)
{
    constexpr int indexData = 34963;
    if (std::ranges::max(indices) >= 0xFFFF) {
        return addAccessor(bytesOf(indices.data(), indices.size()), indexData, 5125, 1, std::ssize(indices));
    }
    const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
    return addAccessor(bytesOf(narrow.data(), narrow.size()), indexData, 5123, 1, std::ssize(narrow));
}

int Output::addJoints(const Eigen::Matrix<std::uint16_t, 4, Eigen::Dynamic>& joints)
{
    return addAccessor(bytesOf(joints.data(), joints.size()), vertexData, 5123, 4, joints.cols());
}

int Output::addFlags(std::span<const std::uint8_t> flags)
{
    return addAccessor(bytesOf(flags.data(), flags.size()), 0, 5121, 1, std::ssize(flags));
}

int Output::addSampler(Json sampler)
{
    for (const char* name : {"wrapS", "wrapT", "magFilter", "minFilter"}) {
        if (const Json code = sampler.value(name, Json()); code == wrapCodes.front() || code == filterCodes.front()) {
            sampler.erase(name);
        }
    }
    return sampler.empty() ? -1 : addOnce("samplers", std::move(sampler));
}

int Output::addImage(const Image& image, const PortableImage& file)
{
    Json object = parsed({image.gltfNotes.data(), std::size_t(image.gltfNotes.size())});
    if (!image.name.isEmpty()) {
        object["name"] = image.name.toStdString();
    }
    if (!file.link.isEmpty()) {
        object["uri"] = QUrl::toPercentEncoding(file.link, "/").toStdString();
        return add("images", std::move(object));
    }
    if (!file.extension.isEmpty()) {
        object["mimeType"] = "image/" + file.extension.toStdString();
    } else if (!object.contains("mimeType")) {
        object["mimeType"] = QMimeDatabase().mimeTypeForData(file.bytes).name().toStdString();
    }
    object["bufferView"] = addView(file.bytes);
    return add("images", std::move(object));
}

int Output::addImage(const Image& image)
{
    const auto [entry, added] = m_images.try_emplace(&image);
    if (added) {
        entry->second =
            addImage(image, image.link.isEmpty() ? PortableImage{image.bytes} : linkTo(image, m_source, lost));
    }
    return entry->second;
}

int Output::addPortableImage(const PictureUse& use)
{
    const auto [entry, added] = m_portableImages.try_emplace({use.image, use.opacity, use.upright}, -1);
    if (const auto file = added ? portableImage(use, m_source, lost) : std::nullopt) {
        const Image& image = use.image ? *use.image : *use.opacity;
        entry->second = !file->link.isEmpty() || file->bytes == image.bytes ? addImage(image) : addImage(image, *file);
    }
    return entry->second;
}

Json Output::indexInto(const std::string& list, int index)
{
    const auto ranked = static_cast<std::uint8_t>(std::ranges::find(rankedLists, list) - rankedLists.begin());
    return ranked < rankedLists.size() ? Json::binary({ranked}, index) : Json(index);
}

void Output::putInOrder(Json& root)
{
    Numberings numbers;
    for (std::size_t list = 0; list < rankedLists.size(); ++list) {
        Json items = take(root, std::string("/") + rankedLists[list]);
        std::vector<std::pair<int, int>> order;
        for (Json& item : items) {
            order.emplace_back(item.value(rankField, INT_MAX), static_cast<int>(order.size()));
            item.erase(rankField);
        }
        std::ranges::sort(order);
        numbers[list].resize(order.size());
        for (int number = 0; const int index : order | std::views::values) {
            numbers[list][index] = number++;
            root[rankedLists[list]].push_back(std::move(items[index]));
        }
    }
    replaceStandIns(root, numbers);
    for (std::size_t index = 0; index < peek(root, "/nodes").size(); ++index) {
        if (Json& node = root["nodes"][index]; node.contains("mesh")) {
            node["mesh"] = numbers.front()[node["mesh"].get<int>()];
        }
    }
}

QByteArray Output::finish(Json root, bool binary)
{
    for (auto& [name, items] : m_lists) {
        const std::string holder = name == "lights" ? extensionPath(lightsExtension)
            : name == "variants"                    ? extensionPath(variantsExtension)
                                                    : "";
        if (!items.empty()) {
            root[Pointer(holder) / name] = std::move(items);
        }
    }
    putInOrder(root);
    std::set<std::string> used = required;
    findExtensions(root, used);
    root.erase("extensionsUsed");
    for (const Json& name : take(root, "/extensionsRequired")) {
        used.contains(name) ? void(required.insert(name.get<std::string>())) : void();
    }
    for (const auto& [field, names] : {std::pair("extensionsUsed", used), {"extensionsRequired", required}}) {
        if (!names.empty()) {
            root[field] = names;
        }
    }
    if (!m_buffer.isEmpty()) {
        Json& buffer = root["buffers"][0] = {{"byteLength", m_buffer.size()}};
        if (!binary) {
            buffer["uri"] = "data:application/octet-stream;base64," + m_buffer.toBase64().toStdString();
        }
    }
    if (!binary) {
        return QByteArray::fromStdString(root.dump(2) + '\n');
    }
    QByteArray file("glTF\2\0\0\0\0\0\0\0", 12);
    appendChunk(file, "JSON", root.dump(), ' ');
    m_buffer.isEmpty() ? void() : appendChunk(file, "BIN", m_buffer, '\0');
    const auto length = static_cast<quint32>(file.size());
    return std::move(file.replace(8, 4, bytesOf(&length, 1)));
}

} // namespace keyarc::gltf

#include "core/io/scene/SceneFile.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/eval/Links.h"
#include "core/eval/Warps.h"
#include "core/eval/routes/PathShape.h"
#include "core/io/FootageFiles.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/io/scene/SceneLimits.h"
#include "core/io/scene/SceneParts.h"
#include "core/io/scene/SceneVersion1.h"
#include "core/physics/Masses.h"
#include "core/scene/ControlGrid.h"
#include "core/scene/FrameRate.h"
#include "core/sequence/Sequence.h"

namespace keyarc {
namespace {

using namespace json;

Json writeSkin(const Document& document, const Skin& skin)
{
    Json joints = Json::array();
    std::vector<double> matrices;
    for (std::size_t index = 0; index < skin.joints.size(); ++index) {
        joints.push_back(writeNodeId(document, skin.joints[index]));
        matrices.insert(matrices.end(), skin.inverseBinds[index].data(), skin.inverseBinds[index].data() + 16);
    }
    return {{"joints", joints}, {"inverseBinds", packed(matrices)}};
}

Skin readSkin(const Reading& reading, const Field& field, const Mesh& mesh)
{
    const Field joints = field.required("joints");
    const std::vector<double> matrices = field.required("inverseBinds").exactly(16 * joints.size());
    Skin skin;
    for (int index = 0; index < joints.size(); ++index) {
        skin.joints.push_back(reading.node(joints.at(index)));
        skin.inverseBinds.emplace_back(Mat4(&matrices[16 * index])).makeAffine();
    }
    if (mesh.joints.size() == 0 || mesh.joints.maxCoeff() >= joints.size()) {
        field.fail("does not match the joints that its mesh uses");
    }
    field.warnOfUnread();
    return skin;
}

void writeCustom(std::span<const CustomProperty> properties, Json& object)
{
    for (const auto& [name, type, text] : properties) {
        Json property{{"name", name.toStdString()}, {"type", customTypeNames[static_cast<int>(type)].toStdString()}};
        if (!text.isEmpty()) {
            property["text"] = text.toStdString();
        }
        object["custom"].push_back(std::move(property));
    }
}

std::vector<CustomProperty> readCustom(const Field& node)
{
    std::vector<CustomProperty> properties;
    QSet<QString> names;
    node.each("custom", [&](const Field& field) {
        const auto type = field.find("type");
        const auto text = field.find("text");
        properties.push_back({field.required("name").text(),
                              type ? static_cast<CustomType>(type->choice(customTypeNames)) : CustomType::Number,
                              text ? text->text() : QString()});
        if (names.insert(properties.back().name); names.size() < std::ssize(properties)) {
            field.fail(QString("another custom property is named \"%1\"").arg(properties.back().name));
        }
        if (names.size() > limits::customProperties) {
            field.fail(QString("a node may have at most %1 custom properties").arg(limits::customProperties));
        }
    });
    return properties;
}

Json writeNode(Writing& writing, const Node& node)
{
    Json object = objectFor(8);
    object["id"] = node.fileId.toStdString();
    if (node.name != node.fileId) {
        object["name"] = node.name.toStdString();
    }
    if (node.type != NodeType::Empty) {
        object["type"] = infoOf(node.type).name;
    }
    if (node.parent != noNode) {
        object["parent"] = writeNodeId(writing.document, node.parent);
    }
    writeCustom(node.custom, object);
    writeProperties(writing.document, Owner::Node, node.values, PropertyValues(node.type), object);
    for (const NodeId lattice : node.lattices) {
        object["lattices"].push_back(writeNodeId(writing.document, lattice));
    }
    if (node.image) {
        object["image"] = writing.images.of(node.image.get());
    }
    if (node.type == NodeType::Reference) {
        const QDir from(QDir(writing.folder).canonicalPath());
        object["link"] = (writing.folder.isEmpty() ? node.footage : from.relativeFilePath(node.footage)).toStdString();
    }
    if (node.mesh) {
        object["mesh"] = writing.meshes.of(node.mesh.get());
    }
    if (node.skin) {
        object["skin"] = writeSkin(writing.document, *node.skin);
    }
    for (const MaterialId material : node.materials) {
        object["materials"].push_back(writeMaterialId(writing.document, material));
    }
    writeArt(writing, node, object);
    writePassthrough(writing, node.passthrough, object);
    return object;
}

void sizePointLists(const Reading& reading, const Field& field, Node& node)
{
    if (const auto points = hasPoints(node.type) ? field.find("points") : std::nullopt) {
        if (points->size() > infoOf(node.type).mostPoints) {
            points->fail(
                QString("%1 are more than the limit of %2").arg(points->size()).arg(infoOf(node.type).mostPoints));
        }
        std::ranges::for_each(pointLists, [&](Property list) { node.values.resize(list, points->size()); });
    }
    if (hasControlGrid(node.type)) {
        for (const Property setting : {Property::Resolution, Property::Regions, Property::DegreeU, Property::DegreeV}) {
            if (const auto given = field.find(infoOf(setting).name.toStdString())) {
                readProperty(reading, infoOf(setting), *given, node.values);
            }
        }
        try {
            layOut(node.type, controlGridOf(node.type, node.values), node.values);
        } catch (const Error& error) {
            field.fail(error.message());
        }
    }
}

/// Footage that is not where the link says is looked for beside the scene, where people put it to pass both on.
QString footageAt(const QString& link, const QString& folder)
{
    const QDir from(QDir(folder).canonicalPath());
    const QString named = QDir::cleanPath(from.absoluteFilePath(link));
    const QString beside = from.filePath(QFileInfo(named).fileName());
    return !folder.isEmpty() && !footageExists(named) && footageExists(beside) ? beside : named;
}

Node readNode(const Reading& reading, Field& field)
{
    static const QStringList typeNames = [] {
        QStringList names;
        std::ranges::transform(nodeTypes(), std::back_inserter(names), &NodeTypeInfo::name);
        return names;
    }();
    const QString fileId = field.required("id").text();
    field.rename(QString("node \"%1\"").arg(fileId));
    const auto name = field.find("name");
    const auto type = field.find("type");
    const auto parent = field.find("parent");
    Node node{reading.ids[fileId], fileId, name && !name->text().isEmpty() ? name->text() : fileId,
              type ? static_cast<NodeType>(type->choice(typeNames)) : NodeType::Empty,
              parent ? reading.node(*parent) : noNode};
    node.values = PropertyValues(node.type);
    if (node.type == NodeType::Image) {
        node.image = referenced(reading.images, field.required("image"));
    }
    if (node.type == NodeType::Reference) {
        node.footage = footageAt(field.required("link").text(), reading.folder);
    }
    if (node.type == NodeType::Mesh || (node.geometry() && node.type != NodeType::Patch && field.find("mesh"))) {
        node.mesh = referenced(reading.meshes, field.required("mesh"));
        node.values.resize(Property::Weights, static_cast<int>(node.mesh->morphs.size()));
        if (const auto skin = field.find("skin")) {
            node.skin = std::make_shared<Skin>(readSkin(reading, *skin, *node.mesh));
        }
    }
    if (const auto lattices = field.find("lattices")) {
        for (int index = 0; index < lattices->size(); ++index) {
            node.lattices.push_back(reading.node(lattices->at(index)));
        }
        std::erase(node.lattices, noNode);
    }
    if (const auto materials = field.find("materials")) {
        for (int index = 0; index < materials->size(); ++index) {
            node.materials.push_back(reading.material(materials->at(index)));
        }
    }
    node.passthrough = readPassthrough(reading, field);
    node.custom = readCustom(field);
    node.values.resize(Property::Custom, widthOf(node.custom));
    sizePointLists(reading, field, node);
    readArt(reading, field, node);
    readProperties(reading, Owner::Node, field, node.values);
    return node;
}

void readNodes(Reading& reading, const Field& root)
{
    const auto list = root.find("nodes");
    if (list && list->size() > limits::nodes) {
        list->fail(QString("%1 are more than the limit of %2").arg(list->size()).arg(limits::nodes));
    }
    for (int index = 0; list && index < list->size(); ++index) {
        const Field node = list->at(index);
        const QString id = node.required("id").text();
        if (reading.ids.contains(id)) {
            node.fail(QString("another node has the id \"%1\"").arg(id));
        }
        reading.ids.insert(id, index + 1);
    }
    readMaterials(reading, root);
    auto& nodes = reading.document.nodes;
    QStringList names;
    root.each("nodes", [&](Field& field) { names << nodes.emplace_back(readNode(reading, field))->name; });
    names = uniqueNames(names);
    for (int index = 0; index < names.size(); ++index) {
        nodes[index].edit().name = names[index];
    }
    (void)parentsFirst(reading.document);
    requireFewReferences(reading.document);
}

Json writeSet(const Document& document, const QString& name, std::span<const NodeId> nodes)
{
    Json ids = Json::array();
    std::ranges::transform(nodes, std::back_inserter(ids), [&](NodeId id) { return writeNodeId(document, id); });
    return {{"name", name.toStdString()}, {"nodes", ids}};
}

void readSet(Reading& reading, const Field& field)
{
    const auto [set, added] = reading.document.sets.try_emplace(field.required("name").text());
    if (!added) {
        field.fail(QString("another set is named \"%1\"").arg(set->first));
    }
    const Field ids = field.required("nodes");
    for (int index = 0; index < ids.size(); ++index) {
        if (const NodeId id = reading.node(ids.at(index)); id != noNode && std::ranges::count(set->second, id) == 0) {
            set->second.push_back(id);
        }
    }
}

void readHeader(Reading& reading, const Field& root)
{
    if (const auto format = root.find("format"); format && format->text() != "keyarc") {
        format->fail(QString("\"%1\" is not \"keyarc\"").arg(format->text()));
    }
    if (const auto version = root.find("version")) {
        reading.version = version->integer(1, INT_MAX);
    }
    if (reading.version > sceneVersion) {
        throw Error(QString("it is of version %1, and this Keyarc reads up to version %2")
                        .arg(reading.version)
                        .arg(sceneVersion));
    }
    if (const auto fps = root.find("fps")) {
        const auto rate = fps->isText() ? parseRate(fps->text()) : fps->number(limits::lowestRate, limits::highestRate);
        if (!rate) {
            fps->fail(QString("\"%1\" is not a frame rate").arg(fps->text()));
        }
        reading.document.fps = *rate;
    }
}

template <class File>
File readEmbedded(const Field& file)
{
    const auto name = file.find("name");
    return {name ? name->text() : QString(), file.required("data").base64()};
}

template <class File>
Json writeEmbedded(const File& file)
{
    return {{"name", file.name.toStdString()}, {"data", binary(file.bytes)}};
}

/// A linked picture stays linked wherever its file is, even if the file is missing.
Image readImage(const Field& field, const QString& folder)
{
    const QDir from(QDir(folder).canonicalPath());
    const auto absolute = [&](const Field& path) { return QDir::cleanPath(from.absoluteFilePath(path.text())); };
    Image image;
    if (const auto link = field.find("link")) {
        QStringList unheard;
        const auto found = NamedFiles({}, unheard).picture(link->text(), folder);
        image = found ? *found : Image{.link = absolute(*link), .source = absolute(*link)};
        const auto name = field.find("name");
        image.name = name ? name->text() : QFileInfo(image.link).fileName();
    } else {
        image = readEmbedded<Image>(field);
        image.bytes = folder.isEmpty() ? image.bytes : withAbsoluteLinks(image.bytes, from.path());
        const auto source = field.find("source");
        image.source = source ? absolute(*source) : QString();
    }
    const auto notes = field.find("gltf");
    image.gltfNotes = notes ? notes->text().toUtf8() : QByteArray();
    return image;
}

Json writeImage(const Image& image, const QString& folder)
{
    const QDir from(QDir(folder).canonicalPath());
    const auto relative = [&](const QString& path) {
        return (folder.isEmpty() ? path : from.relativeFilePath(path)).toStdString();
    };
    Json object{{"name", image.name.toStdString()}};
    if (!image.gltfNotes.isEmpty()) {
        object["gltf"] = image.gltfNotes.toStdString();
    }
    if (!image.link.isEmpty()) {
        object["link"] = relative(image.link);
        return object;
    }
    if (!image.source.isEmpty()) {
        object["source"] = relative(image.source);
    }
    object["data"] = binary(folder.isEmpty() ? image.bytes : withRelativeLinks(image.bytes, from));
    return object;
}

} // namespace

Loaded readScene(const QByteArray& bytes, const QString& folder)
{
    simdjson::dom::parser parser;
    QStringList warnings;
    const qsizetype spare = QByteArray(bytes).data_ptr().freeSpaceAtEnd();
    const Field root(parse(parser, bytes, "a Keyarc scene", spare), warnings);
    Reading reading{folder};
    readHeader(reading, root);
    root.each("images",
              [&](const Field& image) { reading.images.push_back(std::make_shared<Image>(readImage(image, folder))); });
    root.each("sounds", [&](const Field& sound) {
        reading.sounds.push_back(std::make_shared<Sound>(readEmbedded<Sound>(sound)));
    });
    PartMaterials partMaterials;
    root.each("meshes", [&](const Field& mesh) {
        reading.meshes.push_back(std::make_shared<Mesh>(readMesh(
            mesh, [&](const Field& part) { reading.version == 1 ? partMaterials.readPart(reading, part) : void(); })));
    });
    if (const auto times = root.find("times")) {
        for (int index = 0; index < times->size(); ++index) {
            reading.times.push_back(readTimes(times->at(index)));
        }
    }
    reading.document.credits = readTexts(root, "credits");
    reading.document.omissions = readTexts(root, "omissions");
    root.each("artFiles", [&](const Field& file) { readArtFile(reading, file); });
    readNodes(reading, root);
    partMaterials.giveTo(reading);
    reading.document.passthrough = readPassthrough(reading, root);
    readProperties(reading, Owner::Scene, root, reading.document.scene);
    root.each("sets", [&](const Field& set) { readSet(reading, set); });
    std::vector<Shared<Clip>> clips;
    root.each("clips", [&](Field& clip) { clips.emplace_back(readClip(reading, clip)); });
    if (!clips.empty()) {
        reading.document.clips = std::move(clips);
    }
    if (const auto delivery = root.find("export")) {
        reading.document.delivery = readDelivery(reading, *delivery, folder);
    }
    reading.version == 1 ? dropIdleStrokes(reading.document) : void();
    requireSoundLinks(reading.document);
    linkFlights(reading.document);
    linkWarps(reading.document);
    linkStrips(reading.document);
    root.warnOfUnread();
    return {std::move(reading.document), warnings};
}

QByteArray writeScene(const Document& document)
{
    QByteArray bytes;
    writeScene(document, [&](QByteArrayView piece) { bytes += piece; });
    return bytes;
}

void writeScene(const Document& document, const ByteSink& sink, const QString& folder)
{
    Writing writing{document, folder, Printer(sink)};
    const QString rate = rateText(document.fps);
    Json root{{"format", "keyarc"},
              {"version", sceneVersion},
              {"fps", rate.contains('/') ? Json(rate.toStdString()) : number(document.fps)}};
    writeProperties(document, Owner::Scene, document.scene, PropertyValues(Owner::Scene), root);
    if (!document.credits.empty()) {
        root["credits"] = writeTexts(document.credits);
    }
    if (!document.omissions.empty()) {
        root["omissions"] = writeTexts(document.omissions);
    }
    if (document.delivery) {
        root["export"] = writeDelivery(document, folder);
    }
    writePassthrough(writing, document.passthrough, root);
    Printer& printer = writing.printer;
    printer.add(root);
    const auto addList = [&](const char* name, const auto& items, auto write) {
        printer.addList(name, items, [&](const auto& item) { printer.add(write(item)); });
    };
    addList("nodes", document.nodes, [&](const Shared<Node>& node) { return writeNode(writing, *node); });
    addList("materials", document.materials, [&](const auto& material) { return writeMaterial(writing, *material); });
    addList("sets", document.sets, [&](const auto& set) { return writeSet(document, set.first, set.second); });
    printer.addList("clips", document.clips, [&](const Shared<Clip>& clip) { writeClip(writing, *clip); });
    addList("artFiles", document.artFiles,
            [&](const auto& file) { return writeArtFile(writing, file.first, file.second); });
    addList("times", writing.times.items(), [](const std::vector<double>* frames) { return packed(*frames); });
    addList("meshes", writing.meshes.items(), [](const Mesh* const* mesh) { return writeMesh(**mesh); });
    addList("images", writing.images.items(), [&](const Image* const* image) { return writeImage(**image, folder); });
    addList("sounds", writing.sounds.items(), [](const Sound* const* sound) { return writeEmbedded(**sound); });
    printer.finish();
}

} // namespace keyarc

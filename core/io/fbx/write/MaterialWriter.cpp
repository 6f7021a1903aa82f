#include "core/io/fbx/write/MaterialWriter.h"

#include "core/base/Names.h"
#include "core/io/fbx/Fbx.h"
#include "core/io/pictures/MetalRough.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <ranges>

namespace keyarc::fbx {

FbxMaterialWriter::FbxMaterialWriter(FbxWriting& writing)
    : m_writing(writing)
{
    std::vector<NodeId> fading;
    const auto note = [&](const Address& address) {
        address.property == Property::Opacity ? fading.push_back(address.owner) : void();
        address.property == Property::Color || address.property == Property::StrokeColor
            ? void(m_tinted << address.owner)
            : void();
    };
    for (const Take& take : writing.source.takes) {
        std::ranges::for_each(take.clip().channels | std::views::keys, note, &ChannelId::address);
        std::ranges::for_each(take.clip().fixed | std::views::keys, note);
    }
    std::ranges::for_each(writing.document.branches(fading), [&](NodeId id) { m_tinted << id; });
}

ObjectId FbxMaterialWriter::materialOf(const Node& node, const std::shared_ptr<const Mesh>& mesh, int part)
{
    const auto lookAt = [id = node.id, mesh, part](const Pose& pose) { return lookOf(pose, pose.of(id), *mesh, part); };
    const Look look = lookAt(m_writing.opening);
    ObjectId& known = m_materials[{look.material,
                                   node.image.get(),
                                   m_tinted.contains(node.id) ? node.id : noNode,
                                   {look.color.x(), look.color.y(), look.color.z(), look.opacity, double(look.shading),
                                    mesh->parts[part].stroke ? 1.0 : 0.0}}];
    if (known != 0) {
        return known;
    }
    const Material* source = m_writing.document.findMaterial(look.material);
    const QString name = *m_names.insert(uniqueName(source ? source->title() : node.name, m_names));
    const Added material = m_writing.add("Material", name, "Material", "");
    material.element.add("Version", 102);
    material.element.add("ShadingModel", "phong");
    material.element.add("MultiLayer", 0);
    const auto drive = [&](Text property, double (*of)(const Look&)) {
        m_writing.drive(material, property, "Number", [=](const Pose& pose) { return of(lookAt(pose)); });
    };
    const auto strengthOf = [](const Look& of) { return std::max(of.emission.maxCoeff(), 1.0); };
    const auto shininessOf = [](const Look& of) { return 100 * std::pow(1 - of.roughness, 2); };
    m_writing.driveVector(material, "DiffuseColor", "Color",
                          [=](const Pose& pose) -> Vec3 { return lookAt(pose).color.unaryExpr(&srgbToLinear); });
    m_writing.driveVector(material, "EmissiveColor", "Color", [=](const Pose& pose) -> Vec3 {
        const Look now = lookAt(pose);
        return now.emission / strengthOf(now);
    });
    drive("EmissiveFactor", strengthOf);
    drive("ShininessExponent", shininessOf);
    drive("ReflectionFactor", [](const Look& of) { return of.metallic; });
    drive("TransparencyFactor", [](const Look& of) { return 1 - of.alpha * of.opacity; });
    material.element.addProperty("TransparentColor", "Color", "", "A", 1.0, 1.0, 1.0);
    material.element.addNumber("DiffuseFactor", 1);
    material.element.addNumber("Opacity", look.alpha * look.opacity);
    material.element.addNumber("Shininess", shininessOf(look));
    material.element.addNumber("BumpFactor", look.normalScale);
    addTextures(material.id, look);
    addKeptProperties(material, source, look);
    return known = material.id;
}

void FbxMaterialWriter::addTextures(ObjectId material, const Look& look)
{
    if (look.alphaMode != AlphaMode::Opaque && !look.map(MapSlot::Opacity).image) {
        addTexture(material, {"DiffuseColor", "TransparentColor"}, look.map(MapSlot::BaseColor));
    } else {
        addTexture(material, {"DiffuseColor"}, look.map(MapSlot::BaseColor));
        addTexture(material, {"TransparentColor"}, look.map(MapSlot::Opacity));
    }
    addTexture(material, {"NormalMap"}, look.map(MapSlot::Normal));
    addTexture(material, {"EmissiveColor"}, look.map(MapSlot::Emission));
    addTexture(material, {"Maya|TEX_ao_map"}, look.map(MapSlot::Occlusion)); // FBX itself has no slot for it.
    if (look.shading == ShadingModel::MetalRough) {
        addTexture(material, {"ShininessExponent"}, look.map(MapSlot::MetalRough), 1, look.roughness);
        look.metallic > 0 ? addTexture(material, {"ReflectionFactor"}, look.map(MapSlot::MetalRough), 2, look.metallic)
                          : void();
    }
}

/// Those that came from an FBX go back. Otherwise the highlight is a dielectric's, or none on a surface that is matt.
void FbxMaterialWriter::addKeptProperties(const Added& material, const Material* source, const Look& look)
{
    const Fragment kept =
        source && source->passthrough.contains(keptFbxKey) ? source->passthrough.at(keptFbxKey) : Fragment();
    const QJsonObject numbers = QJsonDocument::fromJson(kept.json).object();
    for (const QString name : {"AmbientColor", "AmbientFactor", "SpecularColor", "SpecularFactor", "ReflectionColor"}) {
        const QJsonArray value = numbers[name].toArray();
        if (value.size() == 3 && name.endsWith("Color")) {
            material.element.addProperty(name.toStdString(), "Color", "", "A", value[0].toDouble(), value[1].toDouble(),
                                         value[2].toDouble());
        } else if (value.size() == 1 && name.endsWith("Factor")) {
            material.element.addProperty(name.toStdString(), "Number", "", "A", value[0].toDouble());
        }
    }
    if (!numbers.contains("SpecularColor")) {
        const double highlight = look.roughness < 1 ? 0.2 : 0;
        material.element.addProperty("SpecularColor", "ColorRGB", "Color", "", highlight, highlight, highlight);
    }
    for (const Reference& reference : kept.references) {
        PlacedMap map = look.map(MapSlot::BaseColor);
        map.image = reference.file;
        addTexture(material.id, {reference.at.section('/', -1).toStdString()}, map);
    }
}

void FbxMaterialWriter::addTexture(ObjectId material, std::initializer_list<Text> properties, const PlacedMap& map,
                                   int channel, double factor)
{
    const VideoKey key{map.image.get(), map.upright, channel, factor};
    const Video video = !map.image ? Video() : m_videos.contains(key) ? m_videos[key] : m_videos[key] = addVideo(key);
    if (video.id == 0) {
        return;
    }
    const QString name = QFileInfo(video.file).completeBaseName();
    const Added texture = m_writing.add("Texture", name, "Texture", "");
    Element& element = texture.element;
    element.add("Type", "TextureVideoClip");
    element.add("Version", 202);
    element.add("TextureName", name + QChar(0) + "\1Texture");
    element.addText("UVSet", uvSetName(map.uvSet));
    element.addFlag("UseMaterial", true);
    element.addChoice("WrapModeU", map.wrapU == Wrap::Clamp ? 1 : 0);
    element.addChoice("WrapModeV", map.wrapV == Wrap::Clamp ? 1 : 0);
    if (!map.transform.matrix().isIdentity(0)) {
        // FBX's V runs up, and Keyarc's down.
        const Eigen::Affine2d flip = Eigen::Translation2d(0, 1) * Eigen::Scaling(1.0, -1.0);
        const Eigen::Affine2d own = flip * map.transform * flip;
        const double angle = own(1, 0) == 0 ? 0 : std::atan2(own(1, 0), own(0, 0));
        const Vec2 scale = (Eigen::Rotation2Dd(-angle) * own.linear()).diagonal();
        element.addProperty("Translation", "Vector", "", "A", own(0, 2), own(1, 2), 0.0);
        element.addProperty("Rotation", "Vector", "", "A", 0.0, 0.0, toDegrees(angle));
        element.addProperty("Scaling", "Vector", "", "A", scale.x(), scale.y(), 1.0);
    }
    element.add("Media", name + QChar(0) + "\1Video");
    element.add("FileName", video.file);
    element.add("RelativeFilename", video.file);
    m_writing.connect(video.id, texture.id);
    std::ranges::for_each(properties, [&](Text property) { m_writing.connect(texture.id, material, property); });
}

FbxMaterialWriter::Video FbxMaterialWriter::addVideo(const VideoKey& key)
{
    const auto& [image, upright, channel, factor] = key;
    auto picture = channel >= 0 && !image->link.isEmpty()
        ? std::nullopt
        : portableImage({image, nullptr, upright}, m_writing.source, m_writing.lost);
    if (picture && channel >= 0) {
        picture = {greyPngOf(picture->bytes, channel, factor), "png"};
    }
    if (!picture || (picture->bytes.isEmpty() && picture->link.isEmpty())) {
        return {};
    }
    // Importers unpack the pictures into a folder, so each needs a plain name of its own.
    static const QRegularExpression unsafe(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString own = QFileInfo(image->name).completeBaseName().replace(unsafe, "_").left(80);
    const QString wanted = (own.isEmpty() ? "texture" : own)
        + (channel < 0        ? ""
               : channel == 1 ? "_roughness"
                              : "_metalness");
    QString stem = wanted;
    for (int repeat = 2; m_files.contains(stem.toLower()); ++repeat) {
        stem = QString("%1_%2").arg(wanted).arg(repeat);
    }
    m_files.insert(stem.toLower());
    const QString file =
        !picture->link.isEmpty() ? picture->link : stem + (picture->extension == "png" ? ".png" : ".jpg");
    const Added video = m_writing.add("Video", stem, "Video", "Clip");
    video.element.add("Type", "Clip");
    video.element.addProperty("Path", "KString", "XRefUrl", "", file);
    video.element.add("UseMipMap", 0);
    video.element.add("Filename", file);
    video.element.add("RelativeFilename", file);
    picture->link.isEmpty() ? void(video.element.add("Content", Blob{picture->bytes})) : void();
    return {video.id, file};
}

} // namespace keyarc::fbx

#include "core/io/fbx/Reading.h"

namespace keyarc::fbx {
namespace {

/// The relative name, and then the absolute one. Programs spell the records in either way.
std::array<Text, 2> fileNamesOf(const Object& object)
{
    const Record& record = *object.record;
    const auto either = [&](Text one, Text other) { return record[record[one].exists() ? one : other].value().text; };
    return {either("RelativeFilename", "RelativeFileName"), either("FileName", "Filename")};
}

/// The names that the texture and its video give.
std::vector<Text> namesFor(const Object& texture)
{
    std::vector<Text> names;
    const Object* video = texture.sourceOf({}, "Video");
    for (const Object* object : {video, &texture}) {
        for (const Text name : object ? fileNamesOf(*object) : std::array<Text, 2>()) {
            name.empty() ? void() : names.push_back(name);
        }
    }
    return names;
}

std::shared_ptr<const Image> contentOf(FbxReading& reading, const Object& video)
{
    const QByteArray bytes = (*video.record)["Content"].content();
    const auto [relative, absolute] = fileNamesOf(video);
    const QString name = reading.text(relative.empty() ? absolute.empty() ? video.name : absolute : relative);
    return bytes.isEmpty() ? nullptr : reading.files.embedded(QString(name).replace('\\', '/').section('/', -1), bytes);
}

} // namespace

void readEmbeddedPictures(FbxReading& reading)
{
    for (const Object& object : reading.file.objects) {
        if (const auto image = object.kind == "Video" ? contentOf(reading, object) : nullptr) {
            reading.pictures[&object] = image;
            // A file that several videos name is embedded in only one of them.
            std::ranges::for_each(fileNamesOf(object), [&](Text name) { reading.embedded.try_emplace(name, image); });
        }
    }
}

const Object* fileTextureOf(const Object& texture)
{
    constexpr std::size_t mostVisited = 64;
    std::vector<const Object*> found{&texture};
    for (std::size_t index = 0; index < found.size(); ++index) {
        const Object* video = found[index]->sourceOf({}, "Video");
        if (!namesFor(*found[index]).empty() || (video && (*video->record)["Content"].exists())) {
            return found[index];
        }
        for (const Connection& source : found[index]->sources) {
            source.object->kind.ends_with("Texture") && found.size() < mostVisited ? found.push_back(source.object)
                                                                                   : void();
        }
    }
    return nullptr;
}

std::shared_ptr<const Image> pictureOf(FbxReading& reading, const Object& texture)
{
    for (const Object* known : {&texture, texture.sourceOf({}, "Video")}) {
        if (reading.pictures.contains(known)) {
            return reading.pictures.at(known);
        }
    }
    const std::vector<Text> names = namesFor(texture);
    const auto held = std::ranges::find_if(names, [&](Text name) { return reading.embedded.contains(name); });
    if (held != names.end() || names.empty()) {
        return names.empty() ? nullptr : reading.embedded.at(*held);
    }
    const auto found =
        std::ranges::find_if(names, [&](Text name) { return !reading.files.find(reading.text(name)).isEmpty(); });
    return reading.pictures[&texture] =
               reading.files.picture(reading.text(found == names.end() ? names.front() : *found));
}

void placeTexture(const Object& texture, std::span<const Text> uvSets, MapSlot slot, Material& material)
{
    TextureMap& map = material.map(slot);
    const auto named = std::ranges::find(uvSets, texture.text("UVSet"));
    map.uvSet = named == uvSets.end() ? 0 : int(named - uvSets.begin());
    map.wrapU = texture.number("WrapModeU") == 0 ? Wrap::Repeat : Wrap::Clamp;
    map.wrapV = texture.number("WrapModeV") == 0 ? Wrap::Repeat : Wrap::Clamp;

    // FBX's V runs up, and Keyarc's down.
    const auto pair = [&](Text property, double fallback = 0) {
        return Vec2(texture.vector(property, fallback).head<2>());
    };
    const auto about = [](const Vec2& pivot, const auto& change) {
        return Eigen::Affine2d(Eigen::Translation2d(pivot) * change * Eigen::Translation2d(-pivot));
    };
    const double angle = toRadians(texture.vector("Rotation").z());
    const Vec2 corner = Eigen::Translation2d(pair("Translation"))
        * about(pair("TextureRotationPivot"), Eigen::Rotation2Dd(angle))
        * about(pair("TextureScalingPivot"), Eigen::Affine2d(Eigen::Scaling(pair("Scaling", 1)))) * Vec2(0, 1);
    material.setUvTransform(slot, {corner.x(), 1 - corner.y()}, pair("Scaling", 1));
    if (angle != 0) {
        material.setParameter(infoOf(slot).name + "/rotation", angle);
    }
}

} // namespace keyarc::fbx

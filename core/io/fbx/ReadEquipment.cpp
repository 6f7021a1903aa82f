#include "core/base/Limits.h"
#include "core/eval/rig/RestView.h"
#include "core/io/fbx/Conventions.h"
#include "core/io/fbx/Reading.h"
#include "core/scene/Lens.h"

/// Cameras and lights.
namespace keyarc::fbx {
namespace {

enum class ApertureMode { Both, Horizontal, Vertical, FocalLength };
enum class GateFit { None, Vertical, Horizontal, Fill, Overscan, Stretch };

/// In inches, by ApertureFormat.
Vec2 filmOf(const Object& camera)
{
    static const std::array<Vec2, 12> formats{{{0.816, 0.612},
                                               {0.404, 0.295},
                                               {0.493, 0.292},
                                               {0.864, 0.63},
                                               {0.816, 0.612},
                                               {0.98, 0.735},
                                               {0.825, 0.446},
                                               {0.864, 0.732},
                                               {2.066, 0.906},
                                               {1.485, 0.991},
                                               {2.08, 1.48},
                                               {2.772, 2.072}}};
    const Vec2& format = formats[camera.choice("ApertureFormat", formats.size())];
    const Vec2 film(camera.number("FilmWidth", format.x()),
                    camera.number("FilmHeight", format.y()) * camera.number("FilmSqueezeRatio", 1));
    return film.minCoeff() > 0 ? film : format;
}

/// The size of the camera's picture, of which only the ratio may be meant.
Vec2 resolutionOf(const Object& camera)
{
    const double x = camera.number("AspectWidth", camera.number("AspectW"));
    const double y = camera.number("AspectHeight", camera.number("AspectH"));
    // With a fixed width or a fixed height, the other number is a ratio.
    const int mode = camera.choice("AspectRatioMode", 5);
    return x > 0 && y > 0 ? Vec2(mode == 4 ? x * y : x, mode == 3 ? x * y : y) : filmOf(camera);
}

double aspectOf(const Vec2& size)
{
    return std::clamp(size.x() / size.y(), 0.01, 100.0);
}

/// Fill and Overscan become the side by which they fit.
GateFit gateFitOf(const Object& camera)
{
    const auto fit = GateFit(camera.choice("GateFit", 6));
    const bool wider = aspectOf(resolutionOf(camera)) > aspectOf(filmOf(camera));
    if (fit == GateFit::Fill || fit == GateFit::Overscan) {
        return wider == (fit == GateFit::Fill) ? GateFit::Horizontal : GateFit::Vertical;
    }
    return fit;
}

/// The camera keeps its horizontal angle in the scene's picture.
void readLens(FbxReading& reading, const Object& camera, NodeId node)
{
    const double width = filmHeight * aspectOf(pictureSize(reading.document.scene));
    const double aspect = aspectOf(resolutionOf(camera));
    auto mode = ApertureMode(camera.choice("ApertureMode", 4, int(ApertureMode::Vertical)));
    const Text angle = mode == ApertureMode::Both ? "FieldOfViewX" : "FieldOfView";
    if (!camera.find(angle) || (reading.changes(camera, "FocalLength") && !reading.changes(camera, angle))) {
        mode = ApertureMode::FocalLength;
    }
    if (mode != ApertureMode::FocalLength) {
        const double widening = mode == ApertureMode::Vertical ? aspect : 1;
        return reading.bind({node, Property::FocalLength}, {inputOf(camera, angle)}, [=](auto in) {
            return width / (2 * widening * std::tan(toRadians(std::clamp(in[0], 0.01, 179.0)) / 2));
        });
    }
    const bool tall = gateFitOf(camera) == GateFit::Vertical;
    const double toWidth = millimetresPerInch * (tall ? aspect * camera.number("FilmSqueezeRatio", 1) : 1);
    reading.bind({node, Property::FocalLength},
                 {inputOf(camera, "FocalLength", 0, 35),
                  inputOf(camera, tall ? "FilmHeight" : "FilmWidth", 0, filmOf(camera)[tall ? 1 : 0])},
                 [=](auto in) { return in[0] * width / std::max(in[1] * toWidth, 1e-3); });
}

void readCamera(FbxReading& reading, const Object& camera, NodeId node)
{
    const double unit = reading.document.unit();
    reading.bind({node, Property::Projection}, {inputOf(camera, "CameraProjectionType")});
    readLens(reading, camera, node);
    if (camera.number("CameraProjectionType") != 0) {
        // Blender writes its own size in metres.
        const double size = reading.file.author == Author::Blender ? 1 / unit : unitsPerOrthoZoom;
        reading.bind({node, Property::Height}, {inputOf(camera, "OrthoZoom", 0, 1)},
                     times(gateFitOf(camera) == GateFit::Horizontal ? size / aspectOf(resolutionOf(camera)) : size));
    }
    for (const auto& [property, name] : {std::pair(Property::Near, "NearPlane"), std::pair(Property::Far, "FarPlane"),
                                         std::pair(Property::FocusDistance, "FocusDistance")}) {
        if (camera.number(name) > 0) {
            reading.bind({node, property}, {inputOf(camera, name)});
        }
    }
}

/// What an FBX intensity of 100 becomes.
double intensityScaleOf(FbxReading& reading, const Object& light, NodeId node, LightType type)
{
    constexpr double pi = std::numbers::pi;
    if (reading.file.author == Author::Blender) {
        return type == LightType::Sun ? 1 / pi : 1 / (4 * pi * pi); // From watts.
    }
    if (reading.file.author == Author::Keyarc || type == LightType::Sun) {
        return 1;
    }
    // Keyarc's lamps fade with the square of the distance. One that does not is matched at the world's origin.
    const double unit = reading.document.unit();
    const double metres = std::max(restWorld(reading.document, node).translation().norm() * unit, 1.0);
    const int decay = light.choice("DecayType", 4);
    if (decay != 2) {
        reading.remarks["the lights %1 now fade with the square of the distance"] << reading.document.node(node).name;
    }
    return metres * metres / std::pow(metres / unit, decay);
}

void readLight(FbxReading& reading, const Object& light, NodeId node)
{
    const LightType type = lightTypes[light.choice("LightType", lightTypes.size())];
    if (light.number("LightType") >= lightTypes.size()) {
        reading.leftOut["the shapes of the area and volume lights %1 are not read"] << reading.document.node(node).name;
    }
    reading.document.editNode(node).values.setNumber(Property::LightType, static_cast<int>(type));
    const double scale = light.number("CastLight", 1) != 0 ? intensityScaleOf(reading, light, node, type) : 0;
    reading.bind({node, Property::Intensity}, {inputOf(light, "Intensity", 0, 100)}, times(scale / 100));
    for (int channel = 0; channel < 3; ++channel) {
        reading.bind({node, Property::Color, channel}, {inputOf(light, "Color", channel, 1)},
                     [](auto in) { return linearToSrgb(in[0]); });
    }
    reading.bind({node, Property::Shadows}, {{{}, 0, light.number("CastShadows", 1)}});
    if (type == LightType::Spot) {
        reading.bind({node, Property::SpotAngle},
                     {inputOf(light, light.find("OuterAngle") ? "OuterAngle" : "Cone angle", 0, 45)});
        reading.bind({node, Property::SpotInner},
                     {inputOf(light, light.find("InnerAngle") ? "InnerAngle" : "HotSpot", 0, -1)});
    }
    if (light.number("EnableFarAttenuation") != 0) {
        reading.bind({node, Property::LightRange}, {inputOf(light, "FarAttenuationEnd")});
    }
}

void setPicture(PropertyValues& scene, const Vec2& resolution)
{
    const bool inPixels = resolution.minCoeff() >= 480 && resolution.maxCoeff() <= limits::pictureSide;
    const double height = inPixels ? resolution.y() : scene.number(Property::PictureHeight);
    scene.setNumber(Property::PictureHeight, std::round(height));
    scene.setNumber(Property::PictureWidth, std::round(height * aspectOf(resolution)));
}

/// A target that moves with something that aims is left out, since that could make a loop.
void readTargets(FbxReading& reading)
{
    std::map<NodeId, NodeId> targets;
    for (const auto& [model, placed] : reading.placed) {
        const Object* target = model->sourceOf("LookAtProperty", "Model");
        if (reading.placed.contains(target) && infoOf(reading.document.node(placed.node).type).equipment) {
            targets[placed.node] = reading.placed.at(target).node;
        }
    }
    std::set<NodeId> aimed;
    for (const Shared<Node>& node : reading.document.nodes) {
        if (targets.contains(node->id) || aimed.contains(node->parent)) {
            aimed.insert(node->id);
        }
    }
    for (const auto& [node, target] : targets) {
        if (aimed.contains(target)) {
            reading.leftOut["the targets of %1 are not followed"] << reading.document.node(node).name;
        } else {
            reading.document.editNode(node).values.setNumber(Property::AimTarget, target);
        }
    }
}

} // namespace

void readEquipment(FbxReading& reading)
{
    bool framed = false;
    for (const Object* model : reading.models) {
        const NodeId node = reading.placed.at(model).node;
        const NodeType type = reading.document.node(node).type;
        if (type == NodeType::Camera) {
            const Object& camera = *reading.file.attributeOf(*model);
            if (!std::exchange(framed, true)) {
                setPicture(reading.document.scene, resolutionOf(camera));
            }
            PropertyValues& values = reading.document.editNode(node).values;
            for (const Property range : {Property::Near, Property::Far, Property::Height}) {
                values.setNumber(range, values.number(range) / reading.document.unit());
            }
            readCamera(reading, camera, node);
        } else if (type == NodeType::Light) {
            readLight(reading, *reading.file.attributeOf(*model), node);
        }
    }
    readTargets(reading);
}

} // namespace keyarc::fbx

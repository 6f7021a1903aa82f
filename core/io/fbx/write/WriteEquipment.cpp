#include "core/eval/surface/Look.h"
#include "core/io/fbx/Conventions.h"
#include "core/io/fbx/write/Writing.h"
#include "core/scene/Lens.h"

/// Cameras and lights.
namespace keyarc::fbx {
namespace {

auto numberOn(NodeId node, Property property, double factor = 1)
{
    return [=](const Pose& pose) { return factor * pose.of(node).values.number(property); };
}

} // namespace

void writeCamera(FbxWriting& writing, const Added& attribute, NodeId node)
{
    constexpr int fixedResolution = 2;
    constexpr int byFocalLength = 3;
    constexpr int horizontalFit = 2;
    const PropertyValues& values = writing.opening.of(node).values;
    const Vec2 picture = pictureSize(writing.opening.scene);
    const double aspect = picture.x() / picture.y();
    Element& element = attribute.element;
    element.addChoice("AspectRatioMode", fixedResolution);
    element.addNumber("AspectWidth", picture.x());
    element.addNumber("AspectHeight", picture.y());
    element.addNumber("FilmWidth", filmHeight * aspect / millimetresPerInch);
    element.addNumber("FilmHeight", filmHeight / millimetresPerInch);
    element.addNumber("FilmAspectRatio", aspect);
    element.addChoice("ApertureMode", byFocalLength);
    element.addChoice("GateFit", horizontalFit);
    element.addChoice("CameraProjectionType", values.choice<int>(Property::Projection));
    writing.drive(attribute, "FocalLength", "Number", numberOn(node, Property::FocalLength));
    writing.drive(attribute, "FieldOfView", "FieldOfView", [=](const Pose& pose) {
        return toDegrees(2 * std::atan(filmHeight * aspect / 2 / pose.of(node).values.number(Property::FocalLength)));
    });
    writing.drive(attribute, "OrthoZoom", "Number", numberOn(node, Property::Height, aspect / unitsPerOrthoZoom));
    writing.drive(attribute, "NearPlane", "Number", numberOn(node, Property::Near));
    writing.drive(attribute, "FarPlane", "Number", numberOn(node, Property::Far));
    writing.drive(attribute, "FocusDistance", "Number", numberOn(node, Property::FocusDistance));
    element.add("GeometryVersion", 124);
}

void writeLight(FbxWriting& writing, const Added& attribute, NodeId node)
{
    constexpr int quadratic = 2;
    const PropertyValues& values = writing.opening.of(node).values;
    const auto type = values.choice<LightType>(Property::LightType);
    Element& element = attribute.element;
    element.addChoice("LightType", std::ranges::find(lightTypes, type) - lightTypes.begin());
    element.addChoice("DecayType", type == LightType::Sun ? 0 : quadratic);
    element.addFlag("CastShadows", values.flag(Property::Shadows));
    writing.drive(attribute, "Intensity", "Number", numberOn(node, Property::Intensity, 100));
    writing.driveVector(attribute, "Color", "Color", [=](const Pose& pose) -> Vec3 {
        return pose.of(node).values.vector(Property::Color).unaryExpr(&srgbToLinear);
    });
    if (type == LightType::Spot) {
        writing.drive(attribute, "OuterAngle", "Number", numberOn(node, Property::SpotAngle));
        writing.drive(attribute, "InnerAngle", "Number",
                      [=](const Pose& pose) { return innerConeOf(pose.of(node).values); });
    }
    if (values.flag(Property::LightRange)) {
        element.addFlag("EnableFarAttenuation", true);
        writing.drive(attribute, "FarAttenuationEnd", "Number", numberOn(node, Property::LightRange));
    }
    element.add("GeometryVersion", 124);
}

} // namespace keyarc::fbx

#include "core/eval/surface/Look.h"

namespace keyarc {
namespace {

void applyParameters(const Material& material, const PropertyValues& values, Look& look)
{
    const auto parameter = [&](const QString& name, double usual) {
        const auto index = material.parameters.indexOf(name);
        return index < 0 ? usual : values.numbers(Property::Parameters)[index];
    };
    for (const MapInfo& info : mapSlots()) {
        const auto pairOf = [&](const char* field, double usual) {
            return Vec2(parameter(info.name + field + '0', usual), parameter(info.name + field + '1', usual));
        };
        if (PlacedMap& map = look.maps[static_cast<int>(info.slot)]; map.image) {
            map.transform = Eigen::Translation2d(pairOf("/offset/", 0))
                * Eigen::Rotation2Dd(-parameter(info.name + "/rotation", 0)) * Eigen::Scaling(pairOf("/scale/", 1));
        }
    }
    for (int channel = 0; channel < 3 && look.shading == ShadingModel::SpecularGloss; ++channel) {
        look.specular[channel] =
            parameter(QString("KHR_materials_pbrSpecularGlossiness/specularFactor/%1").arg(channel), 1);
    }
    look.transmission = std::clamp(parameter("KHR_materials_transmission/transmissionFactor", 0), 0.0, 1.0);
}

Look lookOf(const Material& material, const PropertyValues& values)
{
    const auto alphaMode = values.choice<AlphaMode>(Property::Transparency);
    Look look{.material = material.id,
              .shading = values.choice<ShadingModel>(Property::Shading),
              .color = values.vector(Property::BaseColor),
              .alpha = alphaMode == AlphaMode::Opaque ? 1 : values.number(Property::BaseAlpha),
              .alphaMode = alphaMode,
              .alphaCutoff = values.number(Property::AlphaCutoff),
              .doubleSided = values.flag(Property::DoubleSided),
              .metallic = values.number(Property::Metallic),
              .roughness = values.number(Property::Roughness),
              .emission = values.vector(Property::Emission).unaryExpr(&srgbToLinear)
                  * values.number(Property::EmissionStrength),
              .normalScale = values.number(Property::NormalScale),
              .occlusionStrength = values.number(Property::OcclusionStrength)};
    std::ranges::transform(material.maps, look.maps.begin(), [](const TextureMap& map) { return PlacedMap{map}; });
    if (!material.parameters.isEmpty()) {
        applyParameters(material, values, look);
    }
    return look;
}

} // namespace

Look lookOf(const Pose& pose, const NodePose& node, const Mesh& mesh, int part)
{
    const int index = pose.document->indexOfMaterial(node.node->materialOf(part));
    Look look = index < 0 ? Look() : lookOf(*pose.document->materials[index], pose.materials[index]);
    look.color.array() *= node.values.vector(mesh.parts[part].stroke ? Property::StrokeColor : Property::Color).array();
    look.opacity = node.opacity;
    if (infoOf(node.node->type).flat) {
        look.shading = ShadingModel::Unlit;
    }
    if (node.node->image) {
        look.maps.front() = {{node.node->image, 0, Wrap::Clamp, Wrap::Clamp}, Eigen::Affine2d::Identity(), true};
        look.alphaMode = AlphaMode::Blend;
    }
    return look;
}

double innerConeOf(const PropertyValues& light)
{
    const double outer = light.number(Property::SpotAngle);
    const double inner = light.number(Property::SpotInner);
    return inner < 0 ? 0.9 * outer : std::min(inner, outer);
}

} // namespace keyarc

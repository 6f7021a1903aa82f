#include "core/view/lighting/Lights.h"

#include "core/eval/surface/Look.h"

namespace keyarc {
namespace {

double strengthOn(const Box3& seen, const Light& light)
{
    if (light.type == LightType::Sun || seen.isEmpty()) {
        return light.color.sum();
    }
    const double radius = seen.diagonal().norm() / 2;
    const Vec3 toward = seen.center() - light.position;
    const double distance = seen.exteriorDistance(light.position);
    const bool misses = light.type == LightType::Spot && toward.norm() > radius
        && std::atan2(toward.cross(light.beam).norm(), toward.dot(light.beam))
            > light.outerCone + std::asin(radius / toward.norm());
    if (misses || (light.range > 0 && distance > light.range)) {
        return 0;
    }
    // Half the radius is added, since a light inside the box is still some way from most of what it lights.
    return light.color.sum() / std::max(std::pow(distance + radius / 2, 2), 1e-12);
}

} // namespace

Light lightOf(const PropertyValues& values, const Affine& toWorld, double unit)
{
    const auto type = values.choice<LightType>(Property::LightType);
    return {.type = type,
            .position = toWorld.translation(),
            .beam = -rotationPart(toWorld.linear()).col(2),
            .color = values.vector(Property::Color).unaryExpr(&srgbToLinear) * values.number(Property::Intensity)
                / (type == LightType::Sun ? 1 : unit * unit),
            .range = type == LightType::Sun ? 0 : values.number(Property::LightRange),
            .innerCone = toRadians(innerConeOf(values) / 2),
            .outerCone = toRadians(values.number(Property::SpotAngle) / 2),
            .shadows = type != LightType::Point && values.flag(Property::Shadows)};
}

std::vector<Light> studioLights(const Camera& camera)
{
    const auto from = [&](const Vec3& side) -> Vec3 { return camera.toWorld.linear() * -side.normalized(); };
    return {{.beam = from({-0.4, 0.6, 0.7}), .color = {0.76, 0.74, 0.71}},
            {.beam = from({0.8, -0.1, 0.5}), .color = {0.17, 0.19, 0.22}}};
}

void keepStrongest(std::vector<Light>& lights, std::size_t count, std::span<const OrientedBox> boxes,
                   const Camera& camera)
{
    if (lights.size() <= count) {
        return;
    }
    Box3 seen;
    for (const Vec3& corner : seenCorners(boxes, camera, camera.nearClip, camera.farClip)) {
        seen.extend(corner);
    }
    std::ranges::stable_sort(lights, std::greater(), [&](const Light& light) { return strengthOn(seen, light); });
    lights.resize(count);
}

} // namespace keyarc

#include "widgets/render/Lighting.h"

#include "widgets/render/Paint.h"

#include <QVector2D>

namespace keyarc {
namespace {

/// Empty only if the scene has no lights at all. If they are all switched off, the result holds one placeholder.
std::vector<Light> lightsIn(const Picture& picture)
{
    std::vector<Light> lights;
    bool any = false;
    for (std::size_t index = 0; index < picture.surfaces.size(); ++index) {
        const NodePose& node = picture.pose->nodes[index];
        if (node.node->type == NodeType::Light && (picture.forEditor ? !node.hidden : node.renders)) {
            any = true;
            if (node.visible && picture.surfaces[index].toWorld.matrix().allFinite()) {
                lights.push_back(
                    lightOf(node.values, picture.surfaces[index].toWorld, picture.pose->scene.number(Property::Unit)));
            }
        }
    }
    lights.resize(std::max<std::size_t>(lights.size(), any ? 1 : 0));
    return lights;
}

/// The drawn surfaces, as shadow casters and receivers.
struct Scenery {
    explicit Scenery(const Picture& picture)
        : casts(picture.surfaces.size())
    {
        for (std::size_t index = 0; index < picture.surfaces.size(); ++index) {
            const NodePose& node = picture.pose->nodes[index];
            const Surface& surface = picture.surfaces[index];
            const auto box = picture.shows(node) ? orientedBoxOf(surface) : std::nullopt;
            if (!box) {
                continue;
            }
            bool lit = false;
            double coverage = 0;
            for (int part = 0; part < std::ssize(surface.mesh->parts); ++part) {
                const Look look = lookOf(*picture.pose, node, *surface.mesh, part);
                lit = lit || look.shading != ShadingModel::Unlit;
                coverage = std::max(coverage, coverageOf(look));
            }
            if (lit) {
                receivers.push_back(*box);
            }
            // An unlit mesh that encloses the camera is taken for a sky dome, and casts no shadow.
            if (lit || !box->contains(picture.camera.toWorld.translation())) {
                casts[index] = true;
                casters.push_back({surface, *box, coverage});
                casterBoxes.push_back(*box);
            }
        }
    }

    std::vector<bool> casts;
    std::vector<ShadowCaster> casters;
    std::vector<OrientedBox> casterBoxes;
    std::vector<OrientedBox> receivers;
};

/// Extends the floor to receive the light's shadows. The very long shadows of a low light are cut short.
void extendFloor(Box3& floor, const Light& light, std::span<const OrientedBox> casters)
{
    const double height = floor.min().y();
    for (const OrientedBox& caster : casters) {
        for (const Vec3& corner : caster.corners()) {
            const double above = corner.y() - height;
            const Vec3 ray = light.type == LightType::Sun ? light.beam : Vec3((corner - light.position).normalized());
            if (above > 0) {
                const Vec3 landing = corner + ray * (above / std::max(-ray.y(), 0.05));
                floor.extend(Vec3(landing.x(), height, landing.z()));
            }
        }
    }
}

QVariantList lightUniforms(const std::vector<Light>& lights, const Affine& toCamera)
{
    QVariantList numbers;
    for (const Light& light : lights) {
        const Vec3 beam = toCamera.linear() * light.beam;
        Vec4 place = (toCamera * light.position).homogeneous();
        Vec4 cone = Vec4::UnitW(); // The spot falloff is the square of w + xyz · the direction of the light ray.
        if (light.type == LightType::Sun) {
            place << -beam, 0;
        } else if (light.type == LightType::Spot) {
            cone << beam, -std::cos(light.outerCone);
            cone /= std::max(std::cos(light.innerCone) - std::cos(light.outerCone), 1e-5);
        }
        const double fade = light.range > 0 ? 1 / (light.range * light.range) : 0;
        numbers << uniformOf(place) << uniformOf({light.color.x(), light.color.y(), light.color.z(), fade})
                << uniformOf(cone);
    }
    return numbers;
}

/// For each shadow: the rows of its matrix, where its cascades end, and each cascade's corner, texels per unit and
/// tile.
QVariantList shadowUniforms(const Lighting& lighting, const Affine& toWorld)
{
    QVariantList numbers;
    int firstTile = 0;
    for (const auto& [toLight, cascades] : lighting.shadows) {
        for (int row = 0; row < 4; ++row) {
            numbers << uniformOf(toLight.row(row) * toWorld.matrix());
        }
        const int last = int(cascades.size()) - 1;
        numbers << uniformOf({cascades[0].farthest, cascades[std::min(1, last)].farthest, 0, 0});
        for (int index = 0; index < mostCascades; ++index) {
            const Cascade& cascade = cascades[std::min(index, last)];
            numbers << uniformOf({cascade.corner.x(), cascade.corner.y(), lighting.tileSide / cascade.side,
                                  double(firstTile + std::min(index, last))});
        }
        firstTile += last + 1;
    }
    return numbers;
}

} // namespace

std::shared_ptr<const ContactShadow> ContactShadows::under(const std::vector<ShadowCaster>& casters, double floor)
{
    if (casters != m_casters || floor != m_floor) {
        m_casters = casters;
        m_floor = floor;
        auto shadow = contactShadowOf(casters, floor);
        m_shadow = shadow ? std::make_shared<ContactShadow>(*std::move(shadow)) : nullptr;
    }
    return m_shadow;
}

Lighting::Lighting(const Picture& picture, ContactShadows& contacts)
    : lights(picture.shading == ShadingMode::Rendered ? lightsIn(picture) : std::vector<Light>())
    , studio(lights.empty())
{
    if (studio) {
        lights = studioLights(picture.camera);
    }
    const PropertyValues& scene = picture.pose->scene;
    const bool floored = picture.hasFloorShadow();
    const bool shadowed = !picture.lean && std::ranges::any_of(lights, &Light::shadows);
    if (!floored) {
        contacts = {};
    }
    if (!floored && !shadowed && lights.size() <= mostLights) {
        return;
    }
    Scenery scenery(picture);
    keepStrongest(lights, mostLights, scenery.receivers, picture.camera);
    const auto unshadowed =
        std::ranges::stable_partition(lights, [&](const Light& at) { return shadowed && at.shadows; });
    const std::span casting(lights.begin(), unshadowed.begin());

    const double height = scene.number(Property::FloorHeight);
    if (contact = floored ? contacts.under(scenery.casters, height) : nullptr; contact) {
        floor = Box3(Vec3(contact->area.min().x(), height, contact->area.min().y()),
                     Vec3(contact->area.max().x(), height, contact->area.max().y()));
        std::ranges::for_each(casting, [&](const Light& light) { extendFloor(floor, light, scenery.casterBoxes); });
        scenery.receivers.push_back({floor});
    }
    if (casting.empty() || scenery.receivers.empty()) {
        return;
    }
    // About a texel for each pixel, as long as the atlas stays within 4096 a side.
    const int mostColumns = int(std::ceil(std::sqrt(double(mostCascades * casting.size()))));
    tileSide = std::min(std::max(256 * int(std::ceil(picture.camera.size.maxCoeff() / 256)), 512), 4096 / mostColumns);
    int count = 0;
    for (const Light& light : casting) {
        shadows.push_back(fitShadow(light, scenery.casterBoxes, scenery.receivers, picture.camera, tileSide));
        count += int(shadows.back().cascades.size());
    }
    const int columns = std::min(count, 4096 / tileSide);
    tiles = QSize(columns, (count + columns - 1) / columns);
    casts = std::move(scenery.casts);
}

unsigned Lighting::features(const Picture& picture) const
{
    const auto tones = picture.shading == ShadingMode::Rendered
        ? picture.pose->scene.choice<ToneMapping>(Property::ToneMap)
        : ToneMapping::None;
    const bool lamps = std::ranges::any_of(lights, [](const Light& light) { return light.type != LightType::Sun; });
    return (lamps ? feature::lamps : 0U) | (tones == ToneMapping::Neutral ? feature::neutral : 0U)
        | (tones == ToneMapping::Filmic ? feature::filmic : 0U);
}

QVariantMap Lighting::uniforms(const Picture& picture) const
{
    static const PropertyValues usual(Owner::Scene);
    const PropertyValues& scene = picture.shading == ShadingMode::Rendered ? picture.pose->scene : usual;
    const auto ambient = [&](Property color) -> Vec3 {
        return scene.vector(color).unaryExpr(&srgbToLinear) * scene.number(Property::Ambient);
    };
    const Affine toCamera = picture.camera.toWorld.inverse(Eigen::Isometry);
    // The studio rig has wide lights and a bright environment, or smooth metal would have almost nothing to reflect.
    std::array<Vec4, 3> sky;
    sky[0] << ambient(Property::SkyColor), studio ? 2.6 : 1;
    sky[1] << ambient(Property::GroundColor), std::exp2(scene.number(Property::ExposureStops));
    sky[2] << toCamera.linear().col(1), studio ? 0.004 : 0;
    QVariantMap all{{"lights[0]", lightUniforms(lights, toCamera)},
                    {"sky[0]", QVariantList{uniformOf(sky[0]), uniformOf(sky[1]), uniformOf(sky[2])}}};
    if (!shadows.empty()) {
        all["shadows[0]"] = shadowUniforms(*this, picture.camera.toWorld);
        all["shadowTiles"] = QVector2D(float(tileSide), float(tiles.width()));
    }
    return all;
}

} // namespace keyarc

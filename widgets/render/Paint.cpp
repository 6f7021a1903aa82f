#include "widgets/render/Paint.h"

#include "core/pictures/PictureBytes.h"

#include <QVector4D>

namespace keyarc {
namespace {

/// Whether the mesh's stored tangents are valid for this map. They do not follow deformation, or a UV transform that
/// rotates or flips.
bool tangentsServe(const Surface& surface, int part, const PlacedMap& map)
{
    const Eigen::MatrixXf* tangents = findAttribute(surface.mesh->attributes, "TANGENT");
    const QStringList& lacks = surface.mesh->parts[part].lacks;
    const Eigen::Matrix2d axes = map.transform.linear();
    return tangents && tangents->rows() == 4 && !surface.deformed && surface.normals().size() > 0
        && !lacks.contains("TANGENT") && !lacks.contains("NORMAL") && axes.isDiagonal()
        && axes.diagonal().minCoeff() > 0;
}

unsigned litFeatures(const Look& look, const Surface& surface, int part, const Picture& picture)
{
    const auto filled = [&](MapSlot slot) { return look.map(slot).image ? featureOf(slot) : 0; };
    unsigned features = feature::lit | feature::linear | filled(MapSlot::Emission);
    if (look.shading == ShadingModel::SpecularGloss) {
        features |= feature::gloss | filled(MapSlot::MetalRough); // A metal's colour is in that map.
    }
    if (look.transmission > 0) {
        features |= feature::glass;
    }
    if (!picture.lean && look.material != noMaterial && picture.shading == ShadingMode::Rendered) {
        features |=
            feature::specular | filled(MapSlot::MetalRough) | filled(MapSlot::Normal) | filled(MapSlot::Occlusion);
        if (look.map(MapSlot::Normal).image && tangentsServe(surface, part, look.map(MapSlot::Normal))) {
            features |= feature::tangents;
        }
    }
    return features;
}

} // namespace

QByteArray definesOf(unsigned features)
{
    static const QByteArrayList names{
        "BASE_COLOR_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP",    "OCCLUSION_MAP", "EMISSION_MAP", "OPACITY_MAP",
        "FLAT",           "LINEAR",          "LIT",           "SPECULAR",      "GLOSS",        "GLASS",
        "CUTS",           "PREMULTIPLIED",   "CLAY",          "INK",           "TANGENTS",     "LAMPS",
        "NEUTRAL",        "FILMIC",          "LINEAR_CANVAS", "OVERLAY"};
    QByteArray defines;
    for (int bit = 0; bit < names.size(); ++bit) {
        defines += (features >> bit & 1U) != 0 ? "#define " + names[bit] + '\n' : QByteArray();
    }
    return defines;
}

Look lookInMode(Look look, const Picture& picture, bool flatArt)
{
    if (picture.shading == ShadingMode::Rendered || (picture.shading == ShadingMode::Solid && flatArt)) {
        return look;
    }
    Look plain{.material = look.material, .opacity = look.opacity};
    if (picture.shading == ShadingMode::Solid) {
        plain.color = look.color * (look.map(MapSlot::BaseColor).image ? 0.8 : 1);
    } else {
        plain.shading = ShadingModel::Unlit;
        plain.color = inkOn(picture.pose->scene.vector(Property::Background));
    }
    if (picture.shading != ShadingMode::Wireframe) {
        plain.doubleSided = look.doubleSided;
        plain.alphaMode = look.alphaMode;
        plain.alpha = look.alpha;
        plain.alphaCutoff = look.alphaCutoff;
        for (const MapSlot slot : {MapSlot::BaseColor, MapSlot::Opacity}) {
            plain.maps[int(slot)] = look.alphaMode == AlphaMode::Opaque ? PlacedMap() : look.map(slot);
        }
    }
    return plain;
}

Look withoutLight(Look look)
{
    if (look.shading != ShadingModel::Unlit && !look.map(MapSlot::Emission).image && !look.emission.isZero()) {
        look.color = (look.color.unaryExpr(&srgbToLinear) + look.emission).cwiseMin(1).unaryExpr(&linearToSrgb);
    }
    look.shading = ShadingModel::Unlit;
    return look;
}

double coverageOf(const Look& look)
{
    const double passed = look.shading == ShadingModel::Unlit ? 0 : look.transmission * (1 - look.metallic);
    return look.opacity * (look.alphaMode == AlphaMode::Blend ? look.alpha : 1) * (1 - 0.8 * passed);
}

unsigned featuresOf(const Look& look, const Surface& surface, int part, const Picture& picture)
{
    const bool lit = look.shading != ShadingModel::Unlit;
    const bool inked = picture.shading == ShadingMode::Wireframe || picture.shading == ShadingMode::Silhouette;
    const PlacedMap& base = look.map(MapSlot::BaseColor);
    unsigned features = lit ? litFeatures(look, surface, part, picture) : 0;
    if (base.image) {
        features |= featureOf(MapSlot::BaseColor) | (base.upright && !lit ? feature::premultiplied : feature::linear);
        features |= lit && picture.shading == ShadingMode::Solid ? feature::clay : 0U;
    }
    if (surface.mesh->colors.size() > 0 && (features & feature::premultiplied) == 0) {
        features |= feature::linear;
    }
    if (look.alphaMode != AlphaMode::Opaque) {
        features |= feature::cuts | (look.map(MapSlot::Opacity).image ? featureOf(MapSlot::Opacity) : 0);
    }
    return inked ? (features & ~feature::linear) | feature::ink : features;
}

unsigned coveringFeatures(unsigned features)
{
    if ((features & feature::cuts) == 0) {
        return features & feature::flat;
    }
    const unsigned opacity = features & featureOf(MapSlot::Opacity);
    const unsigned base = featureOf(MapSlot::BaseColor) | feature::premultiplied;
    return features & (feature::flat | feature::cuts | (opacity != 0 ? opacity : base));
}

Paint paintOf(const Look& look, unsigned features)
{
    Paint paint{.features = features};
    // An emission map masks the emission. If it cannot be decoded, emission is off, or the whole surface would glow.
    const Image* glowMap = look.map(MapSlot::Emission).image.get();
    const Vec3 glow = glowMap && !unshownFormatOf(glowMap->bytes).isEmpty() ? Vec3::Zero() : look.emission;
    paint.numbers << uniformOf({look.metallic, look.roughness, look.normalScale, look.occlusionStrength})
                  << uniformOf({glow.x(), glow.y(), glow.z(), look.transmission})
                  << uniformOf(look.specular.homogeneous());
    for (const MapInfo& info : mapSlots()) {
        PlacedMap& map = paint.maps[int(info.slot)];
        if ((features & featureOf(info.slot)) != 0) {
            map = look.map(info.slot);
        }
        for (const int row : {0, 1}) {
            paint.numbers << uniformOf({map.transform(row, 0), map.transform(row, 1), map.transform(row, 2), 0});
        }
    }
    return paint;
}

QVariant uniformOf(const Vec4& numbers)
{
    return QVector4D(float(numbers.x()), float(numbers.y()), float(numbers.z()), float(numbers.w()));
}

} // namespace keyarc

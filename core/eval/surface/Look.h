#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

struct PlacedMap : TextureMap {
    Eigen::Affine2d transform = Eigen::Affine2d::Identity(); ///< From the mesh's UVs to the picture's.
    /// Whether the picture is rotated as its EXIF data say. True on an image node, and false for a material's maps.
    bool upright = false;
};

/// How one part of a node's mesh is drawn at one time: its material, with the node's colour, opacity and picture.
struct Look {
    MaterialId material = noMaterial;
    ShadingModel shading = ShadingModel::MetalRough;
    Vec3 color = Vec3::Ones(); ///< sRGB.
    double alpha = 1;          ///< The material's, which the cutoff tests. It is 1 if the material is opaque.
    double opacity = 1;        ///< The node's opacity, applied after the cutoff.
    AlphaMode alphaMode = AlphaMode::Opaque;
    double alphaCutoff = 0.5;
    bool doubleSided = true;
    double metallic = 0;
    double roughness = 1;
    Vec3 specular = Vec3::Ones(); ///< For ShadingModel::SpecularGloss, in linear light.
    Vec3 emission = Vec3::Zero(); ///< In linear light, multiplied by the emission strength.
    double normalScale = 1;
    double occlusionStrength = 1;
    double transmission = 0; ///< The share of the light from behind that passes through, as in glass.
    std::array<PlacedMap, mapSlotCount> maps;

    [[nodiscard]] const PlacedMap& map(MapSlot slot) const { return maps[static_cast<int>(slot)]; }
};

/// Combines the material with the node's colour and opacity, for both drawing and export. `part` indexes the parts of
/// `mesh`, which is the node's mesh in this pose.
[[nodiscard]] Look lookOf(const Pose& pose, const NodePose& node, const Mesh& mesh, int part);

/// A spot light's inner cone, as its full width in degrees.
[[nodiscard]] double innerConeOf(const PropertyValues& light);

} // namespace keyarc

#pragma once

#include "core/view/lighting/ContactShadow.h"
#include "core/view/lighting/ShadowFit.h"
#include "widgets/render/Picture.h"

#include <QVariantMap>

namespace keyarc {

constexpr int mostLights = 8;

/// Caches the last contact shadow, which is rasterised and blurred on the CPU. In a still scene, every sample and every
/// view reuses it.
class ContactShadows {
public:
    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<const ContactShadow> under(const std::vector<ShadowCaster>& casters, double floor);

private:
    std::vector<ShadowCaster> m_casters;
    double m_floor = 0;
    std::shared_ptr<const ContactShadow> m_shadow;
};

/// The lights and shadows of one picture. Picture::surfaces must be filled in.
struct Lighting {
    Lighting(const Picture& picture, ContactShadows& contacts);

    std::vector<Light> lights; ///< 1 to mostLights of them. Lights that cast shadows come first.
    bool studio = false;       ///< The lights are the studio rig, which follows the camera.
    std::vector<ShadowFit> shadows;
    std::vector<bool> casts; ///< By node; empty without shadows.
    /// All shadow maps share one atlas. Each cascade is a square tile of it, and the tiles are laid out in rows.
    int tileSide = 0;
    QSize tiles;
    std::shared_ptr<const ContactShadow> contact; ///< Null unless there is a floor.
    Box3 floor;                                   ///< The part of the floor on which shadows fall.

    /// The feature bits that this lighting needs in a lit surface's shader.
    [[nodiscard]] unsigned features(const Picture& picture) const;
    /// The uniforms' values, by their names in lights.glsl.
    [[nodiscard]] QVariantMap uniforms(const Picture& picture) const;
};

} // namespace keyarc

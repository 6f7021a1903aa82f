#pragma once

#include "core/view/lighting/ContactShadow.h"
#include "core/view/lighting/ShadowFit.h"
#include "widgets/render/Picture.h"

#include <QVariantMap>

namespace keyarc {

constexpr int mostLights = 8;

/// Keeps the last contact shadow, which serves every sample and view of a still scene.
class ContactShadows {
public:
    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<const ContactShadow> under(const std::vector<ShadowCaster>& casters, double floor);

private:
    std::vector<ShadowCaster> m_casters;
    double m_floor = 0;
    std::shared_ptr<const ContactShadow> m_shadow;
};

/// The lights and shadows of one picture, which must have its surfaces.
struct Lighting {
    Lighting(const Picture& picture, ContactShadows& contacts);

    std::vector<Light> lights; ///< 1 to mostLights. Those with shadows come first.
    bool studio = false;       ///< They are the rig that follows the camera.
    std::vector<ShadowFit> shadows;
    std::vector<bool> casts; ///< By node; empty without shadows.
    /// The cascades of all the shadows are square tiles of one atlas, in rows.
    int tileSide = 0;
    QSize tiles;
    std::shared_ptr<const ContactShadow> contact; ///< Null unless there is a floor.
    Box3 floor;                                   ///< As much of it as shadows fall on.

    /// Those that it asks of a lit surface's shader.
    [[nodiscard]] unsigned features(const Picture& picture) const;
    /// By their names in lights.glsl.
    [[nodiscard]] QVariantMap uniforms(const Picture& picture) const;
};

} // namespace keyarc

#pragma once

#include "core/view/lighting/Lights.h"

namespace keyarc {

/// The square of a light's view that one shadow map covers.
struct Cascade {
    Vec2 corner = Vec2::Zero();
    double side = 1;
    double farthest = 0; ///< The greatest camera depth that it serves. The last cascade has no limit.
};
constexpr int mostCascades = 3;

struct ShadowFit {
    /// World space to the light's clip space: after dividing by W, X and Y lie across the beam and depth is 0 to 1.
    Mat4 toLight = Mat4::Identity();
    std::vector<Cascade> cascades; ///< At least one, the nearest to the camera first.
};

/// Fits shadow maps of `texels` a side for a sun or a spot. They cover only where a caster lies over a receiver that
/// the camera sees. A sun's maps snap to a texel grid that is fixed in the world, so that the edge of a still shadow
/// does not crawl.
[[nodiscard]] ShadowFit fitShadow(const Light& light, std::span<const OrientedBox> casters,
                                  std::span<const OrientedBox> receivers, const Camera& camera, int texels);

} // namespace keyarc

#pragma once

#include "core/view/picking/Bounds.h"

namespace keyarc {

struct ShadowCaster {
    Surface surface;
    OrientedBox bounds;
    double opacity = 1;

    bool operator==(const ShadowCaster& other) const;
};

/// How much of the sky is hidden from each point of a level floor.
struct ContactShadow {
    Box2 area;                ///< The world's X and Z.
    Eigen::ArrayXXf darkness; ///< 0 to 1, in rows along X and columns along Z. It is 0 all round the edge.
};

/// The shadow on a floor at this Y, rasterised and blurred on the CPU. It is dark and sharp where a surface touches the
/// floor, and fainter and softer as it rises. What lies wholly under the floor, or flat on it, casts none. Empty if
/// nothing casts one.
[[nodiscard]] std::optional<ContactShadow> contactShadowOf(std::span<const ShadowCaster> casters, double floor);

} // namespace keyarc

#pragma once

#include "core/view/Camera.h"

namespace keyarc {

/// The range of one of a joint's angles, as the fan that its bone sweeps. It keeps its size on screen.
struct LimitArc {
    int axis = 0;
    Vec2 range;     ///< The least and the most, in degrees.
    double now = 0; ///< The angle that the joint has.
    Vec3 centre;    ///< The rim is centre + cos · zero + sin · quarter, in world space.
    Vec3 zero;
    Vec3 quarter;

    [[nodiscard]] Vec3 at(double degrees) const;
    /// The angle, within 90° of `near`, whose point on the rim projects nearest the pixel.
    [[nodiscard]] double angleAt(const Camera& camera, const Vec2& pixel, double near) const;
};

/// An arc for each limited axis of the joint, unless the axis is locked or its arc is seen edge-on.
[[nodiscard]] std::vector<LimitArc> limitArcsOf(const Pose& pose, const NodePose& joint, const Camera& camera);

} // namespace keyarc

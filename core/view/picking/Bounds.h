#pragma once

#include "core/eval/surface/Surface.h"
#include "core/view/Camera.h"

namespace keyarc {

/// A box in a space of its own.
struct OrientedBox {
    Box3 box;
    Affine toWorld = Affine::Identity();

    /// In world space. Bit 0 of the index chooses X, bit 1 Y and bit 2 Z.
    [[nodiscard]] std::array<Vec3, 8> corners() const;
    [[nodiscard]] Box3 inWorld() const;
    [[nodiscard]] bool contains(const Vec3& point) const;
};

/// Empty if the surface has no vertices, or any that is not finite.
[[nodiscard]] std::optional<OrientedBox> orientedBoxOf(const Surface& surface);

/// Bounds what the camera sees of the box. It may reach beyond the picture, and is empty if the box is behind.
[[nodiscard]] Box2 pixelsOf(const OrientedBox& box, const Camera& camera);

/// In world space, the corners of the parts of these boxes that the camera sees between two depths. The picture is
/// taken to be a tenth larger than it is.
[[nodiscard]] std::vector<Vec3> seenCorners(std::span<const OrientedBox> boxes, const Camera& camera, double nearest,
                                            double farthest);

/// The least and the greatest depth at which the camera sees any of the boxes.
[[nodiscard]] std::optional<Vec2> seenDepths(std::span<const OrientedBox> boxes, const Camera& camera);

} // namespace keyarc

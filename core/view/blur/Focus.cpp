#include "core/view/blur/Focus.h"

#include "core/view/picking/Bounds.h"

#include <bit>

namespace keyarc {

Affine Aperture::shearFor(const Vec2& point) const
{
    Affine shear = Affine::Identity();
    shear.matrix().block<2, 1>(0, 2) = -radius / focus * point;
    shear.matrix().block<2, 1>(0, 3) = -radius * point;
    return shear;
}

double Aperture::blurAt(double depth, const Camera& camera) const
{
    return radius * std::abs(1 / depth - 1 / focus) * camera.size.y() / camera.height;
}

Aperture apertureOf(const Pose& pose)
{
    const NodePose* node = pose.camera();
    if (!node || node->values.number(Property::FStop) <= 0
        || node->values.choice<Projection>(Property::Projection) != Projection::Perspective) {
        return {};
    }
    const Camera camera = cameraOf(*node, {1, 1});
    const NodePose* subject = pose.linked(*node, Property::FocusNode);
    const double focus = subject ? camera.depthOf(subject->origin()) : node->values.number(Property::FocusDistance);
    const double diameter = node->values.number(Property::FocalLength) / 1000 / node->values.number(Property::FStop);
    return {diameter / 2 / pose.scene.number(Property::Unit), std::max(focus, camera.nearClip)};
}

int lensSamplesFor(const Instant& instant)
{
    const Aperture aperture = apertureOf(*instant.pose);
    if (aperture.radius == 0) {
        return 1;
    }
    std::vector<OrientedBox> boxes;
    for (const Surface& surface : instant.surfaces) {
        if (const auto box = orientedBoxOf(surface)) {
            boxes.push_back(*box);
        }
    }
    const Vec2 depths = seenDepths(boxes, instant.camera).value_or(Vec2::Constant(aperture.focus));
    const double blur =
        std::max(aperture.blurAt(depths[0], instant.camera), aperture.blurAt(depths[1], instant.camera));
    constexpr double pixelsEach = 2;
    const double wanted = std::clamp(std::numbers::pi * blur * blur / pixelsEach, 16.0, 256.0);
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(wanted)));
}

} // namespace keyarc

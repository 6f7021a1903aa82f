#include "core/view/Camera.h"

namespace keyarc {
namespace {

Vec2 toPixel(const Camera& camera, const Vec3& point)
{
    const Vec3 seen = camera.toWorld.linear().transpose() * (point - camera.toWorld.translation());
    return camera.size / 2 + camera.shift + Vec2(seen.x(), -seen.y()) / camera.unitsPerPixel(point);
}

} // namespace

Vec3 Camera::directionTo(const Vec3& point) const
{
    return orthographic ? forward() : (point - toWorld.translation()).normalized();
}

double Camera::unitsPerPixel(const Vec3& point) const
{
    return height / size.y() * (orthographic ? 1 : std::max(depthOf(point), nearClip));
}

std::optional<Vec2> Camera::project(const Vec3& point) const
{
    return depthOf(point) >= nearClip && point.allFinite() ? std::optional(toPixel(*this, point)) : std::nullopt;
}

std::optional<std::array<Vec2, 2>> Camera::project(Vec3 from, Vec3 to) const
{
    const double a = depthOf(from) - nearClip;
    const double b = depthOf(to) - nearClip;
    if (!(a >= 0 || b >= 0) || !std::isfinite(a + b)) {
        return {};
    }
    if (a < 0 || b < 0) {
        const Vec3 crossing = from + (to - from) * (a / (a - b));
        (a < 0 ? from : to) = crossing;
    }
    return std::array{toPixel(*this, from), toPixel(*this, to)};
}

Ray Camera::rayThrough(const Vec2& pixel) const
{
    const Vec2 offset = (pixel - size / 2 - shift) * (height / size.y());
    if (orthographic) {
        return {toWorld * Vec3(offset.x(), -offset.y(), -nearClip), forward()};
    }
    const Vec3 direction(offset.x(), -offset.y(), -1);
    return {toWorld * (nearClip * direction), toWorld.linear() * direction.normalized()};
}

Mat4 Camera::worldToClip() const
{
    const double depth = farClip - nearClip;
    Mat4 projection = Mat4::Zero();
    projection(0, 0) = 2 * size.y() / (height * size.x());
    projection(1, 1) = 2 / height;
    if (orthographic) {
        projection.row(2) << 0, 0, -2 / depth, -(farClip + nearClip) / depth;
        projection(3, 3) = 1;
    } else {
        projection.row(2) << 0, 0, -(farClip + nearClip) / depth, -2 * farClip * nearClip / depth;
        projection(3, 2) = -1;
    }
    projection.row(0) += 2 * shift.x() / size.x() * projection.row(3);
    projection.row(1) -= 2 * shift.y() / size.y() * projection.row(3);
    return projection * toWorld.inverse(Eigen::Isometry).matrix();
}

Camera Camera::scaled(double factor) const
{
    Camera result = *this;
    result.size = (size * factor).array().round().max(1);
    result.shift = shift.cwiseProduct(result.size).cwiseQuotient(size);
    return result;
}

bool Camera::operator==(const Camera& other) const
{
    const auto lens = [](const Camera& at) {
        return std::tie(at.orthographic, at.height, at.nearClip, at.farClip, at.size, at.shift);
    };
    return toWorld.matrix() == other.toWorld.matrix() && lens(*this) == lens(other);
}

Affine carriedOver(const Camera& from, const Camera& to)
{
    if (from == to) {
        return Affine::Identity();
    }
    const Vec2 shift = to.height * (from.shift / from.size.y() - to.shift / to.size.y());
    Affine lens(Eigen::Scaling(to.height / from.height, to.height / from.height, 1.0));
    // In perspective a shift grows with depth, and so is a shear.
    lens.matrix().block<2, 1>(0, to.orthographic ? 3 : 2) = (to.orthographic ? 1 : -1) * Vec2(shift.x(), -shift.y());
    return to.toWorld * lens * from.toWorld.inverse(Eigen::Isometry);
}

Camera cameraOf(const NodePose& node, const Vec2& size)
{
    const PropertyValues& values = node.values;
    Camera camera{.size = size};
    camera.toWorld.linear() = rotationPart(node.world.linear());
    camera.toWorld.translation() = node.origin();
    camera.orthographic = values.choice<Projection>(Property::Projection) == Projection::Orthographic;
    camera.height =
        camera.orthographic ? values.number(Property::Height) : filmHeight / values.number(Property::FocalLength);
    camera.nearClip = values.number(Property::Near);
    camera.farClip = std::max(values.number(Property::Far), camera.nearClip * 1.001);
    return camera;
}

} // namespace keyarc

#include "widgets/render/flat/Sheets.h"

#include "core/eval/art/ArtLayers.h"
#include "widgets/render/flat/FlatPicture.h"

namespace keyarc {
namespace {

/// Rigid axes of the surface's plane, with Y as near to the camera's up as may be.
Affine planeOf(const Surface& surface, const Camera& camera)
{
    const Mat3 own = surface.toWorld.linear();
    const Vec3 normal = own.col(0).cross(own.col(1)).normalized();
    const Vec3 level = camera.toWorld.linear().col(1).cross(normal);
    const Vec3 right = (level.norm() > 1e-3 ? level : Vec3(own.col(0))).normalized();
    Affine plane(Eigen::Translation3d(surface.toWorld * Vec3(surface.positions().col(0).cast<double>())));
    plane.linear() << right, normal.cross(right), normal;
    return plane;
}

/// The part of the plane that is in view; empty if that reaches the horizon.
Box2 seenPartOf(const Affine& plane, const Camera& camera)
{
    Box2 seen;
    const Affine toPlane = plane.inverse(Eigen::Isometry);
    for (int corner = 0; corner < 4; ++corner) {
        const Box2 view(Vec2::Constant(-2), camera.size.array() + 2);
        const Ray ray = camera.rayThrough(view.corner(static_cast<Box2::CornerType>(corner)));
        const Vec3 from = toPlane * ray.origin;
        const Vec3 along = toPlane.linear() * ray.direction;
        if (!(from.z() * along.z() < 0) || std::abs(along.z()) < 1e-6) {
            return {};
        }
        seen.extend(Vec2((from - along * from.z() / along.z()).head<2>()));
    }
    return seen;
}

} // namespace

bool needsPainting(const Pose& pose, const NodePose& node)
{
    const PropertyValues& values = node.values;
    if (values.flag(Property::Compositing) || values.flag(Property::MatteSource)) {
        return true;
    }
    for (int above = node.parent; above >= 0; above = pose.nodes[above].parent) {
        if (infoOf(pose.nodes[above].node->type).groups && hasEffects(pose.nodes[above])) {
            return true;
        }
    }
    const auto isRich = [&](const BrushProperties& brush) {
        return values.flag(brush.gradient) || values.number(brush.opacity) < 1;
    };
    return infoOf(node.node->type).figure
        && (std::ranges::any_of(shapeBrushes, isRich)
            || (values.flag(Property::StrokeWidth) && (values.flag(Property::StrokeBehind) || node.opacity < 1)));
}

ArtSheet paintSheet(const Picture& picture, const std::vector<int>& nodes)
{
    const Camera& camera = picture.camera;
    const Affine plane = planeOf(picture.surfaces[nodes.front()], camera);
    const Affine toPlane = plane.inverse(Eigen::Isometry);
    const std::vector<ShownArt> art =
        stackedArt(*picture.pose, nodes, picture.surfaces, [](const Surface&) { return 0.0; });
    Box2 box;
    for (const ShownArt& shown : art) {
        const Eigen::Matrix3Xd points = toPlane * shown.surface.worldPositions();
        std::ranges::for_each(points.colwise(), [&](const Vec3& point) { box.extend(Vec2(point.head<2>())); });
    }
    if (const Box2 seen = seenPartOf(plane, camera); !seen.isEmpty()) {
        box.clamp(seen);
    }
    if (box.isEmpty() || !(box.volume() > 0) || !box.sizes().allFinite()) {
        return {};
    }

    // Twice as fine as the nearest corner is seen, since the texture is filtered once more.
    double texel = std::numeric_limits<double>::max();
    for (int corner = 0; corner < 4; ++corner) {
        const Vec2 point = box.corner(static_cast<Box2::CornerType>(corner));
        texel = std::min(texel, camera.unitsPerPixel(plane * Vec3(point.x(), point.y(), 0)) / (picture.lean ? 1 : 2));
    }
    constexpr int margin = 2;
    const double mostTexels = std::min(2 * camera.size.maxCoeff(), 4096.0) - 2 * margin;
    texel = std::max(texel, box.sizes().maxCoeff() / std::max(mostTexels, 1.0));
    const Eigen::Vector2i size = (box.sizes() / texel).array().ceil().cast<int>() + 2 * margin;

    ArtSheet sheet;
    sheet.toWorld = plane * Eigen::Translation3d(box.center().x(), box.center().y(), 0)
        * Eigen::Scaling(size.x() * texel, size.y() * texel, 1.0);
    const ArtView view{.matrix =
                           pixelView((Eigen::Scaling(2.0) * sheet.toWorld.inverse()).matrix(), size.cast<double>()),
                       .pixels = {0, 0, size.x(), size.y()},
                       .lean = picture.lean};
    Patch2d patch(view.pixels);
    paintArt(contextOn(patch, view.antialiasing).get(), *picture.pose, art, view);
    sheet.pixels = patch.pixels;
    return sheet;
}

} // namespace keyarc

#include "core/view/picking/Bounds.h"

#include "core/base/Memo.h"

namespace keyarc {
namespace {

/// Sutherland and Hodgman's step: keeps what is on the plane's positive side.
std::vector<Vec3> clippedPolygon(const std::vector<Vec3>& polygon, const Vec4& plane)
{
    std::vector<Vec3> kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Vec3& from = polygon[index];
        const Vec3& to = polygon[(index + 1) % polygon.size()];
        const double here = plane.dot(from.homogeneous());
        const double there = plane.dot(to.homogeneous());
        if (here >= 0) {
            kept.push_back(from);
        }
        if ((here >= 0) != (there >= 0)) {
            kept.emplace_back(from + (to - from) * (here / (here - there)));
        }
    }
    return kept;
}

struct ViewVolume {
    ViewVolume(const Camera& camera, double nearest, double farthest)
    {
        const Vec2 middle(-camera.shift.x(), camera.shift.y());
        const double scale = camera.height / camera.size.y();
        const Box2 picture(scale * (middle - 0.55 * camera.size), scale * (middle + 0.55 * camera.size));
        const Vec4 spread = camera.orthographic ? Vec4(0, 0, 0, 1) : Vec4(0, 0, -1, 0);
        for (const int axis : {0, 1}) {
            planes.emplace_back(Vec4::Unit(axis) - picture.min()[axis] * spread);
            planes.emplace_back(picture.max()[axis] * spread - Vec4::Unit(axis));
        }
        planes.emplace_back(0, 0, -1, -nearest);
        planes.emplace_back(0, 0, 1, farthest);
        for (Vec4& plane : planes) {
            plane = camera.toWorld.inverse(Eigen::Isometry).matrix().transpose() * plane;
        }
        for (int index = 0; index < 8; ++index) {
            const double depth = index < 4 ? nearest : farthest;
            const Vec2 across = picture.corner(Box2::CornerType(index % 4)) * (camera.orthographic ? 1 : depth);
            corners[index] = camera.toWorld * Vec3(across.x(), across.y(), -depth);
        }
    }

    std::vector<Vec4> planes; ///< They face inward.
    std::array<Vec3, 8> corners;
};

void addSeenCorners(const OrientedBox& box, const ViewVolume& volume, std::vector<Vec3>& seen)
{
    const std::array<Vec3, 8> corners = box.corners();
    std::vector<Vec4> cutting;
    for (const Vec4& plane : volume.planes) {
        const auto outside =
            std::ranges::count_if(corners, [&](const Vec3& at) { return plane.dot(at.homogeneous()) < 0; });
        if (outside == 8) {
            return;
        }
        if (outside > 0) {
            cutting.push_back(plane);
        }
    }
    if (cutting.empty()) {
        seen.insert(seen.end(), corners.begin(), corners.end());
        return;
    }
    for (int face = 0; face < 6; ++face) {
        const int first = face % 2 << face / 2;
        const int along = 1 << (face / 2 + 1) % 3;
        const int across = 1 << (face / 2 + 2) % 3;
        std::vector polygon{corners[first], corners[first + along], corners[first + along + across],
                            corners[first + across]};
        for (const Vec4& plane : cutting) {
            polygon = clippedPolygon(polygon, plane);
        }
        seen.insert(seen.end(), polygon.begin(), polygon.end());
    }
    std::ranges::copy_if(volume.corners, std::back_inserter(seen), [&](const Vec3& at) { return box.contains(at); });
}

} // namespace

std::array<Vec3, 8> OrientedBox::corners() const
{
    std::array<Vec3, 8> all;
    for (int index = 0; index < 8; ++index) {
        all[index] = toWorld * box.corner(Box3::CornerType(index));
    }
    return all;
}

Box3 OrientedBox::inWorld() const
{
    return box.transformed(toWorld);
}

bool OrientedBox::contains(const Vec3& point) const
{
    return toWorld.linear().determinant() != 0 && box.contains(toWorld.inverse() * point);
}

std::optional<OrientedBox> orientedBoxOf(const Surface& surface)
{
    if (!surface.mesh || surface.positions().cols() == 0) {
        return {};
    }
    const auto measure = [&] {
        auto extent = std::make_shared<Eigen::AlignedBox3f>();
        for (const auto& position : surface.positions().colwise()) {
            extent->extend(position);
        }
        return extent;
    };
    static Memo<Mesh, Eigen::AlignedBox3f> ofMeshes;
    static Memo<Vertices, Eigen::AlignedBox3f> ofDeformed;
    const Eigen::AlignedBox3f box =
        *(surface.deformed ? ofDeformed.of(surface.deformed, measure) : ofMeshes.of(surface.mesh, measure));
    const bool finite = box.sizes().allFinite() && surface.toWorld.matrix().allFinite();
    return finite ? std::optional(OrientedBox{box.cast<double>(), surface.toWorld}) : std::nullopt;
}

Box2 pixelsOf(const OrientedBox& box, const Camera& camera)
{
    const std::array<Vec3, 8> corners = box.corners();
    Box2 pixels;
    int behind = 0;
    for (const Vec3& corner : corners) {
        const auto pixel = camera.project(corner);
        pixel ? void(pixels.extend(*pixel)) : void(++behind);
    }
    // Where the near plane cuts the box, so do some of its edges.
    for (int edge = 0; edge < 24 && behind % 8 != 0; ++edge) {
        if (const auto ends = camera.project(corners[edge % 8], corners[(edge % 8) ^ (1 << edge / 8)])) {
            pixels.extend((*ends)[0]).extend((*ends)[1]);
        }
    }
    return pixels;
}

std::vector<Vec3> seenCorners(std::span<const OrientedBox> boxes, const Camera& camera, double nearest, double farthest)
{
    const ViewVolume volume(camera, nearest, farthest);
    std::vector<Vec3> seen;
    for (const OrientedBox& box : boxes) {
        addSeenCorners(box, volume, seen);
    }
    return seen;
}

std::optional<Vec2> seenDepths(std::span<const OrientedBox> boxes, const Camera& camera)
{
    Vec2 depths(HUGE_VAL, -HUGE_VAL);
    for (const Vec3& corner : seenCorners(boxes, camera, camera.nearClip, camera.farClip)) {
        const double depth = std::max(camera.depthOf(corner), camera.nearClip);
        depths = Vec2(std::min(depths[0], depth), std::max(depths[1], depth));
    }
    return depths[0] <= depths[1] ? std::optional(depths) : std::nullopt;
}

} // namespace keyarc

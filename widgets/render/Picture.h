#pragma once

#include "core/view/blur/Exposure.h"
#include "core/view/ghosts/Ghosts.h"

#include <QColor>
#include <QRect>
#include <QSize>

namespace keyarc {

enum class ShadingMode { Rendered, Solid, Wireframe, Silhouette };

/// As the command line spells them.
inline const QStringList shadingModeNames{"rendered", "solid", "wireframe", "silhouette"};
inline const QStringList shadingModeLabels{"Rendered", "Solid", "Wireframe", "Silhouette"};

/// The colour space in which translucent surfaces are blended.
enum class Blending { Srgb, Linear };

struct Grid {
    int normal = 1; ///< The index of the axis that is perpendicular to the grid.
    double step = 1;
    Vec3 centre = Vec3::Zero();
    bool backdrop = false; ///< Behind everything, and not fading with distance.
    double opacity = 1;

    bool operator==(const Grid&) const = default;
};

/// What to draw.
struct Picture {
    const Pose* pose = nullptr;
    Camera camera;
    std::span<const Ghost> ghosts;
    std::optional<Grid> grid;
    /// False for a render, which heeds the outliner's render switch in place of its eye.
    bool forEditor = false;
    bool transparent = false; ///< Leaves the background transparent.
    /// One for each node, used in place of the pose's own surfaces. May be empty.
    std::span<const Surface> surfaces;
    Vec2 jitter = Vec2::Zero(); ///< Pixels by which the whole picture is moved, for antialiasing.
    ShadingMode shading = ShadingMode::Rendered;
    bool lean = false; ///< For a draft: without cast shadows, highlights and the maps that only those need.
    /// In the camera's space, for depth of field; see Aperture::shearFor().
    Affine lensShear = Affine::Identity();
    bool coarse = false;         ///< For a draft: meshes get only as many triangles as suit their size in the picture.
    std::optional<QRect> region; ///< The only pixels that are wanted, from the top left.

    [[nodiscard]] QSize size() const { return {static_cast<int>(camera.size.x()), static_cast<int>(camera.size.y())}; }
    [[nodiscard]] QRect wanted() const { return region.value_or(QRect(QPoint(), size())); }
    /// Of the surfaces, which must be filled in, and of the ghosts.
    [[nodiscard]] double triangles() const
    {
        double count = 0;
        const auto add = [&](const Surface& surface) {
            count += surface.mesh ? double(surface.mesh->indices.size()) / 3 : 0;
        };
        std::ranges::for_each(surfaces, add);
        std::ranges::for_each(ghosts, [&](const Ghost& ghost) { std::ranges::for_each(ghost.surfaces, add); });
        return count;
    }
    /// It reads every triangle, so a coarse draft of a heavy scene goes without.
    [[nodiscard]] bool hasFloorShadow() const
    {
        return pose->scene.number(Property::FloorShadow) > 0 && shading <= ShadingMode::Solid
            && !(coarse && triangles() > 300'000);
    }
    [[nodiscard]] bool shows(const NodePose& node) const
    {
        return node.node->geometry() && (forEditor ? node.isShown() : node.visible && node.renders) && node.opacity > 0
            && node.matte < 0;
    }
    /// From the camera space of `seen` to OpenGL's clip space, with this sample's pixel jitter and lens shear.
    [[nodiscard]] Mat4 projection(Camera seen) const
    {
        seen.shift += jitter;
        seen.toWorld.setIdentity();
        return seen.worldToClip() * lensShear.matrix();
    }
    [[nodiscard]] Mat4 worldToClip(const Camera& seen) const
    {
        return projection(seen) * seen.toWorld.inverse(Eigen::Isometry).matrix();
    }
};

[[nodiscard]] inline QColor backgroundOf(const Pose& pose)
{
    const Eigen::Vector3f color = pose.scene.vector(Property::Background).cast<float>();
    return QColor::fromRgbF(color.x(), color.y(), color.z());
}

/// The sRGB colour of wireframes and silhouettes, chosen to contrast with the background.
[[nodiscard]] inline Vec3 inkOn(const Vec3& background)
{
    return Vec3::Constant(background.mean() > 0.4 ? 0 : 0.92);
}

/// The scene at shutter open and at shutter close, for a picture taken at mid-shutter.
using ShutterEnds = std::array<Instant, 2>;

/// What the velocity buffer holds.
enum class BufferPart { Velocity, Depth, Gradient };

/// sRGB.
inline const Vec3 pastTint{0.25, 0.62, 1.0};
inline const Vec3 futureTint{1.0, 0.5, 0.25};
inline const std::array<Vec3, 3> axisTints{Vec3(0.94, 0.36, 0.40), Vec3(0.52, 0.80, 0.32), Vec3(0.36, 0.60, 1.0)};

} // namespace keyarc

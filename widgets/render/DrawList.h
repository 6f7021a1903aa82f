#pragma once

#include "core/motion/Surface.h"
#include "widgets/render/Picture.h"

namespace keyarc {

/// As the vertex shader reads it.
struct Instance {
    std::array<Eigen::Vector4f, 3> rows; ///< Mesh space to the camera's.
    Eigen::Vector4f color;               ///< sRGB and opacity.
    Eigen::Vector4f tint;                ///< sRGB, and how much of it to mix in.
    Eigen::Vector4f plane; ///< Window depth as x·column + y·row + z, for flat batches; w is 1 up their stack.
    Eigen::Vector4f style; ///< 1 if unlit; the alpha cutoff, or -1 to blend; a shift in clip space.
    /// Mesh space to window pixels (times depth, in perspective) and depth, as the shutter opens, and then as it
    /// closes.
    std::array<Eigen::Vector4f, 6> ends;
};

enum class Pass {
    Scene,
    Subject,    ///< A node that has ghosts. It masks them, so that the present pose stays on top.
    GhostDepth, ///< Unseen, so that a solid ghost shows only its front.
    GhostMask,  ///< Unseen, so that an outline stays outside.
    Ghost,
    Grid,
    Velocity,
};

struct Batch {
    Surface surface;
    int part = 0;
    std::shared_ptr<const Image> texture;
    Pass pass = Pass::Scene;
    bool flat = false;
    int ghost = 0;                                       ///< Counted from 1. Each ghost colours a pixel at most once.
    std::array<std::shared_ptr<const Vertices>, 2> ends; ///< For Velocity, as Surface::deformed.
    std::vector<Instance> instances;
};

/// In the order of drawing.
[[nodiscard]] std::vector<Batch> drawList(const Picture& picture);
/// The same scene for the velocity buffer, without its ghosts and grid.
[[nodiscard]] std::vector<Batch> velocityList(const Picture& picture, const ShutterEnds& ends);

/// In the camera's space, as the fragment shader reads it.
struct Light {
    Vec4 place;
    Vec3 color;
    Vec4 cone{0, 0, 0, -2};
};
constexpr int mostLights = 8;

/// The scene's first lights or, if it has none, a studio rig that follows the camera.
[[nodiscard]] std::vector<Light> lightsOf(const Picture& picture);

} // namespace keyarc

#pragma once

#include "core/motion/Surface.h"
#include "widgets/render/Picture.h"

namespace keyarc {

/// As the vertex shader reads it.
struct Instance {
    std::array<Eigen::Vector4f, 3> rows; ///< Mesh space to the camera's.
    Eigen::Vector4f color;               ///< sRGB and opacity.
    Eigen::Vector4f tint;                ///< sRGB, and how much of it to mix in.
    Eigen::Vector4f plane;               ///< Window depth as x·column + y·row + z, for flat batches.
    Eigen::Vector4f style;               ///< 1 if unlit; the alpha cutoff, or -1 to blend.
};

enum class Pass {
    Scene,
    Subject, ///< A node that has ghosts. It masks them, so that the present pose stays on top.
    Ghost,
    Grid,
};

struct Batch {
    Surface surface;
    int part = 0;
    std::shared_ptr<const Image> texture;
    Pass pass = Pass::Scene;
    bool flat = false;
    std::vector<Instance> instances;
};

/// In the order of drawing.
[[nodiscard]] std::vector<Batch> drawList(const Picture& picture);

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

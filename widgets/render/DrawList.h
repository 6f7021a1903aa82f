#pragma once

#include "widgets/render/Lighting.h"
#include "widgets/render/Paint.h"

namespace keyarc {

/// As the vertex shader reads it.
struct Instance {
    std::array<Eigen::Vector4f, 3> rows; ///< Mesh space to the camera's.
    Eigen::Vector4f color;               ///< sRGB, or linear light with feature::linear; and opacity.
    Eigen::Vector4f tint;                ///< sRGB, and how much of it to mix in.
    Eigen::Vector4f plane; ///< Window depth as x·column + y·row + z, for flat batches; w is 1 up their stack.
    Eigen::Vector4f
        style; ///< 1 for a ghost that is not shaded; the alpha cutoff, or -1 to blend; a shift in clip space.
    /// Mesh space to window pixels (times depth, in perspective) and depth, as the shutter opens, and then as it
    /// closes.
    std::array<Eigen::Vector4f, 6> ends;

    bool operator==(const Instance&) const = default;
};

enum class Pass {
    Scene,
    Subject,   ///< A node that has ghosts. It masks them, so that the present pose stays on top.
    Depth,     ///< Unseen, so that a solid ghost or a translucent surface shows only its front.
    GhostMask, ///< Unseen, so that an outline stays outside.
    Ghost,
    Grid,
    Floor,
    Velocity,
    Shadow,
};

/// Which of a part's elements are drawn. Edges are those of its triangles.
enum class Primitive { Triangles, Edges, Lines, Points };
/// Which triangles are drawn, by the way that their corners run in the picture.
enum class Winding { Either, Anticlockwise, Clockwise };

struct Batch {
    Surface surface;
    int part = 0;
    Primitive primitive = Primitive::Triangles;
    Winding winding = Winding::Either;
    std::shared_ptr<const Paint> paint;
    Pass pass = Pass::Scene;
    int ghost = 0;                                       ///< Counted from 1. Each ghost colours a pixel at most once.
    std::array<std::shared_ptr<const Vertices>, 2> ends; ///< For Velocity, as Surface::deformed.
    bool translucent = false; ///< It is a part of the scene that lets something behind it show.
    bool writesDepth = true;
    std::vector<Instance> instances;
};

/// In the order of drawing. Here and below, the picture must have its surfaces.
[[nodiscard]] std::vector<Batch> drawList(const Picture& picture, const Lighting& lighting);
/// The same scene for the velocity buffer, without its ghosts, floor and grid.
[[nodiscard]] std::vector<Batch> velocityList(const Picture& picture, const ShutterEnds& ends);
/// What casts shadows, once for each tile of the atlas. An instance's rows and plane take mesh space to the tile's clip
/// space, and its tint scales and moves that into the atlas.
[[nodiscard]] std::vector<Batch> shadowList(const Picture& picture, const Lighting& lighting);

/// Linear, unless the scene is all flat art, which is mixed in sRGB as it was where it was drawn. Also sRGB where
/// nothing is translucent, since that gives the same picture and saves a pass.
[[nodiscard]] Blending blendingOf(const Picture& picture, const std::vector<Batch>& batches);

/// Whether two lists draw the same.
[[nodiscard]] bool drawAlike(const std::vector<Batch>& first, const std::vector<Batch>& second);

} // namespace keyarc

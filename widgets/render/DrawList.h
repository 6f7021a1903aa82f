#pragma once

#include "widgets/render/Lighting.h"
#include "widgets/render/Paint.h"

namespace keyarc {

/// Per-instance attributes, laid out as the vertex shader reads them.
struct Instance {
    std::array<Eigen::Vector4f, 3> rows; ///< Mesh space to camera space.
    Eigen::Vector4f color;               ///< sRGB, or linear light with feature::linear; and opacity.
    Eigen::Vector4f tint;                ///< sRGB, and how much of it to mix in.
    Eigen::Vector4f plane; ///< Window depth as x·column + y·row + z, for flat batches; w is 1 up their stack.
    Eigen::Vector4f
        style; ///< x: 1 for an unshaded ghost. y: the alpha cutoff, or -1 to blend. zw: a shift in clip space.
    /// Two matrices of three rows, for shutter open and shutter close. Each takes mesh space to window pixels (times
    /// depth, in perspective) and depth.
    std::array<Eigen::Vector4f, 6> ends;

    bool operator==(const Instance&) const = default;
};

enum class Pass {
    Scene,
    Subject,   ///< A node that has ghosts. It masks them in the stencil, so the current pose stays on top.
    Depth,     ///< Writes no colour. It makes a solid ghost or a translucent surface show only its front.
    GhostMask, ///< Writes no colour. It keeps a ghost's outline outside its silhouette.
    Ghost,
    Grid,
    Floor,
    Velocity,
    Shadow,
};

/// Which of a part's elements are drawn. Edges are those of its triangles.
enum class Primitive { Triangles, Edges, Lines, Points };
/// Which triangles are drawn, by their winding order on screen.
enum class Winding { Either, Anticlockwise, Clockwise };

struct Batch {
    Surface surface;
    int part = 0;
    Primitive primitive = Primitive::Triangles;
    Winding winding = Winding::Either;
    std::shared_ptr<const Paint> paint;
    Pass pass = Pass::Scene;
    int ghost = 0; ///< Counted from 1. Each ghost colours a pixel at most once.
    /// For Pass::Velocity, Surface::deformed at shutter open and close.
    std::array<std::shared_ptr<const Vertices>, 2> ends;
    bool translucent = false; ///< It is part of the scene, and what is behind it shows through.
    bool writesDepth = true;
    int mostTriangles = 0; ///< For the whole mesh, in a coarse draft; otherwise 0.
    Vec2 share{0, 1};      ///< The stretch of the part's elements that is drawn.
    std::vector<Instance> instances;
    std::vector<QRect> pixels; ///< For each instance, those that it may colour. Null in the shadow atlas.
};

/// The batches in drawing order. Here and below, Picture::surfaces must be filled in.
[[nodiscard]] std::vector<Batch> drawList(const Picture& picture, const Lighting& lighting);
/// The same scene for the velocity buffer, without its ghosts, floor and grid.
[[nodiscard]] std::vector<Batch> velocityList(const Picture& picture, const ShutterEnds& ends);
/// The shadow casters, once for each tile of the shadow atlas. An instance's `rows` and `plane` take mesh space to the
/// tile's clip space, and its `tint` holds the scale and offset of the tile in the atlas.
[[nodiscard]] std::vector<Batch> shadowList(const Picture& picture, const Lighting& lighting);

/// Linear only if something is translucent, since linear light needs a 16-bit canvas and a pass to encode it. Opaque
/// surfaces look the same either way, and ghosts, the grid and the floor are adjusted so that they do too. A scene of
/// only flat art always blends in sRGB, as drawing programs do.
[[nodiscard]] Blending blendingOf(const Picture& picture, const std::vector<Batch>& batches);

/// Whether two lists draw the same.
[[nodiscard]] bool drawAlike(const std::vector<Batch>& first, const std::vector<Batch>& second);

} // namespace keyarc

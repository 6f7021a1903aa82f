#pragma once

#include "core/eval/Pose.h"
#include "core/geometry/Stroking.h"

/// A shape's curves and paints at one time. They lie in its figure space, which is its own space before its pivot.
namespace keyarc {

/// The node's type must be NodeTypeInfo::figure. `values` are its own, or those of a pose.
[[nodiscard]] Figure figureOf(const Node& node, const PropertyValues& values);
/// The part of the figure that its trim leaves to be stroked. Empty if it has no stroke.
[[nodiscard]] Figure strokedPartOf(const Figure& figure, const PropertyValues& values);
/// Dashes that would be too many to see or to draw give a solid line.
[[nodiscard]] StrokeStyle strokeStyleOf(const Figure& figure, const PropertyValues& values);

/// To the space of the node's mesh, which for a boxed shape is a unit box.
[[nodiscard]] Affine2 figureToMesh(NodeType type, const PropertyValues& values);
/// From the space of its mesh to its own: its size and pivot, where it has them.
[[nodiscard]] Affine meshToNode(NodeType type, const PropertyValues& values);

/// Where each glyph's origin lies in figure space.
[[nodiscard]] std::vector<Vec2> glyphPlaces(const Lettering& lettering, const PropertyValues& values);

/// Gives an outline these curves, with free handles.
void setFigure(PropertyValues& outline, const Figure& figure);

struct GradientStop {
    double place = 0;
    Vec3 color = Vec3::Zero(); ///< sRGB, in which gradients also mix.
    double alpha = 1;
};

/// What a fill or a stroke is painted with.
struct Brush {
    Vec3 color = Vec3::Zero();
    double opacity = 1;
    GradientKind gradient = GradientKind::None;
    Vec2 start = Vec2::Zero();
    Vec2 end = Vec2::Zero();
    double aspect = 1;
    Vec2 focus = Vec2::Zero();
    std::vector<GradientStop> stops; ///< In ascending places.

    /// From a space in which the gradient runs from the origin to (1, 0), and a radial one is a circle.
    [[nodiscard]] Affine2 gradientToFigure() const;
    /// The same gradient, on a figure that has been mapped.
    void transform(const Affine2& map);
};

[[nodiscard]] Brush brushOf(const PropertyValues& values, const BrushProperties& which);
void setBrush(PropertyValues& values, const BrushProperties& which, const Brush& brush);

/// A linear map as a rotation and a scale, after a rotation or a reflection.
struct Stretching {
    double radians = 0;
    Vec2 scale = Vec2::Ones(); ///< The larger comes first, and neither is negative.
};

[[nodiscard]] Stretching stretchingOf(const Mat2& linear);

} // namespace keyarc

#pragma once

#include "core/geometry/Types.h"

#include <functional>
#include <span>
#include <vector>

namespace keyarc {

using Affine2 = Eigen::Affine2d;
using Mat2 = Eigen::Matrix2d;

/// A point of a flat Bézier curve.
struct Knot {
    Vec2 point = Vec2::Zero();
    Vec2 in = Vec2::Zero(); ///< Handles, relative to the point.
    Vec2 out = Vec2::Zero();

    bool operator==(const Knot&) const = default;
};

/// The control points of one cubic.
using Bezier = std::array<Vec2, 4>;

struct Subpath {
    std::vector<Knot> knots;
    bool closed = false;

    [[nodiscard]] int segmentCount() const { return knots.empty() ? 0 : int(knots.size()) - (closed ? 0 : 1); }
    [[nodiscard]] Bezier segment(int index) const;
    /// Adds a cubic that starts at the last knot, or starts the subpath.
    void append(const Bezier& curve);
    /// Closes it, and merges the last knot into the first if they coincide.
    void close();

    bool operator==(const Subpath&) const = default;
};

/// A flat shape as curves: the common form of outlines, rectangles, stars and text.
using Figure = std::vector<Subpath>;

[[nodiscard]] Vec2 pointOn(const Bezier& curve, double t);
[[nodiscard]] bool isStraight(const Bezier& curve);
[[nodiscard]] std::size_t knotCount(const Figure& figure);
[[nodiscard]] Figure transformed(Figure figure, const Affine2& map);
/// The box of the curves themselves, and not of their handles.
[[nodiscard]] Box2 boundsOf(const Figure& figure);

/// A straight line through the points.
[[nodiscard]] Subpath polyline(std::span<const Vec2> points, bool closed);
/// Each corner becomes a circular arc, as near to `radius` as its sides have room for.
[[nodiscard]] Subpath roundedPolygon(std::span<const Vec2> corners, double radius);
/// Appends an arc of the unit circle, mapped by `map`. Angles are radians, anticlockwise from +X.
void appendArc(Subpath& subpath, const Affine2& map, double start, double sweep);

/// Points along the subpath, `steps` to a segment. A closed one does not repeat its first. With `sparing`, a straight
/// segment takes one step.
[[nodiscard]] std::vector<Vec2> flattened(const Subpath& subpath, int steps, bool sparing = true);

/// The part between two shares of the whole length, with the subpaths taken one after another. `offset` moves both
/// ends, and what passes the end comes in at the start.
[[nodiscard]] Figure trimmed(const Figure& figure, double start, double end, double offset);

/// Cuts each segment into pieces no longer than `longest`.
[[nodiscard]] Figure divided(const Figure& figure, double longest);
/// Follows a smooth map: each cubic is made to pass through the images of four of its points.
[[nodiscard]] Figure warped(const Figure& figure, const std::function<Vec2(const Vec2&)>& map);

} // namespace keyarc

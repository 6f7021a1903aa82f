#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"
#include "core/eval/routes/PathShape.h"

namespace keyarc {

// Each of these edits also updates the path's point keys and the anchors of the nodes that follow it. Vectors are in
// the path's own space.

/// Adds a point before `index`, which may be the count. Throws Error at the limit.
void insertPoint(Document& document, NodeId path, int index, const Vec3& place);
void appendPoints(Document& document, NodeId path, std::span<const Vec3> places);
/// Adds a point that begins a further contour. The first such makes the fill even-odd, so that one within is a hole.
void startSubpath(Document& document, NodeId outline, const Vec3& place);
/// Closes or opens the contour that has this point.
void closeSubpath(Document& document, const EditContext& context, NodeId path, int point, bool closed);

/// Adds a point on the curve, at a parameter that counts points, and returns its index.
/// Beside free handles the shape is kept exactly.
int splitPath(Document& document, const NodePose& path, double parameter);
void removePoints(Document& document, NodeId path, std::span<const int> indices);

/// Free handles start where the computed ones were.
void setPointKind(Document& document, const NodePose& path, std::span<const int> indices, PointKind kind);
/// Sets one handle, and makes the point's handles free. Unless it is broken, the other handle turns to stay in line.
void setPathHandle(Document& document, const EditContext& context, NodeId path, int index, PathPoint point, Side side,
                   const Vec3& handle);

/// Applies a world-space transform to points and their free handles.
void transformPoints(Document& document, const EditContext& context, const NodePose& path, std::span<const int> indices,
                     const Affine& change);

} // namespace keyarc

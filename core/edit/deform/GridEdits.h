#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/surface/PosedGrid.h"

/// Edits of the control grid, which lattices and patches share. Each starts from `posed`, the node as it was shown.
namespace keyarc {

/// Moves points by these amounts, in the box's space. With smooth joins, a join takes its two neighbours along, and
/// moving one neighbour moves the other the opposite way.
void moveGridPoints(Document& document, const EditContext& context, const NodePose& posed, std::map<int, Vec3> moves);
/// Applies a world-space transform.
void transformGridPoints(Document& document, const EditContext& context, const NodePose& posed,
                         std::span<const int> points, const Affine& change);
/// Resets these points, or all if none is given, to the node's original shape. A smooth join's neighbours go too.
void resetGridPoints(Document& document, const EditContext& context, const NodePose& posed,
                     std::span<const int> points);

/// Sets typed numbers of one property. A control point keeps its joins smooth, a change of grid layout or of pivot
/// keeps the shape, and a planted IK target moves its footprint. Anything else goes to setValue(). Throws Error, naming
/// the limit, for a resolution past it.
void setNumbers(Document& document, const EditContext& context, const Pose& pose, const AddressValues& values);

/// Makes a patch an exact cylinder about Y, in four quadratic arcs.
void makeCylinder(PropertyValues& patch);

} // namespace keyarc

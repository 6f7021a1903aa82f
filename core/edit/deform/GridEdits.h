#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/surface/PosedGrid.h"

/// The control points of lattices and patches. Each change starts from `posed`, the node as it was shown.
namespace keyarc {

/// Moves points by these amounts, in the box's space. Under smooth joins, a join takes its two neighbours along, and
/// one neighbour moves the other the opposite way.
void moveGridPoints(Document& document, const EditContext& context, const NodePose& posed, std::map<int, Vec3> moves);
/// Applies a world-space transform.
void transformGridPoints(Document& document, const EditContext& context, const NodePose& posed,
                         std::span<const int> points, const Affine& change);
/// Back to the shape that the node was made with. With none given, all are. A smooth join takes its neighbours along.
void resetGridPoints(Document& document, const EditContext& context, const NodePose& posed,
                     std::span<const int> points);

/// What typing does, to numbers of one property: a point keeps its joins smooth, a net's layout or a pivot keeps
/// the shape, and a planted target moves its footprint. Anything else goes to setValue(). Throws Error, naming the
/// limit, for a resolution past it.
void setNumbers(Document& document, const EditContext& context, const Pose& pose, const AddressValues& values);

/// Makes a patch an exact cylinder about Y, in four quadratic arcs.
void makeCylinder(PropertyValues& patch);

} // namespace keyarc

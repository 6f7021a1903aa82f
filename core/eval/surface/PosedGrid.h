#pragma once

#include "core/deform/Lattice.h"
#include "core/eval/Pose.h"

namespace keyarc {

[[nodiscard]] inline ControlGrid controlGridOf(const Node& node)
{
    return controlGridOf(node.type, node.values);
}

/// To world space from the box space of a lattice or a patch, in which its points fill −0.5..0.5 at rest.
[[nodiscard]] Affine boxToWorld(const NodePose& node);
/// The control points in box space, including the displacement by waves and springs.
[[nodiscard]] GridPoints gridPoints(const NodePose& node);
/// The lattice's offsets are scaled by its Influence.
[[nodiscard]] Cage cageOf(const NodePose& lattice);
/// The points of a lattice, a patch, a path or an outline, in world space.
[[nodiscard]] Eigen::Matrix3Xd controlPoints(const NodePose& node);

} // namespace keyarc

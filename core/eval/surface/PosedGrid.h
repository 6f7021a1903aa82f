#pragma once

#include "core/deform/Lattice.h"
#include "core/eval/Pose.h"

namespace keyarc {

[[nodiscard]] inline ControlGrid controlGridOf(const Node& node)
{
    return controlGridOf(node.type, node.values);
}

/// From where a lattice or a patch rests in −0.5..0.5, to the world.
[[nodiscard]] Affine boxToWorld(const NodePose& node);
/// In the box's space, with what a wave and a spring add.
[[nodiscard]] GridPoints gridPoints(const NodePose& node);
/// With its influence applied.
[[nodiscard]] Cage cageOf(const NodePose& lattice);
/// The points of a lattice, a patch, a path or an outline, in world space.
[[nodiscard]] Eigen::Matrix3Xd controlPoints(const NodePose& node);

} // namespace keyarc

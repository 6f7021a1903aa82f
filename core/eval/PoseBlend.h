#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// The second stage of evaluation: it moves the values of one sampled pose toward those of another of the same
/// document. At a weight of 1 they are the other's. `mask` scales the weight for each node; empty means 1 for all, and
/// then the scene and the materials blend too.
///
/// Rotations take the shorter arc, whatever their mode. Flags and choices switch half-way. Links to other nodes stay,
/// so the constraints and IK chains are those of the first pose's clip.
void blendPose(Pose& pose, const Pose& other, double weight, std::span<const double> mask = {});

} // namespace keyarc

#pragma once

#include "core/edit/rig/Baking.h"
#include "core/eval/Links.h"

namespace keyarc {

/// Bakes to keys, and then removes, the constraints of these nodes and the IK of these limbs and of any that share
/// joints with them. Throws Error if the nodes cannot be changed.
RouteError bakeRig(Document& document, int clip, std::span<const Limb> limbs, std::span<const NodeId> nodes,
                   const BakeSettings& settings, Progress& progress);

} // namespace keyarc

#pragma once

#include "core/humanoid/Humanoid.h"

namespace keyarc {

/// Finds the skeletons that have two arms and two legs and stand on the legs, by their names and their shapes. It
/// passes over those whose hips are among `settled`. A rest pose that is not symmetric says little, so for such a
/// skeleton it also looks at the first clip.
[[nodiscard]] std::vector<Humanoid> recogniseHumanoids(const Document& document, std::span<const NodeId> settled = {});

} // namespace keyarc

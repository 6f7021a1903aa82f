#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// Only these nodes, those that they depend on, and the one clip. It poses them as the whole does, for far less.
[[nodiscard]] Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes);

/// Those of the changes, which may be null, that an excerpt has a place for.
[[nodiscard]] AddressValues changesWithin(const Document& part, const AddressValues* changes);
/// Writes an excerpt's nodes, their channels and their fixed values back into the whole.
void graft(Document& document, int clip, const Document& part);

} // namespace keyarc

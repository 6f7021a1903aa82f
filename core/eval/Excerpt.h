#pragma once

#include "core/eval/secondary/SecondaryMotion.h"

namespace keyarc {

/// A document with only these nodes, the nodes that they depend on, and the one clip. It poses them as the full
/// document does but much faster, so trails and their drags work on one.
///
/// `physics` says whether the flights, or those and the springs on joints, come too. An edit that writes keys wants the
/// motion without them, since they are applied to whatever is keyed.
[[nodiscard]] Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes,
                               Secondary physics = Secondary::Off);

/// The entries of `changes`, which may be null, whose owners exist in the excerpt `part`.
[[nodiscard]] AddressValues changesWithin(const Document& part, const AddressValues* changes);
/// Writes an excerpt's nodes, their channels and their fixed values back into the full document.
void graft(Document& document, int clip, const Document& part);

} // namespace keyarc

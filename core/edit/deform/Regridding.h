#pragma once

#include "core/scene/ControlGrid.h"
#include "core/scene/Document.h"

namespace keyarc {

/// The net with these counts or, along an axis of Bézier regions, the next that they can share. More NURBS points
/// add knots between the old ones, which changes no shape.
[[nodiscard]] ControlGrid withCounts(ControlGrid grid, const Counts& counts);
/// A Bézier net whose regions are at least cubic along each axis that has several.
[[nodiscard]] ControlGrid dividedInto(ControlGrid grid, const Counts& regions);

/// Gives a lattice or a patch another net, and keeps its shape as nearly as that can: at rest, and on every key of
/// every clip and layer. Throws Error if the net cannot be, or the node is locked.
void regrid(Document& document, NodeId node, const ControlGrid& wanted);

} // namespace keyarc

#pragma once

#include "core/scene/ControlGrid.h"
#include "core/scene/Document.h"

namespace keyarc {

/// The control grid with these counts, rounded along an axis of Bézier regions so that the regions divide it evenly.
/// More NURBS points insert knots between the old ones, which changes no shape.
[[nodiscard]] ControlGrid withCounts(ControlGrid grid, const Counts& counts);
/// A Bézier control grid whose regions are at least cubic along each axis that has several.
[[nodiscard]] ControlGrid dividedInto(ControlGrid grid, const Counts& regions);

/// Gives a lattice or a patch another control grid, and keeps its shape as nearly as possible: at rest, and on every
/// key of every clip and layer. Throws Error if the grid is invalid or the node is locked.
void regrid(Document& document, NodeId node, const ControlGrid& wanted);

} // namespace keyarc

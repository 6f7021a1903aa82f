#pragma once

#include "core/deform/Deform.h"
#include "core/scene/ControlGrid.h"

namespace keyarc {

/// A lattice at one time, in the space where its box is −0.5..0.5.
struct Cage {
    ControlGrid grid;
    Eigen::Matrix3Xd offsets; ///< Of each point from its rest.
    /// Outside the box, the distance over which the nearest point's move fades. Negative if it never does.
    double falloff = -1;
};

/// Free-form deformation (Sederberg and Parry 1986). Normals follow its exact derivative. A grid of one layer reaches
/// any distance along its Z. `toBox` takes the vertices to the cage's space, and must be invertible.
[[nodiscard]] Vertices caged(const Points& positions, const Points& normals, const Cage& cage, const Affine& toBox);

} // namespace keyarc

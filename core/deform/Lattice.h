#pragma once

#include "core/deform/Deform.h"
#include "core/scene/ControlGrid.h"

namespace keyarc {

/// A lattice at one time, in the space where its box is −0.5..0.5.
struct Cage {
    ControlGrid grid;
    Eigen::Matrix3Xd offsets; ///< Each control point's displacement from its rest position.
    /// Outside the box, a vertex moves as the nearest point of the box does, fading to zero over this distance.
    /// Negative means no fade.
    double falloff = -1;
};

/// Free-form deformation (Sederberg and Parry 1986). Normals follow its exact derivative. A grid of one layer acts at
/// any distance along its Z. `toBox` takes the vertices to the cage's space, and must be invertible.
[[nodiscard]] Vertices caged(const Points& positions, const Points& normals, const Cage& cage, const Affine& toBox);

} // namespace keyarc

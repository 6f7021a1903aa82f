#pragma once

#include "core/view/ghosts/Ghosts.h"

namespace keyarc {

using ScreenLine = std::array<Vec2, 2>;

/// What stands in the viewport for a node without a surface, in pixels. It is both drawn and picked.
struct Marker {
    const NodePose* node = nullptr;
    Vec2 origin;
    /// From a joint to each joint below it. A bone belongs to the joint that turns it.
    std::vector<ScreenLine> bones;
    /// As `bones`, to the joints that only hang from it: the thighs from the hips, or helpers from a root.
    std::vector<ScreenLine> links;
    std::vector<ScreenLine> lines;
    double room = HUGE_VAL; ///< The distance to the parent joint, which limits the size of its dot or cross.
    /// The chain's IK blend, on an IK target or pole and on the joints that IK rotates. Otherwise it is empty.
    std::optional<double> blend;
};

[[nodiscard]] std::vector<Marker> markersOf(const Pose& pose, const Camera& camera);
/// A ghost's markers, without those of lattices or of joints whose skin has a ghost of its own.
[[nodiscard]] std::vector<Marker> markersOf(const Ghost& ghost);

/// The corners of a camera node's picture at `depth`, in world space.
[[nodiscard]] std::array<Vec3, 4> pictureCorners(const Pose& pose, const NodePose& node, double depth);

} // namespace keyarc

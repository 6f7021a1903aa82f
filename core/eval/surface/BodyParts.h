#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// The part of a body's surface that moves with one node, as it is in the rest pose.
struct SurfacePart {
    std::vector<Vec3> points; ///< Its vertices, in world space.
    double volume = 0;        ///< In cubic units. A surface that encloses nothing counts as a thin sheet.
    Vec3 centre = Vec3::Zero();
    double radius = 0; ///< Of gyration, as a mean over all axes.
};

/// The parts of the branch below `top`, by node. A skinned vertex belongs to the joint that weighs most on it.
[[nodiscard]] std::map<NodeId, SurfacePart> bodyPartsOf(const Pose& rest, NodeId top);

/// The points that reach farthest toward a grid on the faces of a cube, with `steps` from the middle of a face to its
/// edge. They stand for the convex hull. There must be some.
[[nodiscard]] std::vector<Vec3> outermostOf(std::span<const Vec3> points, int steps);

/// The pose that the document's own values give, with no clip, constraints or physics.
[[nodiscard]] Pose storedPose(const Document& document);

} // namespace keyarc

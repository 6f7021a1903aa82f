#pragma once

#include "core/deform/Deform.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// A node's mesh at one time.
struct Surface {
    std::shared_ptr<const Mesh> mesh;         ///< Null if the node has none.
    std::shared_ptr<const Vertices> deformed; ///< Null where the mesh's own vertices serve.
    Affine toWorld = Affine::Identity();

    [[nodiscard]] const Points& positions() const { return deformed ? deformed->positions : mesh->positions; }
    [[nodiscard]] const Points& normals() const { return deformed ? deformed->normals : mesh->normals; }
    [[nodiscard]] Eigen::Matrix3Xd worldPositions() const;
    /// Whether it lies level with its own XY plane.
    [[nodiscard]] bool isPlanar() const;
};

/// The first steps of the stack: the spline's surface, or the mesh with its shape keys.
[[nodiscard]] Surface shapeOf(const NodePose& node);
/// The rest of it: the node's skin, and then each of its lattices in turn.
[[nodiscard]] Surface applyDeformers(const Pose& pose, const NodePose& node, Surface shape);
[[nodiscard]] Surface surfaceOf(const Pose& pose, const NodePose& node);

/// In world space, what draws the node's trail: its traced vertex, or its traced point as its lattices move it.
[[nodiscard]] Vec3 tracedPoint(const Pose& pose, const NodePose& node);

/// The exact world-space box of deformed vertices; empty if there are none.
[[nodiscard]] Box3 vertexBounds(const Pose& pose, const NodePose& node);
/// Without the trees that their file held outside its scene.
[[nodiscard]] Box3 vertexBounds(const Pose& pose);

} // namespace keyarc

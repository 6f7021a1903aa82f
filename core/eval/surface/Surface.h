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
    /// Whether its vertices lie in a plane parallel to its own XY. An undeformed surface always counts as planar.
    [[nodiscard]] bool isPlanar() const;
};

/// The surface before deformers: a patch's or an outline's tessellation, or the mesh with its shape keys applied.
[[nodiscard]] Surface shapeOf(const NodePose& node);
/// Applies the node's skin, each of its lattices in turn, and its smear. A Pose holds only values, so the deformers run
/// when vertices are wanted.
[[nodiscard]] Surface applyDeformers(const Pose& pose, const NodePose& node, Surface shape);
[[nodiscard]] Surface surfaceOf(const Pose& pose, const NodePose& node);

/// The world-space point that the node's trail follows: its traced vertex, or its traced point as its lattices move it.
[[nodiscard]] Vec3 tracedPoint(const Pose& pose, const NodePose& node);

/// The exact world-space box of deformed vertices; empty if there are none.
[[nodiscard]] Box3 vertexBounds(const Pose& pose, const NodePose& node);
/// The bounds of all nodes, except hierarchies that their file did not include in its scene (Property::InScene).
[[nodiscard]] Box3 vertexBounds(const Pose& pose);

} // namespace keyarc

#pragma once

#include "core/eval/Pose.h"
#include "core/geometry/Figure.h"

/// Edits of the mesh that a picture bends by. The picture itself stays as it is, and its weights and shape keys are
/// carried over. Points are in the picture's unit box. They throw Error to refuse.
namespace keyarc {

/// `detail` is how many triangles span the longer side of what is opaque.
void traceMesh(Document& document, NodeId picture, int detail);

void moveMeshVertex(Document& document, NodeId picture, int vertex, const Vec2& point);
/// Outside the mesh or close to its edge, the point joins the edge.
void addMeshVertex(Document& document, NodeId picture, const Vec2& point);
void removeMeshVertex(Document& document, NodeId picture, int vertex);

/// `mesh` with the weights and shape keys that `source` has at the nearest points. `toSource` maps between their
/// spaces.
[[nodiscard]] Mesh withRigOf(Mesh mesh, const std::shared_ptr<const Mesh>& source,
                             const Affine2& toSource = Affine2::Identity());

} // namespace keyarc

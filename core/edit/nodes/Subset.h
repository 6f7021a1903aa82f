#pragma once

#include "core/scene/Document.h"

/// Parts of a scene, for exports. What is kept moves as it does in the whole.
namespace keyarc {

/// These nodes and all below them. What they depend on stays too, such as their parents, joints and targets, but
/// without meshes, cameras or lights.
[[nodiscard]] Document withOnlyBranches(Document document, std::span<const NodeId> roots);

/// References are for the animator alone. One that has children stays, as their parent.
[[nodiscard]] Document withoutReferences(Document document);
/// Nodes with a surface become empties, apart from those that `keeps`. Materials that are left unused go.
[[nodiscard]] Document withoutMeshes(Document document, const std::function<bool(const Node&)>& keeps);

} // namespace keyarc

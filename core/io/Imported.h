#pragma once

#include "core/scene/Document.h"

/// The last steps that the readers of other programs' files share.
namespace keyarc {

/// Makes the nodes' names unique, and uses them as their file ids.
void nameNodes(Document& document);

/// Chooses the Euler order in which each quaternion is shown, avoiding gimbal lock so that its curves are readable.
void chooseAngleOrders(Document& document);

/// How a material takes its opacity from this picture. The base colour's own picture counts only by its alpha.
[[nodiscard]] AlphaMode alphaModeFor(const Image& opacity, const Image* baseColor);
/// Adds the material and gives it an id. Its file id is set later, by nameMaterials().
MaterialId appendMaterial(Document& document, Material material);
/// Gives the materials unique file ids, made from their names.
void nameMaterials(Document& document);

/// The mesh with identical vertices merged, in order of first appearance.
[[nodiscard]] Mesh welded(const Mesh& mesh);

} // namespace keyarc

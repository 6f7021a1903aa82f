#pragma once

#include "core/scene/Document.h"

/// The last steps that the readers of other programs' files share.
namespace keyarc {

/// Makes the nodes' names unique, and uses them as their file ids.
void nameNodes(Document& document);

/// Chooses the Euler order in which each quaternion is shown, avoiding gimbal lock so that its curves are readable.
void chooseAngleOrders(Document& document);

/// A material for formats that give only a diffuse colour. `color` is in linear light; a texture replaces it.
[[nodiscard]] Material diffuseMaterial(const QString& name, const Vec3& color, double opacity,
                                       std::shared_ptr<const Image> texture);
/// Adds the material and gives it an id. Its file id is set later, by nameMaterials().
MaterialId appendMaterial(Document& document, Material material);
/// Gives the materials unique file ids, made from their names.
void nameMaterials(Document& document);

/// The mesh with identical vertices merged, in order of first appearance.
[[nodiscard]] Mesh welded(const Mesh& mesh);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// The last steps that the readers of other programs' files share.
namespace keyarc {

/// Makes the nodes' names unique, and their ids in files the same.
void nameNodes(Document& document);

/// Shows each quaternion in angles that stay clear of gimbal lock, so that its curves can be read.
void chooseAngleOrders(Document& document);

/// The material of a format that gives a diffuse colour, in linear light, which a texture replaces.
[[nodiscard]] Material diffuseMaterial(const QString& name, const Vec3& color, double opacity,
                                       std::shared_ptr<const Image> texture);
/// Gives it an id. Its id in files comes with nameMaterials().
MaterialId appendMaterial(Document& document, Material material);
/// Makes the materials' ids in files from their names.
void nameMaterials(Document& document);

/// With the vertices that are alike in every way made one, in the order in which they first come.
[[nodiscard]] Mesh welded(const Mesh& mesh);

} // namespace keyarc

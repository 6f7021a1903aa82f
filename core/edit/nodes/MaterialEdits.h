#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Gives the material an id and a unique file id.
MaterialId addMaterial(Document& document, Material material);
/// The materials on the node's parts, and those that its glTF variants and other extensions refer to.
[[nodiscard]] QSet<MaterialId> materialsOf(const Node& node);
/// Removes those of the candidates that no node uses, with their keys. Others stay, even if they are unused.
void removeUnusedMaterials(Document& document, QSet<MaterialId> candidates);
/// Removes every material that no node uses. Returns their titles.
QStringList removeAllUnusedMaterials(Document& document);
/// The nodes that have it among their materialsOf(), in ascending ids.
[[nodiscard]] std::vector<NodeId> usersOf(const Document& document, MaterialId material);

/// How many parts of the node take a material. A flat shape has none, unless its file gave it a material.
[[nodiscard]] int materialPartCount(const Node& node);
/// Puts a material, or noMaterial, on that part of each editable node that has such a part. A material that this leaves
/// unused is removed. A node's fixed colour would tint its first material, so it becomes white. Throws Error if no node
/// takes it.
void assignMaterial(Document& document, std::span<const NodeId> nodes, int part, MaterialId material);
/// Assigns a new material. If that turns the last node's colour white, the material takes over the old colour.
MaterialId assignNewMaterial(Document& document, std::span<const NodeId> nodes, int part);
/// Gives the node a copy of one of its materials, with its keys in every clip, wherever it used that one.
MaterialId copyMaterialFor(Document& document, NodeId node, MaterialId material);
/// A blank name changes nothing.
void renameMaterial(Document& document, MaterialId material, const QString& name);

} // namespace keyarc

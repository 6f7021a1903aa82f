#pragma once

#include "core/scene/Document.h"

#include <QSet>

namespace keyarc {

/// Gives it its ids.
MaterialId addMaterial(Document& document, Material material);
/// Those on its parts, and those that its variants and other extensions name.
[[nodiscard]] QSet<MaterialId> materialsOf(const Node& node);
/// Removes those of the candidates that no node uses, with their keys. Others stay, even if they are unused.
void removeUnusedMaterials(Document& document, QSet<MaterialId> candidates);

/// Ends every passthrough reference to these nodes or materials, so that none can come to name a later one.
void forgetReferences(Document& document, const QSet<int>& removed);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// The pictures of materials and of image nodes.
namespace keyarc {

/// Puts a picture in a slot, whose UV set and sampler stay, or empties the slot with null. What a glTF held beside the
/// old texture goes. A new map takes effect: a factor of zero that it would multiply becomes 1, and an opaque material
/// that gains an opacity map blends.
void setMapPicture(Document& document, MaterialId material, MapSlot slot, std::shared_ptr<const Image> picture);
/// The node keeps its height, and takes the width that suits `aspect`, the picture's width over its height.
/// Throws Error if it is locked or hidden.
void setNodePicture(Document& document, NodeId node, std::shared_ptr<const Image> picture, double aspect);

/// Readies the document for `fresh`, a new reading of the file of `old`, and returns the picture to put in the place of
/// `old`. That has its name and its notes. If the file's format has changed, all that told of the old format goes.
[[nodiscard]] std::shared_ptr<const Image> adoptReloaded(Document& document, const Image& old, Image fresh);

} // namespace keyarc

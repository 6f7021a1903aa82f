#pragma once

#include "core/scene/Document.h"

/// The pictures of materials and of image nodes.
namespace keyarc {

/// Puts a picture in a slot, keeping its UV set and sampler, or empties the slot with null. The old texture's glTF
/// passthrough data is dropped. So that a new map shows, a factor of zero that it would multiply becomes 1, and an
/// opaque material that gains an opacity map is set to blend.
void setMapPicture(Document& document, MaterialId material, MapSlot slot, std::shared_ptr<const Image> picture);
/// The node keeps its height, and takes the width that suits `aspect`, the picture's width over its height.
/// Throws Error if it is locked or hidden.
void setNodePicture(Document& document, NodeId node, std::shared_ptr<const Image> picture, double aspect);

/// Prepares the document for `fresh`, which is the file of `old` read again, and returns the picture that should
/// replace `old`. The result keeps the old name and glTF notes. If the file's format has changed, the notes and
/// passthrough data that describe the old format are dropped.
[[nodiscard]] std::shared_ptr<const Image> adoptReloaded(Document& document, const Image& old, Image fresh);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// Finding a scene's linked pictures, and embedding (packing) them.
namespace keyarc {

using SharedImage = std::shared_ptr<const Image>;

/// Every picture, once: those of image nodes, of materials and of kept glTF extensions.
[[nodiscard]] std::vector<SharedImage> picturesOf(const Document& document);
/// Calls `replacement` once for each picture. Shared pictures stay shared.
void replacePictures(Document& document, const std::function<SharedImage(const SharedImage&)>& replacement);

/// The absolute paths of the linked pictures, each once. Some may be missing.
[[nodiscard]] QStringList linkedFiles(const Image& image);
[[nodiscard]] QStringList linkedFiles(const Document& document);
/// The linked files that do not exist.
[[nodiscard]] QStringList missingLinks(const Document& document);

/// The picture with everything that it links to embedded, as it is for drawing. A link whose file is missing stays.
[[nodiscard]] Image packed(const Image& image);
void packPictures(Document& document);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// Pictures that a scene shows but does not hold, and taking them into it.
namespace keyarc {

using SharedImage = std::shared_ptr<const Image>;

/// Each once: those of its image nodes, of its materials, and of the extensions that it keeps.
[[nodiscard]] std::vector<SharedImage> picturesOf(const Document& document);
/// Calls `replacement` once for each. What shared a picture still does.
void replacePictures(Document& document, const std::function<SharedImage(const SharedImage&)>& replacement);

/// The absolute paths of its linked pictures, each once. Some may be missing.
[[nodiscard]] QStringList linkedFiles(const Image& image);
[[nodiscard]] QStringList linkedFiles(const Document& document);
/// Those that are not there.
[[nodiscard]] QStringList missingLinks(const Document& document);

/// With all that it links to embedded, which is how it is drawn. A link whose file is missing stays.
[[nodiscard]] Image packed(const Image& image);
void packPictures(Document& document);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// Pictures that a scene shows but does not hold, and taking them into it.
namespace keyarc {

/// The absolute paths of its linked pictures, each once. Some may be missing.
[[nodiscard]] QStringList linkedFiles(const Image& image);
[[nodiscard]] QStringList linkedFiles(const Document& document);
/// Those that are not there.
[[nodiscard]] QStringList missingLinks(const Document& document);

/// With all that it links to embedded, which is how it is drawn. A link whose file is missing stays.
[[nodiscard]] Image packed(const Image& image);
void packPictures(Document& document);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// The JSON Patch (RFC 6902) that turns the file of one document into that of the other.
[[nodiscard]] QByteArray scenePatch(const Document& from, const Document& to);

/// Throws Error if the patch does not apply, or its result is not a scene that can be read whole.
[[nodiscard]] Document patchedScene(const Document& document, const QByteArray& patch);

} // namespace keyarc

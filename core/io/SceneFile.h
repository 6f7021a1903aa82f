#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// The version that writeScene() gives. docs/file-format.md describes it.
constexpr int sceneVersion = 1;

/// Throws Error, naming the line or the field at fault.
[[nodiscard]] Loaded readScene(const QByteArray& bytes);

/// Every number reads back exactly, and equal documents give equal bytes.
[[nodiscard]] QByteArray writeScene(const Document& document);
/// The same, piece by piece, so that a large scene is never held whole.
void writeScene(const Document& document, const ByteSink& sink);

} // namespace keyarc

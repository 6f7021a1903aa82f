#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// The version that writeScene() gives. docs/file-format.md describes it.
constexpr int sceneVersion = 2;

/// Links to pictures lead from `folder`. Throws Error, naming the line or the field at fault.
[[nodiscard]] Loaded readScene(const QByteArray& bytes, const QString& folder = {});

/// Every number reads back exactly, and equal documents give equal bytes.
[[nodiscard]] QByteArray writeScene(const Document& document);
/// The same, piece by piece, so that a large scene is never held whole. Links lead from `folder`, if there is one.
void writeScene(const Document& document, const ByteSink& sink, const QString& folder = {});

} // namespace keyarc

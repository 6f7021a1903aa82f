#pragma once

#include "core/io/Files.h"

namespace keyarc {

/// The version that writeScene() gives. docs/file-format.md describes it.
constexpr int sceneVersion = 2;

/// Links to pictures are relative to `folder`. Throws Error, naming the line or the field at fault.
[[nodiscard]] Loaded readScene(const QByteArray& bytes, const QString& folder = {});

/// Every number reads back exactly, and equal documents give equal bytes.
[[nodiscard]] QByteArray writeScene(const Document& document);
/// Prints the scene to `sink` as it is walked, so that a large file is never held whole. Links are made relative to
/// `folder`, if one is given.
void writeScene(const Document& document, const ByteSink& sink, const QString& folder = {});

} // namespace keyarc

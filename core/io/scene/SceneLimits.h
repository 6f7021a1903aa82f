#pragma once

#include "core/base/Limits.h"
#include "core/scene/Document.h"

/// Keeps a document one that can be saved and opened again.
namespace keyarc {

/// Throws Error, naming the part, if there are too many nodes or keys, or a number or a frame is out of range. What the
/// document shares with `before` is not looked at again.
void requireWithinLimits(const Document& document, const Document& before = {});

/// Throws Error if the document has grown since `before`, and its file would be larger than `mostBytes`.
void requireSavableSize(const Document& document, const Document& before = {},
                        std::int64_t mostBytes = limits::fileBytes);

/// Both of those. It follows every edit, so no edit needs to know the limits.
void requireSavable(const Document& document, const Document& before);

} // namespace keyarc

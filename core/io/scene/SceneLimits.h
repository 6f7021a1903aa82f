#pragma once

#include "core/base/Limits.h"
#include "core/scene/Document.h"

/// Checks that a document can be saved and opened again.
namespace keyarc {

/// Throws Error, naming the part, if there are too many nodes or keys, or a number or a frame is out of range. Parts
/// shared with `before` are not checked again. loadFile() ends an import with this, so no reader needs to.
void requireWithinLimits(const Document& document, const Document& before = {});

/// Throws Error if the document has grown since `before`, and its file would be larger than `mostBytes`.
void requireSavableSize(const Document& document, const Document& before = {},
                        std::int64_t mostBytes = limits::fileBytes);

/// Makes both checks. It runs at the end of every edit, on the parts that changed, so no edit needs to know the limits.
void requireSavable(const Document& document, const Document& before);

/// Throws Error if there are too many to decode at once.
void requireFewReferences(const Document& document);

} // namespace keyarc

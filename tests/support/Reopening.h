#pragma once

#include "core/scene/Document.h"

namespace keyarc::test {

/// Names the first part in which `reopened` differs from `original`; empty if there is none. Ids are compared by their
/// order, and meshes, skins, pictures and sounds by their contents. It does not use the file writer, so it catches
/// anything that the writer omits.
[[nodiscard]] QString differenceBetween(const Document& original, const Document& reopened);

/// Saves the document and reads it back. Gives any error, warning or difference.
[[nodiscard]] QString lostOnReopening(const Document& document);

} // namespace keyarc::test

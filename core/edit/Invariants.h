#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Follows every edit: keeps pins on their places and IK targets up with a cycle's stride, and works out where retimed
/// position keys play. Throws Error if the edit has made nodes depend on each other in a loop.
void restoreInvariants(Document& document, const Document& before);

} // namespace keyarc

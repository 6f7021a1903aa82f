#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Gives some lists of a node `count` elements. `newIndex` says where each old element goes, or -1, and its keys and
/// values in every clip go with it. The other elements take the default.
void renumberLists(Document& document, NodeId node, std::span<const Property> lists, std::span<const int> newIndex,
                   int count);

} // namespace keyarc

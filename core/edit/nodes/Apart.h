#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Calls `edit` for each of the nodes, with a document that holds only that node's hierarchy and what bears on it.
/// An edit may then search or pose all of its document, and still cost nothing for the rest of a crowd.
///
/// It may change the nodes and their animation in any clip, add nodes and remove them. Changes to anything else are
/// lost. The nodes of one hierarchy are edited in their order. `also` are in every document that `edit` is given.
void editApart(Document& document, std::span<const NodeId> nodes,
               const std::function<void(Document& part, NodeId node)>& edit, std::span<const NodeId> also = {});

} // namespace keyarc

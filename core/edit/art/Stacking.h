#pragma once

#include "core/scene/Document.h"

#include <QHash>

/// Which flat shapes are drawn over which. Here a shape stands for itself, and any other node for all the shapes below
/// it.
namespace keyarc {

/// The flat shapes, from the bottom to the top.
[[nodiscard]] std::vector<NodeId> stackOf(const Document& document);

/// The order that puts a new shape on top of all.
[[nodiscard]] double orderOnTop(const Document& document);

/// Each node's place in the stack, counted from 1: its own, or that of the highest shape below it. Others have none.
[[nodiscard]] QHash<NodeId, int> stackPlaces(const Document& document);

/// Moves shapes up the stack by `places`, or down if it is negative.
void restack(Document& document, std::span<const NodeId> nodes, int places);

/// Puts shapes directly above or below the target's, in the order that they have. Does nothing if it has none.
void stackBeside(Document& document, std::span<const NodeId> nodes, NodeId target, bool above);

} // namespace keyarc

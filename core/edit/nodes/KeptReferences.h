#pragma once

#include "core/scene/Document.h"

#include <QSet>

/// Updates the references in imported fields (see Passthrough) when what they refer to is deleted.
namespace keyarc {

/// Clears every reference to these nodes or materials, so that none can point to a later one with the same id.
void forgetReferences(Document& document, const QSet<int>& removed);
/// Clears every reference to this shape key, and renumbers those to the node's later shape keys.
void forgetShapeKey(Document& document, NodeId node, int shape);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

#include <QSet>

/// Keeps the references in imported fields (see Passthrough) true when what they name is deleted.
namespace keyarc {

/// Ends every reference to these nodes or materials, so that none can come to name a later one.
void forgetReferences(Document& document, const QSet<int>& removed);
/// Ends every reference to this shape key, and renumbers those to the node's later ones.
void forgetShapeKey(Document& document, NodeId node, int shape);

} // namespace keyarc

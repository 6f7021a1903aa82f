#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Adds the property, or changes the node's one of that name. It keeps its keys unless it takes another count of
/// numbers. Returns the index of its first number in Property::Custom. Throws Error.
int setCustomProperty(Document& document, NodeId node, const CustomProperty& property);

/// Removes it with its keys. Throws Error if the node has none of that name.
void removeCustomProperty(Document& document, NodeId node, const QString& name);

} // namespace keyarc

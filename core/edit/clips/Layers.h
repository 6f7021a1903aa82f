#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Adds a layer on top of the others, and returns its id.
int addLayer(Document& document, int clip);
void renameLayer(Document& document, int clip, int layer, const QString& name);
void setLayerMuted(Document& document, int clip, int layer, bool muted);
/// Also removes its channels and its weight.
void removeLayer(Document& document, int clip, int layer);

/// Keys the context's layer to add nothing to these nodes at its frame, so that a correction fades in from there.
void setZeroKeys(Document& document, const EditContext& context, std::span<const NodeId> nodes);

/// Merges the layers that are not muted into the base layer's keys, over the clip's range and its keys, and removes
/// those layers. Throws Error if a channel that it would change is locked.
void mergeLayers(Document& document, int clip, Progress& progress);

} // namespace keyarc

#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"

namespace keyarc {

/// Adds a layer on top of the others, and returns its id.
int addLayer(Document& document, int clip);
void renameLayer(Document& document, int clip, int layer, const QString& name);
/// For its switches and its mask. The reference is valid until the document is next copied.
[[nodiscard]] Layer& editLayer(Document& document, int clip, int layer);
/// Moves the layer to this place, counted from 0 above the base. Ids ascend, so it returns its new one.
int moveLayer(Document& document, int clip, int layer, int place);
/// Makes the layer override or add, with keys that give the same motion at full weight.
void setLayerOverrides(Document& document, int clip, int layer, bool overrides, Progress& progress);
/// Also removes its channels and its weight.
void removeLayer(Document& document, int clip, int layer);

/// Keys the context's layer to change nothing on these nodes at its frame, so that a correction fades in from there.
void setZeroKeys(Document& document, const EditContext& context, std::span<const NodeId> nodes);

/// Merges the layer into the one below it, which may be the base, and returns that one. A layer that takes another in
/// has full weight and no mask afterwards. Throws Error if either does not play, or a channel that it would change is
/// locked.
int mergeLayerDown(Document& document, int clip, int layer, Progress& progress);

/// Merges the layers that play into the base layer's keys, over the clip's range and its keys, and removes
/// those layers. Throws Error if a channel that it would change is locked.
void mergeLayers(Document& document, int clip, Progress& progress);

} // namespace keyarc

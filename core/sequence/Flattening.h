#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Whether strips or a time warp stand between the clip's keys and its motion.
[[nodiscard]] bool needsFlattening(const Clip& clip);

/// Writes what the clip's strips and its time warp play, over its range, as dense cubic keys on the base layer, and
/// removes both. The keys take in the layers of the addresses that they replace. Plants and rigs stay as they are,
/// and so do flights and the springs on joints, unless there is a time warp.
/// Returns the channels that it wrote. Throws Error if the range is too long to export.
std::vector<ChannelId> flattenClip(Document& document, int clip);

/// The document with each of these clips flattened, for an export.
[[nodiscard]] Document withFlatClips(const Document& document, std::span<const int> clips);

} // namespace keyarc

#pragma once

namespace keyarc {

/// Lends the core its decoders, so that operations can read pictures and video. Call it once, at start-up.
void lendPictureCodec();

} // namespace keyarc

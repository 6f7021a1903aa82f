#pragma once

#include <QImage>

namespace keyarc {

/// The picture with straight alpha, as Format_RGBA8888, in which transparent pixels near an edge take the edge's
/// colour. Filtering and chroma subsampling then mix in no black.
[[nodiscard]] QImage withColorsBled(const QImage& picture);

} // namespace keyarc

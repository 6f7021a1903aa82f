#pragma once

#include "core/io/Export.h"

namespace keyarc {

/// The paths that the delivery writes, apart from side files. Throws Error if its pattern or its clips do not suit.
[[nodiscard]] QStringList filesOf(const Document& document, const Delivery& delivery);

/// Exports as the delivery says. Every file is made and checked before the first is written. Of `options`, only
/// `redraw` and `inputs` are used. The report has the worst figures of all the files. Throws Error.
ExportReport deliver(const Document& document, const Delivery& delivery, ExportOptions options, Progress& progress);

} // namespace keyarc

#pragma once

#include "widgets/viewport/ViewOptions.h"

namespace keyarc {

/// The Record tool's settings, shown above the view while it is in use.
[[nodiscard]] QWidget* makeRecordBar(RecordOptions& options);

} // namespace keyarc

#pragma once

#include "widgets/editor/Commands.h"

namespace keyarc::test {

/// What docs/shortcuts.md must hold.
[[nodiscard]] QString shortcutPage(const Commands& commands);

/// What docs/operations.md must hold.
[[nodiscard]] QString operationPage();

} // namespace keyarc::test

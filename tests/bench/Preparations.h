#pragma once

#include "core/ops/Operation.h"

#include <QDir>

/// What an operation needs before it has anything to act on, such as a strip to trim.
namespace keyarc::bench {

/// Writes the files that operations are given. The capture lasts this many frames.
void writeInputs(const QDir& folder, int frames);

/// Runs what must come before the operation, on the present selection, and returns its arguments. Throws Error if the
/// selection does not suit.
[[nodiscard]] Arguments prepareFor(const Operation& operation, SceneEditor& editor, const QDir& folder);

} // namespace keyarc::bench

#pragma once

#include "core/io/Files.h"

namespace keyarc {

// The rules for reading and writing files where no one can be asked: on the command line and in scripts.

/// What was left out, guessed or not found as the file was read.
[[nodiscard]] QStringList remarksOn(const Loaded& loaded);

/// Embeds the files that the one at `path` names outside its folder, if that was `asked`. Returns a line on each of
/// them. Throws Error if some data cannot stay a link. `option` is how the user asks.
QStringList packIfAsked(const QString& path, Loaded& loaded, bool asked, const QString& option);

/// Throws Error if `output` is one of the files that were read, the first of which was opened. Only a scene that was
/// read whole is sure to hold as much when it is written again.
void requireNoLoss(const QStringList& inputs, const QString& output, const Loaded& loaded);

} // namespace keyarc

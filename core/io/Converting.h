#pragma once

#include "core/io/Files.h"

namespace keyarc {

// The rules for reading and writing files where no one can be asked: on the command line and in scripts.

/// What was left out, guessed or not found as the file was read.
[[nodiscard]] QStringList remarksOn(const Loaded& loaded);

/// If `asked`, embeds the files outside its folder that the model at `path` refers to. Returns a line about each such
/// file. Throws Error if not `asked` and some data cannot stay a link. `option` names the option that asks for it.
QStringList packIfAsked(const QString& path, Loaded& loaded, bool asked, const QString& option);

/// Throws Error if `output` would overwrite one of `inputs`: the opened file, followed by its side files. The exception
/// is saving a Keyarc scene that was read without warnings, since only that is sure to lose nothing.
void requireNoLoss(const QStringList& inputs, const QString& output, const Loaded& loaded);

} // namespace keyarc

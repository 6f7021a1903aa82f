#pragma once

#include "core/base/Progress.h"

#include <QStringList>

namespace keyarc {

/// The file that a scene was last opened from or saved to.
struct Source {
    QString path;       ///< Empty for a new scene.
    QStringList unread; ///< Content of the file that could not be loaded into the scene.
    QString digest;     ///< Of the file when last opened or saved. Empty for an import, which is never saved over.
};

/// A hash of the file's bytes, to detect changes. Dates are unreliable, since copying and syncing may keep or change
/// them. Empty if the file cannot be read.
[[nodiscard]] QString digestOfFile(const QString& path, Progress& progress);

/// The first of "shot 2.keyarc", "shot 3.keyarc" and so on that does not exist beside "shot.keyarc".
[[nodiscard]] QString freePathBeside(const QString& path);

} // namespace keyarc

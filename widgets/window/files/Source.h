#pragma once

#include "core/base/Progress.h"

#include <QStringList>

namespace keyarc {

/// The file that a scene was last opened from or saved to.
struct Source {
    QString path;       ///< Empty for a new scene.
    QStringList unread; ///< What the file holds and the scene does not.
    QString digest;     ///< Of the file as it was then. Empty for an import, which is never saved over.
};

/// Tells one version of a file from another by its bytes, since copying and syncing keep or change dates at will.
/// Empty if the file cannot be read.
[[nodiscard]] QString digestOfFile(const QString& path, Progress& progress);

/// The first of "shot 2.keyarc", "shot 3.keyarc" and so on that does not exist beside "shot.keyarc".
[[nodiscard]] QString freePathBeside(const QString& path);

} // namespace keyarc

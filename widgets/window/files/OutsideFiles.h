#pragma once

#include "core/io/Files.h"
#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

/// Asking before files from outside a model's folder go into a scene.
namespace keyarc {

/// Lists those that the file at `path` has named, and packs them or leaves them as links. False if the user would
/// rather not open it. A scene's links were chosen before, so only those that are missing are shown.
bool settleOutsideFiles(QWidget& window, const QString& path, Loaded& loaded);
/// Likewise, for a picture that links to others.
[[nodiscard]] std::shared_ptr<const Image> withOutsideFilesSettled(QWidget& window, std::shared_ptr<const Image> image);
/// Lists the files outside the scene's folder that reloading would embed. False if the user would rather not.
[[nodiscard]] bool mayReloadFromOutside(QWidget& window, const QStringList& paths);

/// Has the command that packs linked pictures list them first.
void askBeforePacking(Commands& commands, SceneEditor& editor);

} // namespace keyarc

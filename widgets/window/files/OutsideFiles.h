#pragma once

#include "core/io/Files.h"
#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"

/// Asking before files from outside a model's folder go into a scene.
namespace keyarc {

/// Lists the outside files that the model at `path` refers to, and asks whether to embed them or keep them as links.
/// False if the user cancels opening it. A Keyarc scene's links were chosen earlier, so only missing ones are reported.
bool settleOutsideFiles(QWidget& window, const QString& path, Loaded& loaded);
/// Asks whether to embed the outside files that a picture links to, and returns the picture with or without them.
[[nodiscard]] std::shared_ptr<const Image> withOutsideFilesSettled(QWidget& window, std::shared_ptr<const Image> image);
/// Lists the files outside the scene's folder that reloading would embed. False if the user declines.
[[nodiscard]] bool mayReloadFromOutside(QWidget& window, const QStringList& paths);

/// Makes the command that packs linked pictures list them before it runs.
void askBeforePacking(Commands& commands, SceneEditor& editor);

} // namespace keyarc

#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Commands.h"
#include "widgets/viewport/ViewOptions.h"

#include <QMenu>

namespace keyarc {

/// `changed` is called after any change to the options.
void addGhostCommands(Commands& commands, ViewOptions& options, const std::function<void()>& changed);
/// A menu of the scene's ghost settings and the ghost commands. Opening it turns ghosts on.
[[nodiscard]] QMenu* makeGhostMenu(Commands& commands, SceneEditor& editor, const ViewOptions& options);

} // namespace keyarc

#pragma once

#include "core/ops/Operation.h"
#include "widgets/editor/Commands.h"

namespace keyarc {

// These run an operation as one undo step. They announce a refusal, and return false then or if the user cancels.

/// On another thread, with a progress dialog if it is slow.
bool applyInJob(QWidget& window, SceneEditor& editor, const QString& id, const Arguments& arguments = {});

/// Asks for its values first, in a dialog made from its parameters, and shows the result in the whole window as they
/// change. `previewed` is called once each result shows, and whenever the dialog moves the playhead.
bool applyWithDialog(QWidget& window, SceneEditor& editor, const Operation& operation, const Arguments& arguments = {},
                     const std::function<void()>& previewed = {});

/// Adds a command for each operation that has a menu.
void addOperationCommands(Commands& commands, SceneEditor& editor);

} // namespace keyarc

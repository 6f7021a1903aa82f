#pragma once

#include "core/ops/SceneEditor.h"

namespace keyarc {

// The Python that the editor embeds. It starts when it is first needed, and is never shut down.

struct ScriptResult {
    QString output;                            ///< What it printed.
    QString error;                             ///< Its traceback; empty if it succeeded.
    std::shared_ptr<const SceneEditor> editor; ///< As it left it; null if it failed.
};

/// Call it on the window's thread, before any script runs. Throws Error if Python cannot start.
void startPython();
[[nodiscard]] bool hasPythonStarted();

/// Runs a script on a copy of `start`, which it knows as `scene`. Without a `path` it was typed in the console: it
/// shares the console's variables, and the value of its last expression is printed. It may be called on any thread.
/// Throws Error while an earlier script still runs.
[[nodiscard]] ScriptResult runScript(const QString& source, const QString& path, const SceneEditor& start,
                                     Progress& progress);

/// Raises KeyboardInterrupt in the script that runs, if any. It does not wait.
void interruptScript();

} // namespace keyarc

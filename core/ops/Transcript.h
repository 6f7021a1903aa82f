#pragma once

#include "core/ops/SceneEditor.h"

namespace keyarc {

/// Turns a run of actions into Python that repeats them on `scene`. Before each, it sets whatever the script would not
/// have right by then: the clip, the frame, the modes and the selection.
class Transcript {
public:
    [[nodiscard]] QStringList linesFor(const Action& action);
    /// For undoing so many steps, if it is negative, or redoing them.
    [[nodiscard]] QStringList linesForUndo(int steps);
    [[nodiscard]] static QString lineForRunning(const QString& path);
    /// Notes a script that the log now has, and that took the editor from `before` to `after` as one undo step.
    void noteScript(const SceneEditor& before, const SceneEditor& after);

private:
    /// Makes the next action set its clip, its frame and its selection.
    void forget();
    void noteUndoStep(int scriptSteps);
    [[nodiscard]] QStringList modeLines(const Action& action);
    [[nodiscard]] QStringList selectionLines(const EditorState& state, bool withKeys);

    // What the script has by now.
    std::optional<EditContext> m_context;
    std::optional<bool> m_autoKey;
    std::optional<bool> m_stepped;
    bool m_resting = false;
    std::optional<Selection> m_selection;
    /// For each of the window's undo steps, how many steps its lines make. The nearest is last in both.
    std::vector<int> m_done;
    std::vector<int> m_undone;
};

} // namespace keyarc

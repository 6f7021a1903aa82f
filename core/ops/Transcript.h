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
    /// Something else has changed the editor, so the next action sets it up in full.
    void forget()
    {
        m_selection.reset();
        m_context.reset();
    }

private:
    [[nodiscard]] QStringList modeLines(const Action& action);
    [[nodiscard]] QStringList selectionLines(const EditorState& state, bool withKeys);

    // What the script has by now.
    std::optional<EditContext> m_context;
    bool m_autoKey = false;
    bool m_stepped = false;
    bool m_resting = false;
    std::optional<Selection> m_selection;
};

} // namespace keyarc

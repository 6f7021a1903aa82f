#pragma once

#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/ops/SceneEditor.h"
#include "library/python/Casts.h"

#include <QScopedValueRollback>

namespace keyarc {

/// A clip's index or its name.
using ClipChoice = std::variant<int, QString>;

/// What Python calls a Scene: an editor with no window, and the file that it came from.
class ScriptScene {
public:
    /// Throws Error while another of Python's threads is in a long call on it.
    [[nodiscard]] SceneEditor& editor();

    /// Runs `work` without Python's lock, so that other threads go on and the window can interrupt the script.
    template <class Work>
    auto unlocked(const Work& work)
    {
        SceneEditor& own = editor();
        const QScopedValueRollback busy(m_busy, true);
        const py::gil_scoped_release released;
        Progress unwatched;
        return work(own, progress ? *progress : unwatched);
    }

    QString apply(const QString& id, const Arguments& arguments);
    /// The active clip if there is no `choice`. Throws Error if there is no such clip.
    [[nodiscard]] int clipAt(const std::optional<ClipChoice>& choice);
    /// It lasts until the next call.
    [[nodiscard]] const Evaluator& evaluatorOf(int clip);

    QString path;  ///< Empty for a scene that was not read from a file.
    Loaded source; ///< What reading it found. Its document is left empty.
    QStringList remarks;
    Progress* progress = nullptr; ///< The window's, while it runs a script.

private:
    SceneEditor m_editor;
    std::shared_ptr<const Evaluator> m_evaluator;
    int m_evaluated = -1; ///< Its clip.
    bool m_busy = false;
};

using SceneClass = py::class_<ScriptScene, std::shared_ptr<ScriptScene>>;

// Each adds one subject's methods. A docstring starts with its signature, from which the type stubs are made.
void bindEditing(SceneClass& scene);
void bindValues(SceneClass& scene);
void bindOutput(SceneClass& scene);

/// Throws BadArguments unless it is a frame within the limit.
double checkedFrame(double frame);

/// Fills the module `keyarc`, whether Python imports it or the editor embeds it.
void bindModule(py::module_& module);

} // namespace keyarc

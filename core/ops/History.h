#pragma once

#include "core/ops/EditorState.h"

#include <QObject>

namespace keyarc {

/// The undo steps. Each holds the states before and after an edit, which share all that it did not touch, so no inverse
/// edit is ever written.
class History : public QObject {
    Q_OBJECT

public:
    /// `restore` is given the state that an undo or a redo leads to.
    explicit History(std::function<void(const EditorState&)> restore)
        : m_restore(std::move(restore))
    {
    }

    /// Drops any steps that were undone, and restores `after`.
    void push(const QString& label, EditorState before, EditorState after);
    void clear();
    /// Takes the other's steps and its place in them, without restoring anything.
    void copyFrom(const History& other);
    [[nodiscard]] bool hasStepsOf(const History& other) const { return m_steps == other.m_steps; }

    /// How many of the steps that are done the other does not have.
    [[nodiscard]] int stepsBeyond(const History& other) const;

    [[nodiscard]] int count() const { return static_cast<int>(m_steps.size()); }
    /// How many steps are done.
    [[nodiscard]] int index() const { return m_index; }
    void setIndex(int index);
    void undo() { setIndex(m_index - 1); }
    void redo() { setIndex(m_index + 1); }
    [[nodiscard]] bool canUndo() const { return m_index > 0; }
    [[nodiscard]] bool canRedo() const { return m_index < count(); }
    [[nodiscard]] QString undoText() const { return canUndo() ? m_steps[m_index - 1]->label : QString(); }
    [[nodiscard]] QString redoText() const { return canRedo() ? m_steps[m_index]->label : QString(); }

    /// Clean means that the document is as it was last saved.
    [[nodiscard]] bool isClean() const { return m_clean == m_index; }
    void setClean() { moveTo(m_index, m_index); }
    void resetClean() { moveTo(m_index, -1); }

signals:
    void indexChanged();
    void cleanChanged(bool clean);
    /// By an undo, which is negative, or a redo.
    void stepped(int steps);

private:
    struct Step {
        QString label;
        EditorState before;
        EditorState after;
    };

    void moveTo(int index, int clean);

    std::function<void(const EditorState&)> m_restore;
    std::vector<std::shared_ptr<const Step>> m_steps;
    int m_index = 0;
    int m_clean = 0; ///< -1 if no step leads to the saved document.
};

} // namespace keyarc

#pragma once

#include "core/ops/Operation.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// A drag that previews an operation with new arguments at each move, and ends by committing the last that was not
/// refused. The console then shows it as that operation.
class OperationDrag : public Drag {
public:
    explicit OperationDrag(SceneEditor& editor)
        : m_editor(editor)
    {
    }

    void start() override;
    void finish() override;
    void cancel() override { m_editor.cancelGesture(); }

protected:
    [[nodiscard]] SceneEditor& editor() const { return m_editor; }
    void show(const QString& id, const Arguments& arguments);
    /// Why the last arguments were refused; empty if they were not.
    [[nodiscard]] const QString& refusal() const { return m_refusal; }

private:
    SceneEditor& m_editor;
    std::shared_ptr<const SceneEditor> m_start;
    std::pair<QString, Arguments> m_asked;
    std::optional<Outcome> m_outcome;
    QString m_refusal;
};

} // namespace keyarc

#pragma once

#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// Dragged from left to right, it applies more and more of a library's entry, as one undo step.
class PoseSlider : public DragSurface {
    Q_OBJECT

public:
    /// `arguments` gives those of library.apply but for the amount, or none if there is nothing to apply.
    PoseSlider(SceneEditor& editor, std::function<Arguments()> arguments);

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void paintEvent(QPaintEvent* event) override;

private:
    class AmountDrag;

    SceneEditor& m_editor;
    std::function<Arguments()> m_arguments;
    double m_percent = 0; ///< During a drag.
};

} // namespace keyarc

#pragma once

#include "widgets/controls/DragSurface.h"

#include <QPaintEvent>

namespace keyarc {

/// Runs one of the operations of Key ▸ Sliders as it is dragged from its middle. The arrow at its right end chooses
/// which.
class ValueSlider : public DragSurface {
    Q_OBJECT

public:
    explicit ValueSlider(SceneEditor& editor);

    /// −1 is its left end, and 1 its right.
    [[nodiscard]] double pixelOf(double share) const;

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void paintEvent(QPaintEvent* event) override;

private:
    class SlideDrag;

    void choose(int kind);
    void showChoices();

    SceneEditor& m_editor;
    int m_kind = 0;
    double m_amount = 0; ///< During a drag, in the operation's unit.
};

} // namespace keyarc

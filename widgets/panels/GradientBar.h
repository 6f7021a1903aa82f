#pragma once

#include "core/eval/art/Figures.h"
#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// The active shape's gradient, with a marker for each stop. A click adds a stop or chooses one, and a drag moves it.
class GradientBar : public DragSurface {
    Q_OBJECT

public:
    /// `which` is an index into shapeBrushes. The bar keeps `chosen` up to date.
    GradientBar(SceneEditor& editor, int which, int& chosen);

    void removeChosen();

signals:
    void stopChosen();

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] const PropertyValues* values() const;
    [[nodiscard]] QRectF ramp() const { return QRectF(rect()).adjusted(6, 1, -6, -9); }
    [[nodiscard]] QString paintName() const { return m_which == 0 ? "fill" : "stroke"; }

    SceneEditor& m_editor;
    int m_which;
    int& m_chosen;
};

} // namespace keyarc

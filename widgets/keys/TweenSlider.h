#pragma once

#include "widgets/controls/DragSurface.h"

#include <QPaintEvent>

namespace keyarc {

/// Keys a breakdown of the selection between its previous pose, at the left mark, and its next pose, at the right mark.
/// Beyond the marks it overshoots.
class TweenSlider : public DragSurface {
    Q_OBJECT

public:
    explicit TweenSlider(SceneEditor& editor);

    /// 0 is the previous pose and 1 the next.
    [[nodiscard]] double pixelOf(double amount) const;

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void paintEvent(QPaintEvent* event) override;
    void enterEvent(QEnterEvent*) override { showHint(); }

private:
    class TweenDrag;

    SceneEditor& m_editor;
    std::optional<double> m_amount; ///< Of the breakdown just made.
};

} // namespace keyarc

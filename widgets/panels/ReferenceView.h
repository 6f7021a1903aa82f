#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/editor/Commands.h"
#include "widgets/viewport/review/ReferenceStore.h"

class QPushButton;

namespace keyarc {

/// The picture in the Reference panel. Dragging scrubs, and the wheel zooms.
class ReferenceView : public DragSurface {
    Q_OBJECT

public:
    ReferenceView(SceneEditor& editor, Commands& commands, ReferenceStore& store);

    /// noNode for none.
    void showReference(NodeId id);
    [[nodiscard]] QSize sizeHint() const override { return {400, 260}; }

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    SceneEditor& m_editor;
    ReferenceStore& m_store;
    NodeId m_id = noNode;
    QPushButton* m_button;
    double m_zoom = 1;
    Vec2 m_shift = Vec2::Zero(); ///< Pixels.
};

} // namespace keyarc

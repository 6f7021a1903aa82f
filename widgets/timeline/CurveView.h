#pragma once

#include "widgets/timeline/Plot.h"

namespace keyarc {

/// Graphs the shown channels, and edits their keys and handles with the mouse.
class CurveView : public TimeView {
    Q_OBJECT

public:
    CurveView(Editor& editor, Channels& channels);

    [[nodiscard]] std::vector<Plot> plots() const;
    /// Which of a quaternion's angles was last clicked, and so takes a typed value.
    [[nodiscard]] int activeLine() const;

    /// Fits the selected keys and their neighbours or, if there are none or `all` is set, the whole curves.
    void frameCurves(bool all);
    void pan(const Vec2& offset) override;
    void zoom(const Vec2& factors, const Vec2& pixel) override;

    [[nodiscard]] QSize sizeHint() const override { return {700, 230}; }

signals:
    void activeLineChanged();

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override;
    void prepare() override;
    void paintContent(QPainter& painter) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paintValueGrid(QPainter& painter, bool labels) const;

    Channels& m_channels;
    Axis m_value{1, -100};
    bool m_unframed = true;
    int m_activeLine = 0;
};

} // namespace keyarc

#pragma once

#include "widgets/controls/DragSurface.h"

namespace keyarc {

/// Maps numbers to pixels along one direction.
struct Axis {
    double origin = 0; ///< The number at pixel 0.
    double scale = 10; ///< Pixels for each unit; negative where numbers rise up the screen.

    [[nodiscard]] double pixelOf(double number) const { return (number - origin) * scale; }
    [[nodiscard]] double numberAt(double pixel) const { return origin + pixel / scale; }
    void pan(double pixels) { origin -= pixels / scale; }
    /// What is at `pixel` stays there.
    void zoom(double factor, double pixel);
    /// Puts `first` and `last` on these pixels, widened if need be to span `least`.
    void fit(double first, double last, double fromPixel, double toPixel, double least);
};

/// Anything with frames from left to right: it has a ruler that scrubs, a playhead, and pans and zooms in time.
/// Its content is cached, so that moving the playhead costs only a copy.
class TimeView : public DragSurface {
    Q_OBJECT

public:
    static constexpr int rulerHeight = 22;

    explicit TimeView(Editor& editor);

    [[nodiscard]] const Axis& timeAxis() const { return m_time; }
    void frameTime(double first, double last);
    /// Both are pixels: an offset, and the point that stays still. Each factor over 1 zooms in.
    virtual void pan(const Vec2& offset);
    virtual void zoom(const Vec2& factors, const Vec2& pixel);

protected:
    [[nodiscard]] Editor& editor() const { return m_editor; }
    /// The content must be painted again.
    void invalidate();
    [[nodiscard]] std::unique_ptr<Drag> scrubDrag() const;

    /// A left press below the ruler.
    virtual std::unique_ptr<Drag> contentDragAt(const Pointer& press) = 0;
    /// Called before the content is painted, while the axes may still change.
    virtual void prepare() {}
    virtual void paintContent(QPainter& painter) = 0;
    /// Over the cached content, on every repaint.
    virtual void paintLive(QPainter&) {}

    std::unique_ptr<Drag> dragAt(const Pointer& press) final;
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paintBackground(QPainter& painter) const;
    void paintRuler(QPainter& painter) const;
    void paintPlayhead(QPainter& painter) const;
    [[nodiscard]] QRect playheadStrip() const;
    [[nodiscard]] double tickStep() const;

    Editor& m_editor;
    Axis m_time;
    QImage m_content;
    bool m_stale = true;
    QRect m_playhead;
};

/// A key's diamond.
void paintDiamond(QPainter& painter, const QPointF& centre, double radius);

} // namespace keyarc

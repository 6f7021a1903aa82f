#pragma once

#include "widgets/timeline/Guides.h"

#include <QPaintEvent>
#include <QResizeEvent>
#include <QWheelEvent>

namespace keyarc {

/// Anything with frames from left to right: it has a ruler that scrubs, a playhead, and pans and zooms in time.
/// Its content is cached, so that moving the playhead costs only a copy.
class TimeView : public DragSurface {
    Q_OBJECT

public:
    static constexpr int rulerHeight = 22;

    TimeView(SceneEditor& editor, const SoundTrack& sound);

    [[nodiscard]] const Axis& timeAxis() const { return m_time; }
    void frameTime(double first, double last);
    /// Both are pixels: an offset, and the point that stays still. Each factor over 1 zooms in.
    virtual void pan(const Vec2& offset);
    virtual void zoom(const Vec2& factors, const Vec2& pixel);

    [[nodiscard]] SceneEditor& editor() const { return m_editor; }
    /// The content must be painted again.
    void invalidate();

protected:
    [[nodiscard]] const Guides& guides() const { return m_guides; }
    [[nodiscard]] const SoundTrack& sound() const { return m_sound; }
    /// With Shift, it carries the pose along.
    [[nodiscard]] std::unique_ptr<Drag> scrubDrag(const Pointer& press) const;

    /// A left press below the ruler.
    virtual std::unique_ptr<Drag> contentDragAt(const Pointer& press) = 0;
    /// Called before the content is painted, while the axes may still change.
    virtual void prepare() {}
    virtual void paintContent(QPainter& painter) = 0;

    std::unique_ptr<Drag> dragAt(const Pointer& press) final;
    bool event(QEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paintBackground(QPainter& painter) const;
    void paintRuler(QPainter& painter) const;
    void paintNumbers(QPainter& painter, const QRectF& flag) const;
    void paintPlayhead(QPainter& painter) const;
    [[nodiscard]] QRect playheadStrip() const;
    [[nodiscard]] double tickStep() const;

    SceneEditor& m_editor;
    const SoundTrack& m_sound;
    Axis m_time;
    Guides m_guides{m_editor, m_time, *this};
    QImage m_content;
    bool m_stale = true;
    QRect m_playhead;
};

/// A key's diamond.
void paintDiamond(QPainter& painter, const QPointF& centre, double radius);

} // namespace keyarc

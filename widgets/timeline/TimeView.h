#pragma once

#include "widgets/timeline/Guides.h"

#include <QPaintEvent>
#include <QResizeEvent>
#include <QWheelEvent>

namespace keyarc {

/// The base of views with frames from left to right. It has a ruler that scrubs and a playhead, and pans and zooms in
/// time. Its content is cached as an image under the playhead, so moving the playhead costs only a copy.
class TimeView : public DragSurface {
    Q_OBJECT

public:
    static constexpr int rulerHeight = 22;

    TimeView(SceneEditor& editor, const SoundTrack& sound);

    [[nodiscard]] const Axis& timeAxis() const { return m_time; }
    void frameTime(double first, double last);
    /// `offset` and the zoom's fixed point, `pixel`, are in pixels. A factor over 1 zooms in.
    virtual void pan(const Vec2& offset);
    virtual void zoom(const Vec2& factors, const Vec2& pixel);

    /// Whether it shows keys before any time warp. A dashed line then marks the frame that plays.
    [[nodiscard]] virtual bool showsOwnFrames() const { return false; }

    [[nodiscard]] SceneEditor& editor() const { return m_editor; }
    /// The content must be painted again.
    void invalidate();

protected:
    [[nodiscard]] const Guides& guides() const { return m_guides; }
    [[nodiscard]] const SoundTrack& sound() const { return m_sound; }
    /// Scrubs the playhead. With Shift, it is Guides::carryDrag().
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

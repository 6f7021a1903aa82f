#pragma once

#include "widgets/timeline/TimeView.h"

#include <QTreeWidget>

namespace keyarc {

/// What a drag from the clip browser carries: clips' names, as a JSON list.
constexpr auto clipsMimeType = "application/x-keyarc-clips";

/// "Walk ×3, 1.5× speed, mirrored".
[[nodiscard]] QString stripLabel(const Strip& strip);

/// The clip's tracks, the highest on top, with their strips as bars. An empty row above them stands for a new track.
class StripView : public TimeView {
    Q_OBJECT

public:
    static constexpr int rowHeight = 34;

    /// Its rows line up with those of `rows`.
    StripView(SceneEditor& editor, const SoundTrack& sound, const QTreeWidget& rows);

    /// The number of tracks for the empty row or above it, and -1 below the lowest.
    [[nodiscard]] int trackAt(double y) const;
    [[nodiscard]] double topOf(int track) const;
    [[nodiscard]] QRectF barOf(const StripId& id) const;
    /// Fits the range and the strips.
    void frameStrips();
    void pan(const Vec2& offset) override;
    void zoom(const Vec2& factors, const Vec2& pixel) override;

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer& press) override;
    [[nodiscard]] bool showsOwnFrames() const override { return true; }
    void prepare() override;
    void paintContent(QPainter& painter) override;
    void hover(const Pointer& pointer) override;
    [[nodiscard]] QString idleHint() const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void paintStrip(QPainter& painter, const StripId& id) const;
    void paintJoin(QPainter& painter, const StripId& id) const;
    void paintLabel(QPainter& painter, const StripId& id) const;

    const QTreeWidget& m_rows;
    QString m_hovered; ///< The hint for what is under the mouse.
    bool m_framed = false;
    bool m_fitted = true; ///< It has not been panned or zoomed since it was framed.
    FrameRange m_range;   ///< The clip's, as last painted.
};

} // namespace keyarc

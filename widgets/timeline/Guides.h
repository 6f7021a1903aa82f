#pragma once

#include "widgets/controls/DragSurface.h"
#include "widgets/sound/SoundTrack.h"
#include "widgets/timeline/Axis.h"

namespace keyarc {

/// What every TimeView shows besides keys: markers along the bottom, the preview range on the ruler, and waveforms.
struct Guides {
    static constexpr int markerHeight = 16;

    SceneEditor& editor;
    const Axis& time;
    QWidget& view;

    void paintMarkers(QPainter& painter) const;
    void paintPreview(QPainter& painter, int rulerHeight) const;
    void paintWaveform(QPainter& painter, const Voice& voice, const QRect& lane, double opacity) const;

    /// The frame of the marker whose flag is under the pixel.
    [[nodiscard]] std::optional<double> markerAt(const Vec2& pixel) const;
    /// Moves a marker or an end of the preview range; null if the press is on neither.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press, int rulerHeight) const;
    /// Drags a frame number stored in the clip, such as a marker's. `frame` is its starting value.
    [[nodiscard]] std::unique_ptr<Drag>
    frameDrag(const QString& label, const Pointer& press, double frame,
              const std::function<void(Document&, int clip, double frame)>& apply) const;
    /// Runs an operation with the arguments for how far the mouse has gone, in frames and in pixels down. A click goes
    /// to the frame under it.
    using ArgumentsFor = std::function<Arguments(double frames, double down)>;
    [[nodiscard]] std::unique_ptr<Drag> operationDrag(const QString& id, const Pointer& press,
                                                      const ArgumentsFor& arguments) const;
    /// The pixels of these frames in a lane, kept near the view.
    [[nodiscard]] QRectF blockOf(const FrameRange& frames, const QRect& lane) const;
    /// Moves the playhead, and keys the selection's current pose on the frame where the mouse is released.
    [[nodiscard]] std::unique_ptr<Drag> carryDrag() const;
};

/// Asks for the name of the marker on this frame.
void renameMarker(QWidget& parent, SceneEditor& editor, double frame);

} // namespace keyarc

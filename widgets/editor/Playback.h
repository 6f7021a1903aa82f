#pragma once

#include "core/ops/SceneEditor.h"

#include <QElapsedTimer>
#include <QTimer>

namespace keyarc {

/// The frame shown `elapsed` frames after `from` in the range first..last, or empty once a single pass is over.
/// In a cycle the last frame repeats the first, so it is not shown.
[[nodiscard]] std::optional<double> frameAfter(double from, double elapsed, double first, double last, bool loops,
                                               bool cyclic);

/// Moves the playhead with the clock, skipping frames that there is no time to draw.
class Playback : public QObject {
    Q_OBJECT

public:
    explicit Playback(SceneEditor& editor);

    void play();
    void stop();
    [[nodiscard]] bool loops() const { return m_loops; }
    void setLoops(bool loops) { m_loops = loops; }

signals:
    /// Frames really shown per second; 0 once stopped.
    void rateMeasured(double fps);

private:
    void restartClock();
    void advance();

    SceneEditor& m_editor;
    QTimer m_timer;
    QElapsedTimer m_clock;
    QElapsedTimer m_rateClock;
    double m_from = 0;  ///< The frame at which the clock started.
    double m_shown = 0; ///< The frame last set here. If the editor's differs, the user has moved the playhead.
    double m_fps = 0;
    FrameRange m_range;
    int m_framesShown = 0;
    bool m_loops = true;
};

} // namespace keyarc

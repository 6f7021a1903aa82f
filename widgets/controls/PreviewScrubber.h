#pragma once

#include "core/ops/SceneEditor.h"

#include <QElapsedTimer>
#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QToolButton>

namespace keyarc {

/// Scrubs and plays the clip from a dialog. The window takes no clicks meanwhile, and a result must be judged in
/// motion.
class PreviewScrubber : public QWidget {
    Q_OBJECT

public:
    explicit PreviewScrubber(SceneEditor& editor);

    /// Takes the range of the clip that is shown now.
    void fitClip();
    void stop() { m_play->setChecked(false); }

signals:
    void moved();

private:
    SceneEditor& m_editor;
    QToolButton* m_play = new QToolButton;
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    QLabel* m_frame = new QLabel;
    QTimer m_tick;
    QElapsedTimer m_clock;
    int m_playedFrom = 0;
};

} // namespace keyarc

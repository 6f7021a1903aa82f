#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Playback.h"
#include "widgets/sound/SoundTrack.h"
#include "widgets/viewport/review/ReferenceStore.h"

#include <QWidget>

class QToolBar;

namespace keyarc {

/// The timeline panel: transport buttons, the clip chooser, the range fields and a scrubber.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(SceneEditor& editor, Commands& commands, SoundTrack& sound, ReferenceStore& references);

    /// Sets where the ruler starts, so that it lines up with the key editors' ruler. The clip chooser is to its left.
    void setIndent(int pixels);

private:
    void addClipChooser(QToolBar& bar);
    void addCycleLength(QToolBar& bar);
    void addTimeFields(QToolBar& bar);
    void addRateChooser(QToolBar& bar);
    void changeRate(double fps);

    SceneEditor& m_editor;
    Commands& m_commands;
    Playback m_playback;
    QToolBar* m_clipBar;
};

} // namespace keyarc

#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Playback.h"

#include <QWidget>

class QToolBar;

namespace keyarc {

/// The transport, the clip and its range over a scrubber, and the commands for time and clips.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Editor& editor, Commands& commands);

private:
    void addPlaybackCommands();
    void addClipCommands();
    void addClipChooser(QToolBar& bar);
    void addTimeFields(QToolBar& bar);
    void addRateChooser(QToolBar& bar);
    void goToKey(bool next);

    Editor& m_editor;
    Commands& m_commands;
    Playback m_playback;
};

} // namespace keyarc

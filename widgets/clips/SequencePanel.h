#pragma once

#include "widgets/clips/StripView.h"
#include "widgets/editor/Commands.h"

#include <QSplitter>

namespace keyarc {

/// The list of the clip's tracks, beside their strips.
class SequencePanel : public QWidget {
    Q_OBJECT

public:
    SequencePanel(SceneEditor& editor, Commands& commands, const SoundTrack& sound);

private:
    void showTracks();
    [[nodiscard]] QString titleOf(int track) const;

    SceneEditor& m_editor;
    QTreeWidget* m_tracks = new QTreeWidget;
    StripView* m_view;
};

} // namespace keyarc

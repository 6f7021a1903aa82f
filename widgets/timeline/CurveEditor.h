#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/timeline/CurveView.h"

class QToolBar;

namespace keyarc {

/// The channel list beside the graph, under a bar that shapes the selected keys.
class CurveEditor : public QWidget {
    Q_OBJECT

public:
    CurveEditor(Editor& editor, Commands& commands);

private:
    void addPlaceFields(QToolBar& bar);
    void addTcbSliders(QToolBar& bar);
    /// Calls `show` now and whenever the selected keys may have changed.
    void follow(const std::function<void()>& show);

    Editor& m_editor;
    Channels m_channels;
    CurveView* m_view;
};

} // namespace keyarc

#pragma once

#include "widgets/viewport/ViewportPanel.h"

#include <QMainWindow>

namespace keyarc {

/// Temporarily lets the panel under the mouse fill the window. The timeline stays visible, for playback.
class Maximiser : public QObject {
    Q_OBJECT

public:
    Maximiser(QMainWindow& window, ViewportPanel& viewports, Commands& commands);

    /// Restores the other panels, if they are hidden.
    void restore();

private:
    void maximise();

    QMainWindow& m_window;
    ViewportPanel& m_viewports;
    QByteArray m_layout; ///< The layout to restore; empty unless a panel is maximised.
};

} // namespace keyarc

#pragma once

#include "widgets/viewport/ViewportPanel.h"

#include <QMainWindow>

namespace keyarc {

/// Lets the panel under the mouse fill the window for a while. The timeline stays, so that it can still be played.
class Maximiser : public QObject {
    Q_OBJECT

public:
    Maximiser(QMainWindow& window, ViewportPanel& viewports, Commands& commands);

    /// Brings the other panels back, if they are away.
    void restore();

private:
    void maximise();

    QMainWindow& m_window;
    ViewportPanel& m_viewports;
    QByteArray m_layout; ///< The one to go back to, or empty.
};

} // namespace keyarc

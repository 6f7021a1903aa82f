#pragma once

#include <QString>

class QWidget;

namespace keyarc {

enum class PlayblastRepeat { Never, Cycles, Always };

/// They are the user's, and the same for every scene.
struct PlayblastOptions {
    int side = 720; ///< The picture's shorter side, in pixels; 0 for the scene's own size.
    PlayblastRepeat repeat = PlayblastRepeat::Cycles;
    int times = 3;
    bool sound = true;
    bool burnsIn = true;
    bool trails = false;
    bool ghosts = false;
    bool markers = false;
    bool references = false;
    bool opens = true;
    QString note;
    QString folder; ///< Empty for one beside the scene.

    [[nodiscard]] static PlayblastOptions kept();
    void keep() const;
};

/// Shows the dialog, and keeps what is chosen in it. True if the user asked for a playblast now.
bool editPlayblastOptions(QWidget& window);

} // namespace keyarc

#pragma once

#include "core/base/Progress.h"

#include <QProcess>

namespace keyarc {

/// One run of ffmpeg or ffprobe, which is killed when this is destroyed.
class Ffmpeg : public QProcess {
public:
    /// The longest that anything waits for it before looking up, in milliseconds.
    static constexpr int moment = 20;

    ~Ffmpeg() override;

    /// Throws Error, saying that `purpose` needs the program, if it cannot be started.
    void launch(const QString& purpose, const QStringList& arguments, const QString& program = "ffmpeg");
    /// Waits for the end, and returns the output. It stops early once that is longer than `most`.
    [[nodiscard]] QByteArray collect(Progress& progress, qsizetype most);
    [[nodiscard]] bool succeeded() const
    {
        return state() == NotRunning && exitStatus() == NormalExit && exitCode() == 0;
    }
    /// The last line of its error output, without the name of its input.
    [[nodiscard]] QString lastRemark();
};

/// The arguments that open a video. Only plain containers are allowed, so a playlist cannot name other files or URLs.
[[nodiscard]] QStringList videoInput(const QString& path);

} // namespace keyarc

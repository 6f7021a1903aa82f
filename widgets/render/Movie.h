#pragma once

#include <QImage>
#include <QProcess>
#include <QSaveFile>
#include <QTemporaryDir>

namespace keyarc {

/// An MP4 or a GIF that ffmpeg is encoding. Nothing appears at its path until it is whole, and nothing here waits for
/// more than a moment. Every function throws Error, with the path and the cause.
class Movie {
public:
    /// The most frames a second that a file of this kind can play.
    [[nodiscard]] static double fastestRate(const QString& path);

    Movie(const QString& path, QSize size, double fps, std::size_t frames, bool transparent);
    ~Movie();

    /// Whether ffmpeg has taken all that it was given.
    [[nodiscard]] bool catchUp();
    void add(const QImage& frame);
    /// Ends the movie. Call it until it returns true.
    [[nodiscard]] bool finish();

private:
    [[noreturn]] void fail(const QString& cause) const;
    [[noreturn]] void failAsFfmpegDid();
    /// Throws if ffmpeg has ended badly.
    [[nodiscard]] bool ffmpegHasEnded();

    QSaveFile m_file;
    QTemporaryDir m_folder; ///< ffmpeg writes here, since it must seek and the file above has no name yet.
    QProcess m_ffmpeg;
    std::size_t m_frames;
    QByteArray m_remarks; ///< What ffmpeg said as it encoded. With any, it runs again to read the movie back.
};

} // namespace keyarc

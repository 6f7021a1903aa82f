#pragma once

#include <QImage>
#include <QProcess>
#include <QSaveFile>
#include <QTemporaryDir>

namespace keyarc {

/// An MP4 or a GIF that ffmpeg is encoding. The file appears at its path only once it is complete, and no function
/// blocks for more than a moment. Every function throws Error, with the path and the cause.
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
    QTemporaryDir m_folder; ///< ffmpeg writes here, since it must seek and m_file has no name until it is committed.
    QProcess m_ffmpeg;
    std::size_t m_frames;
    QByteArray m_remarks; ///< ffmpeg's error output. If there is any, ffmpeg runs again to verify the movie.
};

} // namespace keyarc

#pragma once

#include "widgets/media/Ffmpeg.h"
#include "widgets/output/ScratchFile.h"

#include <QImage>
#include <QSaveFile>
#include <span>

namespace keyarc {

enum class VideoQuality { Low, Medium, High, Best };
/// As the command line spells them.
inline const QStringList videoQualityNames{"low", "medium", "high", "best"};

struct MovieSettings {
    QSize size;
    double fps = 24;
    std::size_t frames = 0;
    bool transparent = false;
    VideoQuality quality = VideoQuality::High;
    bool hurried = false; ///< Encodes faster, to a larger file that players can step through.
    QString sound;        ///< A file of samples as a Mix gives them, as long as the pictures; or empty.
};

struct MovieFormat {
    QString extension;
    QString label;
    bool holdsAlpha;
    double fastestRate;       ///< Frames a second.
    QStringList soundOptions; ///< For ffmpeg. Empty if it has no sound.
    QStringList (*options)(const MovieSettings& settings);
};

[[nodiscard]] std::span<const MovieFormat> movieFormats();
/// By the path's extension; null if it is not a movie's.
[[nodiscard]] const MovieFormat* movieFormatOf(const QString& path);

/// A video that ffmpeg is encoding. The file appears at its path only once it is complete, and no function blocks for
/// more than a moment. Every function throws Error, with the path and the cause.
class Movie {
public:
    Movie(const QString& path, const MovieSettings& settings);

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
    ScratchFile m_encoded; ///< ffmpeg writes here, since it must read back what it wrote, and m_file has no name.
    Ffmpeg m_ffmpeg;
    std::size_t m_frames;
    QByteArray m_remarks; ///< ffmpeg's error output. If there is any, ffmpeg runs again to verify the movie.
};

} // namespace keyarc

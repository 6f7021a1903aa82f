#include "widgets/media/Decoder.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "widgets/media/Ffmpeg.h"

#include <QFileInfo>

namespace keyarc {

std::shared_ptr<const Samples> decodeSound(const Sound& sound, Progress& progress)
try {
    // The cache lets ffmpeg seek in the pipe, which an M4A needs. The whitelist stops it from opening the files and
    // URLs that a playlist names.
    Ffmpeg ffmpeg;
    ffmpeg.launch("sound",
                  {"-v", "error", "-protocol_whitelist", "cache,pipe", "-read_ahead_limit", "-1", "-i", "cache:pipe:0",
                   "-ac", QString::number(soundChannels), "-ar", QString::number(sampleRate), "-f", "s16le", "pipe:1"});
    ffmpeg.write(sound.bytes);
    constexpr auto most = qsizetype{limits::soundSeconds} * sampleRate * bytesPerSample;
    const auto samples = std::make_shared<Samples>(Samples{ffmpeg.collect(progress, most)});
    if (samples->bytes.size() > most) {
        throw Error(QString("it is longer than the limit of %1 minutes").arg(limits::soundSeconds / 60));
    }
    if (!ffmpeg.succeeded()) {
        throw Error("it is not a sound that ffmpeg can read (" + ffmpeg.lastRemark() + ")");
    }
    if (samples->count() == 0) {
        throw Error("it holds no sound");
    }
    samples->findPeaks();
    return samples;
} catch (const Error& error) {
    throw Error(sound.name + ": " + error.message());
}

Sound soundOfVideo(const QString& path, Progress& progress)
try {
    if (!QFileInfo(path).isFile()) {
        throw Error("it is missing, or is not a video");
    }
    // The resampler pads a track that begins after the pictures do.
    Ffmpeg ffmpeg;
    ffmpeg.launch("sound",
                  QStringList{"-v", "error"} + videoInput(path)
                      + QStringList{"-vn", "-af", "aresample=async=1:first_pts=0", "-ac",
                                    QString::number(soundChannels), "-sample_fmt", "s16", "-t",
                                    QString::number(limits::soundSeconds - 1), "-f", "flac", "pipe:1"});
    const QByteArray bytes = ffmpeg.collect(progress, limits::soundBytes);
    if (!ffmpeg.succeeded() || bytes.size() > limits::soundBytes) {
        throw Error("it has no sound that can be read");
    }
    return {QFileInfo(path).fileName(), bytes};
} catch (const Error& error) {
    throw Error(path + ": " + error.message());
}

} // namespace keyarc

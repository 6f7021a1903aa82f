#include "widgets/sound/Decoder.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <QProcess>
#include <QScopeGuard>

namespace keyarc {

std::shared_ptr<const Samples> decodeSound(const Sound& sound, Progress& progress)
{
    const auto failure = [&sound](const QString& cause) { return Error(sound.name + ": " + cause); };
    const auto samples = std::make_shared<Samples>();
    samples->format.setSampleFormat(QAudioFormat::Int16);
    samples->format.setChannelConfig(QAudioFormat::ChannelConfigStereo);
    samples->format.setSampleRate(48'000);

    // The cache lets ffmpeg seek in the pipe, which an M4A needs. The whitelist stops it from opening the files and
    // URLs that a playlist names.
    const QString input = "cache:pipe:0";
    QProcess ffmpeg;
    const auto stop = qScopeGuard([&ffmpeg] {
        ffmpeg.kill();
        ffmpeg.waitForFinished();
    });
    ffmpeg.start("ffmpeg",
                 {"-v", "error", "-protocol_whitelist", "cache,pipe", "-read_ahead_limit", "-1", "-i", input, "-ac",
                  QString::number(samples->format.channelCount()), "-ar", QString::number(samples->format.sampleRate()),
                  "-f", "s16le", "pipe:1"});
    if (!ffmpeg.waitForStarted()) {
        throw failure("sound needs the ffmpeg program, which is not installed or cannot be run");
    }
    ffmpeg.write(sound.bytes);
    ffmpeg.closeWriteChannel();
    while (ffmpeg.state() == QProcess::Running) {
        progress.report(0); // The length is not known beforehand.
        ffmpeg.waitForFinished(20);
        samples->bytes += ffmpeg.readAllStandardOutput();
        if (samples->byteAt(limits::soundSeconds) < samples->bytes.size()) {
            throw failure(QString("it is longer than the limit of %1 minutes").arg(limits::soundSeconds / 60));
        }
    }
    if (ffmpeg.exitStatus() != QProcess::NormalExit) {
        throw failure("ffmpeg was killed or crashed while reading it");
    }
    if (ffmpeg.exitCode() != 0) {
        const QString said = QString::fromLocal8Bit(ffmpeg.readAllStandardError()).trimmed().section('\n', -1);
        throw failure("it is not a sound that ffmpeg can read (" + said.left(200).remove(input + ": ") + ")");
    }
    if (samples->bytes.isEmpty()) {
        throw failure("it holds no sound");
    }
    samples->findPeaks();
    return samples;
}

} // namespace keyarc

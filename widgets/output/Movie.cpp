#include "widgets/output/Movie.h"

#include "core/base/Error.h"
#include "core/scene/FrameRate.h"
#include "widgets/media/Samples.h"
#include "widgets/output/Bleeding.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <cmath>
#include <utility>

namespace keyarc {
namespace {

QString byQuality(const MovieSettings& settings, const std::array<int, 4>& values)
{
    return QString::number(values[static_cast<int>(settings.quality)]);
}

/// Converts sRGB to BT.709's matrix, and says so. Without tags, players guess and colours shift. ffmpeg 7 takes the
/// tags from the frames, and ffmpeg 5 from the encoder's options, so both are given.
QStringList taggedYuv(const QString& pixels, const QString& firstFilter = "null")
{
    const QString filters = firstFilter
        + ",scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=" + pixels
        + ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    return {"-vf",   filters,      "-colorspace",  "bt709",        "-color_primaries",
            "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"};
}

QStringList mp4Options(const MovieSettings& settings)
{
    // H.264 needs even sides.
    return taggedYuv("yuv420p", "pad=ceil(iw/2)*2:ceil(ih/2)*2")
        + QStringList{"-c:v",      "libx264",    "-crf", byQuality(settings, {28, 22, 16, 10}),
                      "-movflags", "+faststart", "-f",   "mp4"}
    + (settings.hurried ? QStringList{"-preset", "superfast", "-g", "12", "-bf", "0"} : QStringList());
}

QStringList webmOptions(const MovieSettings& settings)
{
    // Browsers that show alpha need the hidden reference frames off.
    return taggedYuv(settings.transparent ? "yuva420p" : "yuv420p")
        + QStringList{"-c:v",
                      "libvpx-vp9",
                      "-b:v",
                      "0",
                      "-crf",
                      byQuality(settings, {42, 32, 22, 10}),
                      "-row-mt",
                      "1",
                      "-cpu-used",
                      settings.hurried ? "5" : "3",
                      "-auto-alt-ref",
                      settings.transparent ? "0" : "1",
                      "-f",
                      "webm"};
}

QStringList proResOptions(const MovieSettings& settings)
{
    return taggedYuv(settings.transparent ? "yuva444p10le" : "yuv444p10le")
        + QStringList{"-c:v",      "prores_ks",   "-profile:v", "4444",
                      "-vendor",   "apl0",        "-qscale:v",  byQuality(settings, {16, 9, 4, 1}),
                      "-movflags", "+write_colr", "-f",         "mov"};
}

QStringList gifOptions(const MovieSettings& settings)
{
    // One palette never flickers, but ffmpeg must hold every frame until it has seen them all.
    // Dithering would speckle flat colours, and make the file larger.
    const bool onePalette = double(settings.frames) * settings.size.width() * settings.size.height() <= 250e6;
    return {"-vf",
            QString("split[a][b];[a]palettegen=max_colors=%4:stats_mode=%1:reserve_transparent=%2[p];"
                    "[b][p]paletteuse=new=%3:dither=none")
                .arg(onePalette ? "full" : "single")
                .arg(int(settings.transparent))
                .arg(int(!onePalette))
                .arg(byQuality(settings, {64, 128, 256, 256})),
            "-f", "gif"};
}

} // namespace

std::span<const MovieFormat> movieFormats()
{
    static const MovieFormat table[] = {
        {"mp4", "MP4 video", false, HUGE_VAL, {"-c:a", "aac", "-b:a", "192k"}, mp4Options},
        {"webm", "WebM video, with alpha", true, HUGE_VAL, {"-c:a", "libopus", "-b:a", "160k"}, webmOptions},
        {"mov", "ProRes 4444, with alpha", true, HUGE_VAL, {"-c:a", "pcm_s16le"}, proResOptions},
        {"gif", "Animated GIF", true, 50, {}, gifOptions}, // Viewers treat a delay under 1/50 s as 1/10 s.
    };
    return table;
}

const MovieFormat* movieFormatOf(const QString& path)
{
    const auto format = std::ranges::find(movieFormats(), QFileInfo(path).suffix().toLower(), &MovieFormat::extension);
    return format == movieFormats().end() ? nullptr : &*format;
}

Movie::Movie(const QString& path, const MovieSettings& settings)
try
    : m_file(path)
    , m_frames(settings.frames) {
    if (!m_file.open(QIODevice::WriteOnly)) {
        throw Error("cannot be written: " + m_file.errorString());
    }
    const MovieFormat& format = *movieFormatOf(path);
    QStringList arguments{"-v",         "error",
                          "-xerror",    "-y",
                          "-f",         "rawvideo",
                          "-pix_fmt",   "rgba",
                          "-s",         QString("%1x%2").arg(settings.size.width()).arg(settings.size.height()),
                          "-framerate", rateText(settings.fps),
                          "-i",         "-"};
    if (!settings.sound.isEmpty()) {
        arguments << "-f" << "s16le" << "-ar" << QString::number(sampleRate) << "-ac" << QString::number(soundChannels)
                  << "-i" << settings.sound << format.soundOptions;
    }
    m_ffmpeg.launch("video", arguments << format.options(settings) << m_encoded.path());
} catch (const Error& error) {
    throw Error(path + ": " + error.message());
}

void Movie::fail(const QString& cause) const
{
    throw Error(m_file.fileName() + ": " + cause);
}

void Movie::failAsFfmpegDid()
{
    const QString said = QString::fromLocal8Bit(m_remarks + m_ffmpeg.readAllStandardError()).trimmed().left(600);
    const QString ending = m_ffmpeg.exitStatus() == QProcess::CrashExit
        ? QString("it was killed or crashed")
        : QString("it ended with status %1").arg(m_ffmpeg.exitCode());
    fail("ffmpeg did not finish the video: " + (said.isEmpty() ? ending : said));
}

bool Movie::catchUp()
{
    for (const QDeadlineTimer deadline(Ffmpeg::moment); m_ffmpeg.bytesToWrite() > 0 && !deadline.hasExpired();) {
        m_ffmpeg.waitForBytesWritten(Ffmpeg::moment);
    }
    if (m_ffmpeg.state() != QProcess::Running) {
        failAsFfmpegDid();
    }
    return m_ffmpeg.bytesToWrite() == 0;
}

void Movie::add(const QImage& frame)
{
    const QImage pixels = withColorsBled(frame);
    m_ffmpeg.write(reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes());
}

bool Movie::ffmpegHasEnded()
{
    if (m_ffmpeg.state() != QProcess::NotRunning) {
        m_ffmpeg.waitForFinished(Ffmpeg::moment);
    }
    if (m_ffmpeg.state() != QProcess::NotRunning) {
        return false;
    }
    if (m_ffmpeg.exitStatus() != QProcess::NormalExit || m_ffmpeg.exitCode() != 0) {
        failAsFfmpegDid();
    }
    return true;
}

bool Movie::finish()
{
    m_ffmpeg.closeWriteChannel();
    if (!ffmpegHasEnded()) {
        return false;
    }
    // Some ffmpeg versions report a full disk but exit with 0, and others print harmless messages. So the movie counts
    // as complete if all its frames can be read back. Each frame prints a line that starts with the stream's number.
    if (m_remarks.isEmpty()) {
        m_remarks = m_ffmpeg.readAllStandardError();
        if (!m_remarks.isEmpty()) {
            m_ffmpeg.start("ffmpeg", {"-v", "quiet", "-xerror", "-i", m_encoded.path(), "-an", "-f", "framecrc", "-"});
            return false;
        }
    } else if (std::cmp_less(m_ffmpeg.readAllStandardOutput().count("\n0,"), m_frames)) {
        failAsFfmpegDid();
    }
    QFile encoded(m_encoded.path());
    if (!encoded.open(QIODevice::ReadOnly) || encoded.size() == 0) {
        failAsFfmpegDid();
    }
    while (!encoded.atEnd() && m_file.write(encoded.read(1 << 20)) > 0) {}
    if (!encoded.atEnd() || !m_file.flush() || !m_file.commit()) {
        fail("cannot be written: " + qt_error_string());
    }
    return true;
}

} // namespace keyarc

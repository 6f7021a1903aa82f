#include "widgets/render/Movie.h"

#include "core/base/Error.h"
#include "core/scene/FrameRate.h"

#include <QDeadlineTimer>
#include <cmath>
#include <utility>

namespace keyarc {
namespace {

constexpr int moment = 20; // Milliseconds.

QStringList mp4Options()
{
    // Without colour tags, players guess the matrix and the transfer curve, and colours shift. H.264 needs even sides.
    const QString even = "pad=ceil(iw/2)*2:ceil(ih/2)*2";
    return {"-vf",
            even + ",scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p",
            "-c:v",
            "libx264",
            "-crf",
            "16",
            "-colorspace",
            "bt709",
            "-color_primaries",
            "bt709",
            "-color_trc",
            "iec61966-2-1",
            "-color_range",
            "tv",
            "-movflags",
            "+faststart",
            "-f",
            "mp4"};
}

QStringList gifOptions(double pixels, bool transparent)
{
    // One palette never flickers, but ffmpeg must hold every frame until it has seen them all.
    const bool onePalette = pixels <= 250e6;
    return {"-vf",
            QString("split[a][b];[a]palettegen=stats_mode=%1:reserve_transparent=%2[p];[b][p]paletteuse=new=%3:dither="
                    "bayer:bayer_scale=4")
                .arg(onePalette ? "full" : "single")
                .arg(int(transparent))
                .arg(int(!onePalette)),
            "-f", "gif"};
}

bool isGifPath(const QString& path)
{
    return path.endsWith(".gif", Qt::CaseInsensitive);
}

} // namespace

double Movie::fastestRate(const QString& path)
{
    return isGifPath(path) ? 50 : HUGE_VAL; // Viewers treat a GIF delay under 1/50 s as 1/10 s.
}

Movie::Movie(const QString& path, QSize size, double fps, std::size_t frames, bool transparent)
    : m_file(path)
    , m_frames(frames)
{
    if (!m_file.open(QIODevice::WriteOnly) || !m_folder.isValid()) {
        fail("cannot be written: " + (m_folder.isValid() ? m_file.errorString() : m_folder.errorString()));
    }
    const bool gif = isGifPath(path);
    m_ffmpeg.setWorkingDirectory(m_folder.path());
    m_ffmpeg.start("ffmpeg",
                   QStringList{"-v", "error", "-xerror", "-f", "rawvideo", "-pix_fmt", "rgba", "-s",
                               QString("%1x%2").arg(size.width()).arg(size.height()), "-framerate", rateText(fps), "-i",
                               "-"}
                       + (gif ? gifOptions(double(frames) * size.width() * size.height(), transparent) : mp4Options())
                       + QStringList{"movie"});
    if (!m_ffmpeg.waitForStarted()) {
        fail("video needs the ffmpeg program, which is not installed or cannot be run. PNG needs nothing");
    }
}

Movie::~Movie()
{
    m_ffmpeg.kill();
    m_ffmpeg.waitForFinished();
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
    for (const QDeadlineTimer deadline(moment); m_ffmpeg.bytesToWrite() > 0 && !deadline.hasExpired();) {
        m_ffmpeg.waitForBytesWritten(moment);
    }
    if (m_ffmpeg.state() != QProcess::Running) {
        failAsFfmpegDid();
    }
    return m_ffmpeg.bytesToWrite() == 0;
}

void Movie::add(const QImage& frame)
{
    const QImage pixels = frame.convertToFormat(QImage::Format_RGBA8888);
    m_ffmpeg.write(reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes());
}

bool Movie::ffmpegHasEnded()
{
    if (m_ffmpeg.state() != QProcess::NotRunning) {
        m_ffmpeg.waitForFinished(moment);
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
            m_ffmpeg.start("ffmpeg", {"-v", "quiet", "-xerror", "-i", "movie", "-an", "-f", "framecrc", "-"});
            return false;
        }
    } else if (std::cmp_less(m_ffmpeg.readAllStandardOutput().count("\n0,"), m_frames)) {
        failAsFfmpegDid();
    }
    QFile encoded(m_folder.filePath("movie"));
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

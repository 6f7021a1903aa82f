#include "widgets/media/FootageFrames.h"

#include "core/base/Error.h"
#include "core/base/System.h"
#include "core/io/Files.h"
#include "widgets/media/Ffmpeg.h"
#include "widgets/render/Images.h"

#include <QBuffer>
#include <QImageReader>
#include <QRegularExpression>
#include <deque>

namespace keyarc {
namespace {

PackedFrame packedPicture(const QString& path, bool still)
try {
    QImage image = decodeImage({path, readBytes(path)});
    if (std::max(image.width(), image.height()) > footageSide) {
        image = image.scaled(footageSide, footageSide, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    }
    image.convertTo(QImage::Format_ARGB32_Premultiplied);
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / sizeof(QRgb));
    if (still || std::ranges::any_of(pixels, [](QRgb pixel) { return qAlpha(pixel) != 255; })) {
        return {.image = image};
    }
    QBuffer buffer;
    image.save(&buffer, "jpeg", 92);
    return {buffer.data()};
} catch (const Error&) {
    return {};
}

/// A JPEG has square pixels, BT.601's matrix and the full range.
QString filtersForJpeg(const Footage& footage)
{
    const QString halved = QString("min(1,%1/max(iw*sar,ih))/2").arg(footageSide);
    const QString scale = QString("scale=w='2*max(1,round(iw*sar*%1))':h='2*max(1,round(ih*%1))':").arg(halved);
    // The scaler changes a matrix by way of RGB, which for the commonest kind of video would double the time.
    return scale
        + (footage.isBt709 ? "in_color_matrix=bt709:out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                             "colorspace=iall=bt709:irange=tv:all=bt470bg:range=pc:fast=1"
                           : "out_color_matrix=bt601:out_range=pc,format=yuvj420p");
}

/// The pictures that ffmpeg writes as JPEGs, each with the stamp that its showinfo filter logs.
class StampedJpegs {
public:
    /// Decoding begins at the key frame before `seconds`, or else at the start of the file.
    StampedJpegs(const Footage& footage, int first, int last, std::optional<double> seconds)
    {
        // The new stamps suit the encoder at any rate.
        const QString filters = QString("trim=start_pts=%1:end_pts=%2,showinfo=checksum=0,settb=1,setpts=N,")
                                    .arg(footage.stamps[first])
                                    .arg(footage.stamps[last] + 1)
            + filtersForJpeg(footage);
        QStringList arguments{"-hide_banner", "-nostats", "-nostdin", "-copyts"};
        if (seconds) {
            arguments << "-noaccurate_seek" << "-seek_timestamp" << "1" << "-ss" << QString::number(*seconds, 'f', 6);
        }
        m_ffmpeg.setChildProcessModifier(lowerOwnPriority); // The window comes first.
        m_ffmpeg.launch("video",
                        arguments + videoInput(footage.link)
                            + QStringList{"-map", "0:V:0", "-vf", filters, "-fps_mode", "passthrough", "-c:v", "mjpeg",
                                          "-huffman", "default", "-q:v", "3", "-color_range", "pc", "-f", "mpjpeg",
                                          "pipe:1"});
    }

    /// Waits a moment for more. False once ffmpeg has ended and all that it wrote was read.
    bool read()
    {
        static const QRegularExpression stamp(R"(^\[Parsed_showinfo_\d+ @ \w+\] n: *\d+ pts: *(-?\d+))");
        const bool running = m_ffmpeg.state() == QProcess::Running;
        running ? void(m_ffmpeg.waitForReadyRead(Ffmpeg::moment)) : void();
        const QByteArray more = m_ffmpeg.readAllStandardOutput();
        m_output += more;
        m_log += m_ffmpeg.readAllStandardError();
        const auto whole = m_log.lastIndexOf('\n') + 1;
        for (const QByteArray& line : m_log.first(whole).split('\n')) {
            if (const auto match = stamp.match(QString::fromLatin1(line)); match.hasMatch()) {
                m_stamps.push_back(match.captured(1).toLongLong());
            }
        }
        m_log.remove(0, whole);
        return running || !more.isEmpty();
    }

    std::optional<std::pair<qint64, QByteArray>> next()
    {
        static const QByteArray label = "Content-length: ";
        const auto header = m_output.indexOf(label);
        const auto body = header < 0 ? -1 : m_output.indexOf("\r\n\r\n", header);
        if (body < 0 || m_stamps.empty()) {
            return {};
        }
        const qsizetype length = m_output.sliced(header + label.size(), body - header - label.size()).toLongLong();
        if (m_output.size() < body + 4 + length) {
            return {};
        }
        std::pair picture(m_stamps.front(), m_output.sliced(body + 4, length));
        m_stamps.pop_front();
        m_output.remove(0, body + 4 + length);
        return picture;
    }

private:
    Ffmpeg m_ffmpeg;
    QByteArray m_output;
    QByteArray m_log;
    std::deque<qint64> m_stamps;
};

/// Frames are known by their stamps and not by counting, so one that is lost shifts no others. False if the seek
/// overshot `first` and `mayRetry`; nothing has then gone to the sink.
bool decodeVideoFrom(std::optional<double> seconds, bool mayRetry, const Footage& footage, int first, int last,
                     const FrameSink& sink)
{
    int next = first;
    for (StampedJpegs jpegs(footage, first, last, seconds); next <= last && jpegs.read();) {
        while (auto picture = jpegs.next()) {
            const auto index = std::ranges::lower_bound(footage.stamps, picture->first) - footage.stamps.begin();
            if (mayRetry && next == first && index > first) {
                return false;
            }
            for (; next <= std::min<qsizetype>(index, last); ++next) {
                sink.take(next, {next == index ? picture->second : QByteArray()});
            }
        }
        if (!sink.wantsMore()) {
            return true;
        }
    }
    if (mayRetry && next == first) {
        return false;
    }
    for (; next <= last; ++next) {
        sink.take(next, {});
    }
    return true;
}

} // namespace

QImage PackedFrame::unpacked(QSize wanted) const
{
    if (jpeg.isEmpty()) {
        return image;
    }
    QBuffer buffer;
    buffer.setData(jpeg);
    QImageReader reader(&buffer, "jpeg");
    // The decoder halves a picture for nothing.
    QSize size = reader.size();
    for (int halvings = 0; halvings < 3 && (size.width() >= 2 * wanted.width() || size.height() >= 2 * wanted.height())
         && size.width() % 2 == 0 && size.height() % 2 == 0;
         ++halvings) {
        reader.setScaledSize(size /= 2);
    }
    return reader.read();
}

void decodeFrames(const Footage& footage, int first, int last, const FrameSink& sink)
{
    if (!footage.pictures.empty()) {
        for (int index = first; index <= last && sink.wantsMore(); ++index) {
            sink.take(index, packedPicture(footage.pictures[index].path, footage.pictures.size() == 1));
        }
        return;
    }
    const auto secondsOf = [&](int index) { return double(footage.stamps[index]) * footage.tick; };
    const int key = std::ranges::upper_bound(footage.keyFrames, first)[-1];
    // A container without an index, such as a camcorder's, seeks to any packet, and so has to be sent further back.
    constexpr double leadSeconds = 1;
    if (key == 0 || !decodeVideoFrom(secondsOf(first), true, footage, first, last, sink)) {
        const bool early = footage.times.starts[key] <= leadSeconds;
        decodeVideoFrom(early ? std::nullopt : std::optional(secondsOf(key) - leadSeconds), false, footage, first, last,
                        sink);
    }
}

} // namespace keyarc

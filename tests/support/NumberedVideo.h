#pragma once

#include <QImage>
#include <QPainter>
#include <QProcess>

/// Pictures and videos whose frames show their own numbers.
namespace keyarc::test {

constexpr QSize numberedSize(320, 180);
constexpr int numberBits = 10;
constexpr QColor numberedPatch(230, 60, 40);

/// The top half has the number in binary, as bars with the lowest bit on the left. The bottom half has it in figures,
/// to the right of a coloured patch.
inline QImage numberedPicture(int number)
{
    QImage picture(numberedSize, QImage::Format_RGB32);
    picture.fill(Qt::black);
    QPainter painter(&picture);
    for (int bit = 0; bit < numberBits; ++bit) {
        painter.fillRect(32 * bit, 0, 32, 90, (number >> bit & 1) != 0 ? Qt::white : Qt::black);
    }
    painter.fillRect(0, 90, 160, 90, numberedPatch);
    painter.setPen(Qt::white);
    painter.drawText(QRect(160, 90, 160, 90), Qt::AlignCenter, QString::number(number));
    return picture;
}

/// Reads the bars of a numbered picture that lies in `area`, or else fills the image.
inline int numberIn(const QImage& image, QRectF area = {})
{
    area = area.isNull() ? QRectF(image.rect()) : area;
    int number = 0;
    for (int bit = 0; bit < numberBits; ++bit) {
        const QPointF at = area.topLeft() + QPointF(area.width() * (bit + 0.5) / numberBits, area.height() * 0.35);
        number |= int(qGray(image.pixel(at.toPoint())) > 127) << bit;
    }
    return number;
}

/// Its frames are numbered from 0. `options` go to ffmpeg, and may begin with further inputs.
inline void writeNumberedVideo(const QString& path, int frames, const QString& rate, const QString& options = {})
{
    QProcess ffmpeg;
    ffmpeg.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    ffmpeg.start("ffmpeg",
                 QStringList{"-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "bgra", "-s", "320x180", "-framerate",
                             rate, "-i", "-"}
                     + QProcess::splitCommand(options) + QStringList{"file:" + path});
    for (int frame = 0; frame < frames; ++frame) {
        const QImage picture = numberedPicture(frame);
        ffmpeg.write(reinterpret_cast<const char*>(picture.constBits()), picture.sizeInBytes());
    }
    ffmpeg.closeWriteChannel();
    ffmpeg.waitForFinished(200'000);
}

} // namespace keyarc::test

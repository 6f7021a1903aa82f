#include "widgets/render/Images.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/pictures/PictureBytes.h"
#include "widgets/render/SvgPicture.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <span>

namespace keyarc {
namespace {

/// Decodes with stb_image, since Qt's reader refuses a TGA that is compressed, colour-mapped or grey, or has no footer.
QImage decodeTarga(const Image& image)
{
    const auto raster = rasterOf(image.bytes);
    if (!raster) {
        throw Error(QString("%1: this TGA is damaged, or more than %2 pixels a side")
                        .arg(image.name, QString::number(limits::pictureSide)));
    }
    const QImage view(reinterpret_cast<const uchar*>(raster->rgba.data()), raster->width, raster->height,
                      QImage::Format_RGBA8888);
    return view.convertToFormat(raster->hasAlpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
}

bool isStoredTurned(const Image& image)
{
    QBuffer buffer;
    buffer.setData(image.bytes);
    return QImageReader(&buffer).transformation() != QImageIOHandler::TransformationNone;
}

/// Merges an opacity map into the alpha of `colors`, at the larger of their sizes so that neither loses detail.
QImage withOpacity(const QImage& colors, const QImage& opacity)
{
    const QSize size = colors.size().expandedTo(opacity.size());
    const auto stretched = [&](const QImage& picture, QImage::Format format) {
        return picture.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).convertToFormat(format);
    };
    // The original alpha is dropped first, since scaling would turn transparent pixels black.
    const QImage solid = colors.convertToFormat(QImage::Format_ARGB32).convertToFormat(QImage::Format_RGB32);
    QImage merged = stretched(solid, QImage::Format_RGBA8888);
    const QImage alpha = stretched(opacity, QImage::Format_Alpha8);
    for (int y = 0; y < size.height(); ++y) {
        uchar* row = merged.scanLine(y);
        for (int x = 0; const uchar level : std::span(alpha.constScanLine(y), size.width())) {
            row[4 * x++ + 3] = level;
        }
    }
    return merged;
}

} // namespace

QImage decodeImage(const Image& image, bool upright)
{
    if (const QString format = unshownFormatOf(image.bytes); !format.isEmpty()) {
        throw Error(QString("%1: %2 pictures cannot be shown").arg(image.name, format));
    }
    if (isSvg(image.bytes)) {
        return drawSvg(image, 2048);
    }
    if (hasTargaHeader(image.bytes)) {
        return decodeTarga(image);
    }
    QBuffer buffer;
    buffer.setData(image.bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(upright);
    if (reader.format().startsWith("svg")) {
        throw Error(image.name
                    + ": an SVG must be well-formed, and not compressed"); // Qt's reader would follow its links.
    }
    if (const QSize size = reader.size(); std::max(size.width(), size.height()) > limits::pictureSide) {
        throw Error(QString("%1: a picture may be at most %2 pixels a side").arg(image.name).arg(limits::pictureSide));
    }
    QImageReader::setAllocationLimit(512);
    QImage decoded = reader.read();
    if (decoded.isNull()) {
        throw Error(image.name + ": not a PNG, JPEG, WebP, TGA, TIFF or SVG picture that can be read ("
                    + reader.errorString() + ")");
    }
    return decoded;
}

QImage opacityIn(const QImage& map)
{
    const QImage pixels = map.convertToFormat(QImage::Format_ARGB32);
    const std::span all(reinterpret_cast<const QRgb*>(pixels.constBits()), pixels.sizeInBytes() / sizeof(QRgb));
    const bool hasAlpha = std::ranges::any_of(all, [](QRgb pixel) { return qAlpha(pixel) != 255; });
    QImage levels(pixels.size(), QImage::Format_Alpha8);
    for (int y = 0; y < levels.height(); ++y) {
        std::ranges::transform(all.subspan(std::size_t(y) * levels.width(), levels.width()), levels.scanLine(y),
                               [&](QRgb pixel) { return hasAlpha ? qAlpha(pixel) : qGray(pixel); });
    }
    return levels;
}

std::shared_ptr<const Image> loadImage(const QString& path, QStringList& warnings)
{
    const QFileInfo file(path);
    auto image =
        std::make_shared<Image>(*NamedFiles(file.absolutePath(), warnings).embedded(file.fileName(), readBytes(path)));
    image->source = file.canonicalFilePath();
    (void)decodeImage(*image);
    return image;
}

QByteArray redrawn(const PictureUse& use)
{
    if (use.opacity) {
        QImage white(1, 1, QImage::Format_RGB32);
        white.fill(Qt::white);
        return encodePng(withOpacity(use.image ? decodeImage(*use.image, use.upright) : white,
                                     opacityIn(decodeImage(*use.opacity, false))));
    }
    if (portableExtensionOf(use.image->bytes) != "jpeg") {
        return encodePng(decodeImage(*use.image, use.upright));
    }
    if (!use.upright || !isStoredTurned(*use.image)) {
        return use.image->bytes;
    }
    QBuffer buffer;
    decodeImage(*use.image).save(&buffer, "jpeg", 95);
    return buffer.data();
}

QByteArray encodePng(const QImage& picture)
{
    QBuffer buffer;
    picture.save(&buffer, "png");
    return buffer.data();
}

void savePng(const QImage& picture, const QString& path)
{
    writeBytes(path, encodePng(picture));
}

} // namespace keyarc

#include "widgets/render/Images.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Files.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>

namespace keyarc {

QImage decodeImage(const Image& image)
{
    QBuffer buffer;
    buffer.setData(image.bytes);
    // The suffix is a hint: by content alone, Qt misses an SVG that opens with a long comment.
    QImageReader reader(&buffer, image.name.endsWith(".svg", Qt::CaseInsensitive) ? "svg" : "");
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    if (reader.format() == "svg" && size.isValid()) {
        reader.setScaledSize(size.scaled(2048, 2048, Qt::KeepAspectRatio).expandedTo({1, 1}));
    } else if (std::max(size.width(), size.height()) > limits::pictureSide) {
        throw Error(QString("%1: a picture may be at most %2 pixels a side").arg(image.name).arg(limits::pictureSide));
    }
    QImageReader::setAllocationLimit(512);
    QImage decoded = reader.read();
    if (decoded.isNull()) {
        throw Error(image.name + ": not a PNG, JPEG or SVG picture that can be read (" + reader.errorString() + ")");
    }
    return decoded;
}

std::shared_ptr<const Image> loadImage(const QString& path)
{
    auto image = std::make_shared<Image>(Image{QFileInfo(path).fileName(), readBytes(path)});
    (void)decodeImage(*image);
    return image;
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

QStringList imageExtensions()
{
    return {"png", "svg", "jpg", "jpeg"};
}

} // namespace keyarc

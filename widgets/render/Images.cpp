#include "widgets/render/Images.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/io/SvgLinks.h"
#include "widgets/render/SvgPicture.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>

namespace keyarc {

QImage decodeImage(const Image& image)
{
    if (isSvg(image.bytes)) {
        return drawSvg(image, 2048);
    }
    QBuffer buffer;
    buffer.setData(image.bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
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
        throw Error(image.name + ": not a PNG, JPEG or SVG picture that can be read (" + reader.errorString() + ")");
    }
    return decoded;
}

std::shared_ptr<const Image> loadImage(const QString& path, QStringList& warnings)
{
    const QFileInfo file(path);
    auto image = NamedFiles(file.absolutePath(), warnings).embedded(file.fileName(), readBytes(path));
    (void)decodeImage(*image);
    return image;
}

QByteArray redrawn(const PictureUse& use)
{
    const Image& image = use.image ? *use.image : *use.opacity;
    return image.bytes.startsWith("\xFF\xD8") ? image.bytes : encodePng(decodeImage(image));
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

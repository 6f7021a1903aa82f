#include "widgets/media/Codecs.h"

#include "core/io/Files.h"
#include "core/io/Packing.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/ops/Host.h"
#include "widgets/media/Decoder.h"
#include "widgets/media/Footage.h"
#include "widgets/render/Images.h"
#include "widgets/render/SvgPicture.h"
#include "widgets/render/flat/Fonts.h"

namespace keyarc {
namespace {

InputFile readPictureFile(const QString& path, QStringList& warnings)
{
    const auto picture = loadImage(path, warnings);
    const QSize size = (isSvg(picture->bytes) ? drawSvg(*picture, 0) : decodeImage(*picture)).size();
    return {.path = path, .picture = picture, .pictureSize = Vec2(size.width(), size.height())};
}

FootageTimes measureFootage(const QString& link, Progress& progress)
{
    const auto footage = openFootage(link, progress);
    if (!footage->pictures.empty()) {
        const QString& first = footage->pictures.front().path;
        (void)decodeImage({first, readBytes(first)});
    }
    return footage->times;
}

Raster rasterFrom(const QImage& picture)
{
    const QImage pixels = picture.convertToFormat(QImage::Format_RGBA8888);
    return {pixels.width(),
            pixels.height(),
            {reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes()},
            picture.hasAlphaChannel()};
}

} // namespace

void lendPictureCodec()
{
    artHost() = {[](const Image& picture) { return rasterFrom(decodeImage(packed(picture))); },
                 [](const Image& svg, int side) { return rasterFrom(drawSvg(svg, side)); }, shapeText, installedFonts};
    setPictureCodec(
        {readPictureFile, [](const Image& picture) { (void)decodeImage(picture); }, measureFootage, soundOfVideo});
}

} // namespace keyarc

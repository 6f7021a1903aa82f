#include "core/base/Error.h"
#include "core/io/Writers.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/pictures/PictureBytes.h"

namespace keyarc {
namespace {

constexpr auto packingRemedy = "File ▸ Pack Linked Pictures, or --pack, embeds it";

} // namespace

PortableImage linkTo(const Image& image, const Writable& source, QStringList& lost)
{
    lost << QString("The picture %1: the export only links to it. %2").arg(image.link, packingRemedy);
    return {.link = source.beside.pathTo(image.link)};
}

std::optional<PortableImage> portableImage(const PictureUse& use, const Writable& source, QStringList& lost)
{
    const Image& image = use.image ? *use.image : *use.opacity;
    if (use.opacity && (!use.opacity->link.isEmpty() || !image.link.isEmpty())) {
        lost << QString("The opacity map “%1”, which cannot be merged while a picture is linked. %2")
                    .arg(use.opacity->name, packingRemedy);
        return use.image ? portableImage({use.image, nullptr, use.upright}, source, lost) : std::nullopt;
    }
    const QString extension = portableExtensionOf(image.bytes);
    if (!image.link.isEmpty()) {
        if (extension.isEmpty() && !image.bytes.isEmpty()) {
            lost << QString("The linked picture %1, which is neither PNG nor JPEG. %2").arg(image.link, packingRemedy);
            return {};
        }
        return linkTo(image, source, lost);
    }
    const bool mayBeTurned = use.upright && extension == "jpeg" && source.options.redraw;
    if (!extension.isEmpty() && !use.opacity && !mayBeTurned) {
        return PortableImage{image.bytes, extension};
    }
    for (const QString& path : linksOfSvg(image.bytes)) {
        lost << QString("The picture %1, which is missing from “%2”. %3").arg(path, image.name, packingRemedy);
    }
    try {
        if (source.options.redraw) {
            const QByteArray bytes = source.options.redraw(use);
            return PortableImage{bytes, portableExtensionOf(bytes)};
        }
        lost << QString("The picture “%1”, which %2")
                    .arg(image.name, use.opacity ? "has an opacity map" : "is neither PNG nor JPEG");
    } catch (const Error& error) {
        lost << "The picture " + error.message();
    }
    return {};
}

} // namespace keyarc

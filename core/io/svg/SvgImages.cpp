#include "core/io/NamedFiles.h"
#include "core/io/svg/SvgMattes.h"
#include "core/pictures/Tracing.h"

#include <QUrl>

namespace keyarc::svg {

ArtPart imagePart(SvgReading& reading, NamedFiles* files, const SvgElement& element, const Setting& setting)
{
    const QString link = element["href"].trimmed();
    // Pictures in the SVG's own folder are embedded by now, so any other is a link.
    std::shared_ptr<const Image> picture;
    if (link.startsWith("data:")) {
        picture =
            std::make_shared<Image>(Image{titleOf(element), QByteArray::fromBase64(link.section(',', 1).toLatin1())});
    } else if (files) {
        picture = files->picture(QUrl::fromPercentEncoding(link.toUtf8()));
    }
    const auto raster = picture ? rasterOf(picture->bytes) : std::nullopt;
    if (!picture || (!raster && !picture->link.isEmpty())) {
        reading.warnings.add("Left out, since the picture that it links to is missing, or is neither PNG nor JPEG",
                             titleOf(element));
        return {};
    }
    const Mat2 axes = setting.toFile.linear();
    if (!raster || std::abs(axes.col(0).normalized().dot(axes.col(1).normalized())) > 1e-4) {
        throw NeedsPicture{"a picture that is slanted, or neither PNG nor JPEG"};
    }
    reading.budget.addPixels(raster->width, raster->height);
    const Vec2 pixels(raster->width, raster->height);
    const Vec2 corner = setting.point(element, "x", "y");
    const Box2 viewport(
        corner,
        corner
            + Vec2(setting.length(element["width"], 0, pixels.x()), setting.length(element["height"], 1, pixels.y())));
    if (!(viewport.sizes().minCoeff() > 0)) {
        return {};
    }
    const Affine2 boxToFile = setting.toFile * fitted({Vec2::Zero(), pixels}, viewport, element["preserveAspectRatio"])
        * Eigen::Translation2d(pixels / 2) * Eigen::Scaling(pixels.x(), -pixels.y());
    const Vec2 size = boxToFile.linear().colwise().norm();
    ArtPart part{NodeType::Image, "Picture"};
    part.image = picture;
    const AlphaMap alpha(*raster);
    part.mesh = alpha.isSolid() || !picture->link.isEmpty() ? nullptr : tracedMesh(alpha);
    part.values.setVector(Property::Size, {size.x(), size.y(), 1});
    part.place = boxToFile * Eigen::Scaling(Vec2(size.cwiseInverse()));
    part.bounds = Box2(Vec2::Constant(-0.5), Vec2::Constant(0.5)).transformed(boxToFile);
    confine(reading, part, viewport, setting);
    return part;
}

} // namespace keyarc::svg

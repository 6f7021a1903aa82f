// Included first, since GLib has a member named signals, which Qt's headers define as a macro.
#include <librsvg/rsvg.h>
//
#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "widgets/render/SvgPicture.h"

namespace keyarc {

QImage drawSvg(const Image& image, int side)
{
    GError* fault = nullptr;
    const auto fail = [&] {
        const std::unique_ptr<GError, decltype(&g_error_free)> owner(fault, g_error_free);
        throw Error(
            QString("%1: not an SVG that can be read (%2)").arg(image.name, fault ? fault->message : "no cause"));
    };
    // The SVG is given no base address, so librsvg opens no file that it refers to.
    const std::unique_ptr<RsvgHandle, decltype(&g_object_unref)> svg(
        rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(image.bytes.constData()), image.bytes.size(), &fault),
        g_object_unref);
    if (!svg) {
        fail();
    }
    rsvg_handle_set_dpi(svg.get(), 96);
    RsvgRectangle box{};
    if (!rsvg_handle_get_intrinsic_size_in_pixels(svg.get(), &box.width, &box.height)) {
        gboolean hasViewBox = false;
        rsvg_handle_get_intrinsic_dimensions(svg.get(), nullptr, nullptr, nullptr, nullptr, &hasViewBox, &box);
        if (RsvgRectangle ink{};
            !hasViewBox && rsvg_handle_get_geometry_for_element(svg.get(), nullptr, &ink, nullptr, nullptr)) {
            box = ink;
        }
    }
    if (!(box.width > 0 && box.height > 0 && std::isfinite(box.width + box.height))) {
        throw Error(image.name + ": the SVG has no size");
    }
    const double longer = side > 0 ? side : std::min<double>(std::max(box.width, box.height), limits::pictureSide);
    const QSizeF size = QSizeF(box.width, box.height).scaled(longer, longer, Qt::KeepAspectRatio);
    QImage picture(size.toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::transparent);
    const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
        cairo_image_surface_create_for_data(picture.bits(), CAIRO_FORMAT_ARGB32, picture.width(), picture.height(),
                                            static_cast<int>(picture.bytesPerLine())),
        cairo_surface_destroy);
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> canvas(cairo_create(surface.get()), cairo_destroy);
    cairo_scale(canvas.get(), picture.width() / box.width, picture.height() / box.height);
    if (const RsvgRectangle viewport{0, 0, box.width, box.height};
        !rsvg_handle_render_document(svg.get(), canvas.get(), &viewport, &fault)) {
        fail();
    }
    cairo_surface_flush(surface.get());
    return picture;
}

} // namespace keyarc

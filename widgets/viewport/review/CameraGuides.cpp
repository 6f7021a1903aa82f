#include "widgets/viewport/review/CameraGuides.h"

#include "widgets/controls/Colors.h"

#include <QPainter>
#include <QPainterPath>

namespace keyarc {
namespace {

QRectF centredRect(const Vec2& centre, const Vec2& size)
{
    return {toPoint(centre - size / 2), toPoint(centre + size / 2)};
}

Vec2 maskedSize(const PropertyValues& scene, const Box2& picture)
{
    const double aspect = scene.number(Property::GuideMask);
    const Vec2 size = picture.sizes();
    return aspect > 0 ? Vec2(size.cwiseMin(Vec2(size.y() * aspect, size.x() / aspect))) : size;
}

} // namespace

void paintAspectMask(QPainter& painter, const PropertyValues& scene, const Box2& picture, double opacity)
{
    if (scene.flag(Property::GuideMask)) {
        QPainterPath cropped;
        cropped.addRect(centredRect(picture.center(), picture.sizes()));
        cropped.addRect(centredRect(picture.center(), maskedSize(scene, picture)));
        painter.fillPath(cropped, colors::faded(Qt::black, opacity));
    }
}

void paintCameraGuides(QPainter& painter, const PropertyValues& scene, const Box2& picture)
{
    const Vec2 size = maskedSize(scene, picture);
    QPainterPath lines;
    for (const double side : {-1.0, 1.0}) {
        for (const Vec2& along : {Vec2(1, 0), Vec2(0, 1)}) {
            if (scene.flag(Property::GuideThirds)) {
                const Vec2 middle = picture.center() + side * size.cwiseProduct(along.reverse()) / 6;
                lines.moveTo(toPoint(middle - size.cwiseProduct(along) / 2));
                lines.lineTo(toPoint(middle + size.cwiseProduct(along) / 2));
            }
        }
    }
    if (scene.flag(Property::GuideSafe)) {
        // Action and title, as SMPTE ST 2046-1 has them.
        lines.addRect(centredRect(picture.center(), 0.93 * size));
        lines.addRect(centredRect(picture.center(), 0.9 * size));
    }
    // Pale on dark, so that they show on any picture.
    painter.strokePath(lines, QPen(colors::faded(Qt::black, 0.25), 2.5));
    painter.strokePath(lines, QPen(colors::faded(Qt::white, 0.5), 1));
}

} // namespace keyarc

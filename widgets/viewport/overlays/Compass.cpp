#include "widgets/viewport/overlays/Compass.h"

#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"

namespace keyarc::compass {
namespace {

Vec2 centreIn(const Camera& camera)
{
    return {43, camera.size.y() - 43};
}

/// The axis on screen, up to 1 long. It is zero if it points almost at the viewer, or away.
Vec2 seenAlong(const Camera& camera, int axis)
{
    const Vec2 along(camera.toWorld.linear()(axis, 0), -camera.toWorld.linear()(axis, 1));
    return along.norm() > 0.2 ? along : Vec2::Zero();
}

Vec2 letterOf(const Camera& camera, int axis)
{
    const Vec2 along = seenAlong(camera, axis);
    return centreIn(camera) + 20 * along + 8 * along.normalized();
}

} // namespace

void paint(QPainter& painter, const Camera& camera)
{
    const Vec2 centre = centreIn(camera);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::faded(colors::well, 0.45)); // For a pale scene.
    painter.drawEllipse(toPoint(centre), 35, 35);
    for (int axis = 0; axis < 3; ++axis) {
        if (const Vec2 along = seenAlong(camera, axis); !along.isZero(0)) {
            painter.setPen(QPen(colors::fromSrgb(axisTints[axis]), 1.6));
            painter.drawLine(toPoint(centre), toPoint(centre + 20 * along));
            painter.drawText(QRectF(toPoint(letterOf(camera, axis) - Vec2(8, 8)), QSizeF(16, 16)), Qt::AlignCenter,
                             QChar('X' + axis));
        }
    }
}

std::optional<Vec2> sideAt(const Camera& camera, const Vec2& pixel)
{
    const std::array ahead{Vec2(90, 0), Vec2(0, -90), Vec2(0, 0)};
    const std::array behind{Vec2(-90, 0), Vec2(0, 90), Vec2(180, 0)};
    for (int axis = 0; axis < 3; ++axis) {
        if ((letterOf(camera, axis) - pixel).norm() < 10) {
            return (camera.toWorld.linear()(axis, 2) > 0.999 ? behind : ahead)[axis];
        }
    }
    return {};
}

} // namespace keyarc::compass

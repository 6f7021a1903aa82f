#pragma once

#include "core/geometry/Types.h"

#include <QColor>
#include <QPointF>

/// The colours that widgets paint with. resources/theme.qss refers to them by name.
namespace keyarc::colors {

constexpr QColor window(0x24, 0x26, 0x2b);
constexpr QColor well(0x1a, 0x1c, 0x20); ///< Behind lists, fields and graphs.
constexpr QColor raised(0x32, 0x35, 0x3c);
constexpr QColor line(0x3c, 0x40, 0x48);
constexpr QColor rim(0x10, 0x11, 0x14, 210); ///< Outlines viewport points, so that they show on pale surfaces.
constexpr QColor text(0xdc, 0xdf, 0xe5);
constexpr QColor dimText(0x92, 0x98, 0xa4);
constexpr QColor accent(0x4f, 0x9c, 0xf5);
constexpr QColor accentFill(0x2f, 0x50, 0x7c);
constexpr QColor selected(0xff, 0xa0, 0x3c);
constexpr QColor active(0xff, 0xd7, 0x8a);
constexpr QColor keyed(0xf2, 0xc9, 0x4c);
constexpr QColor animated(0x6f, 0xcf, 0x97);
constexpr QColor changed(0xff, 0x8a, 0x4c);
constexpr QColor marker(0xc0, 0x9c, 0xf5);
constexpr QColor sound(0x58, 0xc0, 0xc8);
constexpr QColor rig(0x4f, 0xd8, 0xc4);  ///< Joints that IK moves, and IK controls.
constexpr QColor cage(0x8f, 0xb8, 0xff); ///< The control grids of lattices and patches.
constexpr QColor plant(0xd6, 0x9c, 0xf0);
constexpr QColor flight(0x7c, 0xd4, 0xff); ///< Flights, and the centre of mass.
constexpr QColor recording(0xf0, 0x4a, 0x4a);

inline QColor faded(QColor color, double opacity)
{
    color.setAlphaF(static_cast<float>(color.alphaF() * opacity));
    return color;
}

inline QColor fromSrgb(const Vec3& color)
{
    return QColor::fromRgbF(float(color.x()), float(color.y()), float(color.z()));
}

} // namespace keyarc::colors

namespace keyarc {

/// Clamps to a million pixels, since QPainter misbehaves with points far outside the widget.
inline QPointF toPoint(const Vec2& pixel)
{
    return {std::clamp(pixel.x(), -1e6, 1e6), std::clamp(pixel.y(), -1e6, 1e6)};
}

inline Vec2 toVec(const QPointF& point)
{
    return {point.x(), point.y()};
}

} // namespace keyarc

#pragma once

#include "core/view/picking/Markers.h"

#include <QPainter>

namespace keyarc::overlays {

struct ColoredMarker {
    Marker marker;
    QColor color;
    bool emphasised = false;
};

void paintMarker(QPainter& painter, const ColoredMarker& colored);

/// Paints a view's markers. It keeps a picture of a crowd's, and paints again only where they have changed.
class MarkerLayer {
public:
    void paint(QPainter& painter, const std::vector<ColoredMarker>& markers);

private:
    /// What was painted, without the pose that it came from.
    struct Painted {
        std::size_t look = 0; ///< A hash.
        QRectF box;

        bool operator==(const Painted&) const = default;
    };

    QImage m_image;
    std::vector<Painted> m_painted;
};

} // namespace keyarc::overlays

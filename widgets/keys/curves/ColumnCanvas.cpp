#include "widgets/keys/curves/ColumnCanvas.h"

#include <algorithm>
#include <utility>

namespace keyarc {

ColumnCanvas::ColumnCanvas(QSize size)
    : m_size(size)
    , m_pixels(std::size_t(size.width()) * size.height())
{
}

void ColumnCanvas::setColor(const QColor& color)
{
    const QRgb ink = qPremultiply(color.rgba());
    m_ink = static_cast<uchar>(std::ranges::find(m_palette, ink) - m_palette.begin());
    if (m_ink == m_palette.size()) {
        m_palette.push_back(ink);
    }
}

void ColumnCanvas::fill(int column, double fromY, double toY)
{
    const double top = std::max(std::min(fromY, toY), 0.0);
    const double bottom = std::min(std::max(fromY, toY), m_size.height() - 0.5);
    if (top <= bottom && column >= 0 && column < m_size.width()) {
        const auto first = m_pixels.begin() + column * m_size.height();
        std::fill(first + static_cast<int>(top), first + static_cast<int>(bottom) + 1, m_ink);
    }
}

void ColumnCanvas::polyline(const QPolygonF& points)
{
    for (qsizetype index = 1; index < points.size(); ++index) {
        const QPointF from = points[index - 1];
        const QPointF to = points[index];
        const double slope = (to.y() - from.y()) / std::max(to.x() - from.x(), 1e-9);
        const int last = static_cast<int>(std::min<double>(to.x(), m_size.width()));
        int column = static_cast<int>(std::max(from.x(), 0.0));
        double y = from.x() < 0 ? from.y() - slope * from.x() : from.y();
        for (; column <= last && to.x() >= 0; ++column) {
            const double next =
                column == last && to.x() < m_size.width() ? to.y() : from.y() + slope * (column + 1 - from.x());
            fill(column, std::exchange(y, next), next);
        }
    }
}

void ColumnCanvas::dot(const QPointF& centre, int radius)
{
    for (int offset = -radius; offset <= radius; ++offset) {
        fill(static_cast<int>(centre.x()) + offset, centre.y() - radius, centre.y() + radius);
    }
}

void ColumnCanvas::paint(QPainter& painter) const
{
    QImage image(m_size, QImage::Format_ARGB32_Premultiplied);
    for (int row = 0; row < m_size.height(); ++row) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(row));
        for (int column = 0; column < m_size.width(); ++column) {
            line[column] = m_palette[m_pixels[column * m_size.height() + row]];
        }
    }
    painter.drawImage(0, 0, image);
}

} // namespace keyarc

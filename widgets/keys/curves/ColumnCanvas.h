#pragma once

#include <QPainter>
#include <vector>

namespace keyarc {

/// Draws hundreds of graphs in a few milliseconds, without antialiasing. A graph covers one vertical span in each pixel
/// column, so pixels are stored column-major, a byte each, and each span is one fill. Densely keyed curves are drawn
/// this way too, by pixel column rather than key by key.
class ColumnCanvas {
public:
    explicit ColumnCanvas(QSize size);

    void setColor(const QColor& color);
    void fill(int column, double fromY, double toY);
    /// Points ascend in x.
    void polyline(const QPolygonF& points);
    void dot(const QPointF& centre, int radius);
    void paint(QPainter& painter) const;

private:
    QSize m_size;
    std::vector<uchar> m_pixels;
    std::vector<QRgb> m_palette{0};
    uchar m_ink = 0;
};

} // namespace keyarc

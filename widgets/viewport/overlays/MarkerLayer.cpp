#include "widgets/viewport/overlays/MarkerLayer.h"

#include "widgets/controls/Colors.h"

namespace keyarc::overlays {

void paintMarker(QPainter& painter, const ColoredMarker& colored)
{
    const auto& [marker, color, emphasised] = colored;
    if (!marker.links.empty()) {
        painter.setPen(QPen(colors::faded(color, emphasised ? 0.9 : 0.45), 1, Qt::DotLine));
        std::ranges::for_each(
            marker.links, [&painter](const ScreenLine& link) { painter.drawLine(toPoint(link[0]), toPoint(link[1])); });
    }
    // One of the edge and the fill is dark and the other pale, so that a bone shows on any art.
    const QColor edge = qGray(color.rgb()) < 110 ? QColor(Qt::white) : color.darker(330);
    for (const auto& [from, to] : marker.bones) {
        const Vec2 along = to - from;
        if (!emphasised && along.norm() < 16) { // Its edges would hide its fill.
            painter.setPen(QPen(colors::faded(color, 0.8), 1));
            painter.drawLine(toPoint(from), toPoint(to));
            continue;
        }
        const Vec2 across = Vec2(-along.y(), along.x()).normalized() * std::clamp(along.norm() * 0.09, 1.0, 5.0);
        painter.setPen(QPen(colors::faded(edge, 0.9), 1));
        painter.setBrush(colors::faded(color, emphasised ? 0.85 : 0.6));
        painter.drawConvexPolygon(QPolygonF{toPoint(from), toPoint(from + 0.15 * along + across), toPoint(to),
                                            toPoint(from + 0.15 * along - across)});
    }
    // Qt's one-pixel lines snap their ends, which frays the short pieces of a curve.
    const bool shaped = marker.node->values.flag(Property::ControlShape);
    const QColor line = shaped && !emphasised && !marker.blend ? colors::faded(colors::keyed, color.alphaF()) : color;
    painter.setPen(marker.node->shape || shaped
                       ? QPen(line, (emphasised ? 2 : 1.4) + (shaped ? 0.5 : 0), Qt::SolidLine, Qt::FlatCap)
                       : QPen(color, emphasised || marker.blend ? 1.6 : 1));
    for (const auto& [from, to] : marker.lines) {
        painter.drawLine(toPoint(from), toPoint(to));
    }
    if (marker.node->node->type == NodeType::Joint) {
        painter.setPen(QPen(colors::faded(edge, color.alphaF()), 1));
        painter.setBrush(color);
        // Dots shrink with their bones, or a hand would be a heap of them.
        const double radius = emphasised ? 4 : std::clamp(marker.room / 5, 1.0, 2.8);
        radius < 2 ? painter.fillRect(
                         QRectF(toPoint(marker.origin.array() - 0.85 * radius), 1.7 * QSizeF(radius, radius)), color)
                   : painter.drawEllipse(toPoint(marker.origin), radius, radius);
    }
}

void MarkerLayer::paint(QPainter& painter, const std::vector<ColoredMarker>& markers)
{
    constexpr std::size_t crowd = 200;
    if (markers.size() < crowd) {
        *this = {};
        std::ranges::for_each(markers, [&](const ColoredMarker& marker) { paintMarker(painter, marker); });
        return;
    }
    std::vector<Painted> painted;
    for (const auto& [marker, color, emphasised] : markers) {
        Box2 box(marker.origin);
        std::size_t look = qHashMulti(0, marker.node->node->id, color.rgba(), emphasised, marker.blend.has_value(),
                                      marker.room, marker.origin.x(), marker.origin.y());
        for (const auto* lines : {&marker.bones, &marker.links, &marker.lines}) {
            look = qHashBits(lines->data(), lines->size() * sizeof(ScreenLine), look);
            std::ranges::for_each(*lines, [&](const ScreenLine& line) { box.extend(line[0]).extend(line[1]); });
        }
        constexpr double margin = 7; // Half of the widest bone, and its edge.
        painted.push_back({look, QRectF(toPoint(box.min().array() - margin), toPoint(box.max().array() + margin))});
    }

    const QRect whole(0, 0, painter.device()->width(), painter.device()->height());
    const double ratio = painter.device()->devicePixelRatioF();
    QRectF changed;
    if (m_image.size() != whole.size() * ratio || m_painted.size() != painted.size()) {
        m_image = QImage(whole.size() * ratio, QImage::Format_ARGB32_Premultiplied);
        m_image.setDevicePixelRatio(ratio);
        changed = whole;
    }
    for (std::size_t index = 0; index < std::min(painted.size(), m_painted.size()); ++index) {
        changed |= painted[index] == m_painted[index] ? QRectF() : painted[index].box | m_painted[index].box;
    }
    if (const QRect stale = (changed & whole).toAlignedRect(); !stale.isEmpty()) {
        QPainter own(&m_image);
        own.setClipRect(stale);
        own.setCompositionMode(QPainter::CompositionMode_Source);
        own.fillRect(whole, Qt::transparent);
        own.setCompositionMode(QPainter::CompositionMode_SourceOver);
        own.setRenderHint(QPainter::Antialiasing);
        for (std::size_t index = 0; index < markers.size(); ++index) {
            painted[index].box.intersects(stale) ? paintMarker(own, markers[index]) : void();
        }
    }
    m_painted = std::move(painted);
    painter.drawImage(0, 0, m_image);
}

} // namespace keyarc::overlays

#include "widgets/keys/ValueGrid.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

namespace keyarc {
namespace {

/// The values that get a line.
std::vector<double> ticksOf(QSize size, const Axis& value)
{
    const double spacing = std::clamp((size.height() - TimeView::rulerHeight) / 7.0, 16.0, 30.0); // Two, in a low view.
    const double step = roundStep(-spacing / value.scale);
    std::vector<double> ticks;
    for (auto tick = std::llround(value.numberAt(size.height()) / step);
         value.pixelOf(static_cast<double>(tick) * step) > TimeView::rulerHeight; ++tick) {
        ticks.push_back(static_cast<double>(tick) * step);
    }
    return ticks;
}

} // namespace

Quantity quantityOf(const LineId& id)
{
    const PropertyInfo& info = infoOf(id.channel.address.property);
    if (info.id == Property::Progress && id.line == speedLine) {
        return Quantity::Speed;
    }
    return info.isAngular() || info.unit == "°" ? Quantity::Degrees : Quantity::Plain;
}

Gains gainsFor(const std::map<Quantity, double>& magnitudes)
{
    // What is still all but zero gets the room that a first drag will want.
    const auto usable = [](const auto& entry) {
        const double usual = entry.first == Quantity::Degrees ? 45 : 1;
        return entry.second < usual / 100 ? usual : entry.second;
    };
    Gains gains;
    for (const auto& entry : magnitudes) {
        const double gain = gains.empty() ? 1 : roundStep(usable(entry) / usable(*magnitudes.begin()) / 1.5);
        gains[entry.first] = gain;
    }
    return gains;
}

void paintValueLines(QPainter& painter, QSize size, const Axis& value)
{
    for (const double tick : ticksOf(size, value)) {
        painter.fillRect(QRectF(0, std::floor(value.pixelOf(tick)), size.width(), 1),
                         colors::faded(colors::line, tick == 0 ? 1 : 0.45));
    }
}

void paintValueLabels(QPainter& painter, QSize size, const Axis& value, const Gains& gains, Qt::Edge edge)
{
    static const QStringList units{"", "°", "/s"};
    painter.setPen(colors::dimText);
    for (const double tick : ticksOf(size, value)) {
        const double y = std::floor(value.pixelOf(tick));
        if (y <= TimeView::rulerHeight + 8 || y >= size.height() - 8) {
            continue;
        }
        QStringList numbers;
        for (const auto& [quantity, gain] : gains) {
            numbers << formatNumber(tick * gain, 9) + units[static_cast<int>(quantity)];
        }
        const QString text = (edge == Qt::LeftEdge ? numbers.mid(0, 1) : numbers.mid(1)).join("   ");
        const int wide = text.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(text) + 12;
        const QRectF box(edge == Qt::LeftEdge ? 0 : size.width() - wide, y - 8, wide, 16);
        painter.fillRect(box, colors::well.darker(125));
        painter.drawText(box, Qt::AlignCenter, text);
    }
}

} // namespace keyarc

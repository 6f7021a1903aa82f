#include "widgets/keys/curves/ValueGrid.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

namespace keyarc {
namespace {

/// The values at which grid lines are drawn.
std::vector<double> ticksOf(QSize size, const Axis& value)
{
    // Closer in a short view, so that it still has two lines.
    const double spacing = std::clamp((size.height() - TimeView::rulerHeight) / 7.0, 16.0, 30.0);
    const double step = roundStep(-spacing / value.scale);
    std::vector<double> ticks;
    for (auto tick = std::llround(value.numberAt(size.height()) / step);
         value.pixelOf(static_cast<double>(tick) * step) > TimeView::rulerHeight; ++tick) {
        ticks.push_back(static_cast<double>(tick) * step);
    }
    return ticks;
}

struct ValueLabel {
    double top; ///< Of a row that is `valueLabelHeight` high.
    QString left;
    QString right;
};

constexpr int valueLabelHeight = 16;
constexpr int valueLabelMargin = 6;

std::vector<ValueLabel> valueLabelsOf(QSize size, const Axis& value, const Gains& gains)
{
    static const QStringList units{"", "°", "/s"};
    std::vector<ValueLabel> labels;
    for (const double tick : ticksOf(size, value)) {
        QStringList numbers;
        for (const auto& [quantity, gain] : gains) {
            numbers << formatNumber(tick * gain, 9) + units[static_cast<int>(quantity)];
        }
        const double top = std::floor(value.pixelOf(tick)) - valueLabelHeight / 2.0;
        if (top > TimeView::rulerHeight && top + valueLabelHeight < size.height() && !numbers.isEmpty()) {
            labels.push_back({top, numbers.front(), numbers.mid(1).join("   ")});
        }
    }
    return labels;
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
    // A quantity that is still almost zero gets a typical range, to leave room for the first drag.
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

void paintValueLabels(QPainter& painter, QSize size, const Axis& value, const Gains& gains)
{
    painter.setPen(colors::dimText);
    for (const ValueLabel& label : valueLabelsOf(size, value, gains)) {
        const QRectF box(0, label.top, painter.fontMetrics().horizontalAdvance(label.left) + 2 * valueLabelMargin,
                         valueLabelHeight);
        painter.fillRect(box, colors::well.darker(125));
        painter.drawText(box, Qt::AlignCenter, label.left);
    }
}

int valueGutterWidth(const QFontMetrics& metrics, QSize size, const Axis& value, const Gains& gains)
{
    int widest = 0;
    for (const ValueLabel& label : valueLabelsOf(size, value, gains)) {
        widest = std::max(widest, metrics.horizontalAdvance(label.right));
    }
    return widest == 0 ? 0 : widest + 2 * valueLabelMargin;
}

void paintValueGutter(QPainter& painter, QSize size, const Axis& value, const Gains& gains)
{
    const int wide = valueGutterWidth(painter.fontMetrics(), size, value, gains);
    if (wide == 0) {
        return;
    }
    const int left = size.width() - wide;
    painter.fillRect(left, 0, wide, size.height(), colors::window);
    painter.fillRect(left, 0, 1, size.height(), colors::line);
    painter.setPen(colors::dimText);
    for (const ValueLabel& label : valueLabelsOf(size, value, gains)) {
        painter.drawText(QRectF(left, label.top, wide - 4, valueLabelHeight), Qt::AlignRight | Qt::AlignVCenter,
                         label.right);
    }
}

} // namespace keyarc

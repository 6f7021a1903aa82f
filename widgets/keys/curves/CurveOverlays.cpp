#include "widgets/keys/curves/CurveOverlays.h"

#include "core/base/Numbers.h"
#include "core/view/blur/Rates.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/SceneFields.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr int mostPlots = 18;
constexpr int spacing = 3; // Pixels between samples.

/// Numbers at evenly spaced pixel columns.
using Readings = std::vector<double>;

Readings traceOf(const Plot& plot, int width, const std::function<double(double frame)>& at)
{
    Readings trace;
    for (int column = 0; column < width + spacing; column += spacing) {
        trace.push_back(at(plot.time.numberAt(column)));
    }
    return trace;
}

QPolygonF pointsOf(const Readings& trace, const Axis& axis)
{
    QPolygonF points;
    for (const double number : trace) {
        points << toPoint({static_cast<double>(points.size() * spacing), axis.pixelOf(number)});
    }
    return points;
}

double peakOf(const Readings& trace)
{
    return std::abs(std::ranges::max(trace, {}, [](double number) { return std::abs(number); }));
}

bool isDense(const Plot& plot, int width)
{
    const auto [first, last] = plot.keysBetween(0, width);
    return last - first > width;
}

class Overlays {
public:
    Overlays(QPainter& painter, QSize size, const SceneEditor& editor)
        : m_painter(painter)
        , m_size(size)
        , m_editor(editor)
    {
    }

    void paintCopies(const Plot& plot) const
    {
        const Clip& clip = m_editor.clip();
        const ChannelId& id = plot.id.channel;
        Channel channel = clip.channels.at(id);
        if (channel.noise) {
            const Track track{id, plot.graph->curve(), channel.noise, {}, clip.period()};
            paintLine(plot, QPen(colors::faded(Channels::color(plot.id), 0.55), 1), [&](double frame) {
                return plot.graph->shown(track.at(plot.graph->ownFrame(frame)), frame)[plot.id.line];
            });
        }
        const EditorState* start = m_editor.gestureStart();
        const Clip& old = start ? *start->document.clips[start->clip] : clip;
        if (const Channel* was = old.channel(id); was && !isDense(plot, m_size.width())
            && (!was->curve.keys.isSharedWith(channel.curve.keys) || was->offset != channel.offset)) {
            paintCurve(plot, playedCurve(old, id), colors::faded(colors::dimText, 0.6));
        }
        if (channel.frozen) {
            channel.curve = *channel.frozen;
            paintCurve(plot, playedCurve(clip, id, channel), colors::faded(colors::text, 0.65));
        }
    }

    /// Draws velocities or accelerations, each scaled to its own peak. Their baseline is the value axis's zero if there
    /// is room, or else the middle of the view.
    void paintRates(std::span<const Plot> plots, double Rates::* rate, Qt::PenStyle style, const QString& name,
                    const QString& per)
    {
        const double top = TimeView::rulerHeight + m_painter.fontMetrics().height(); // Below the legend.
        const double centre = (top + m_size.height()) / 2;
        const double zero = plots.empty() ? centre : plots.front().value.pixelOf(0);
        const double middle = std::abs(zero - centre) < (centre - top) / 2 ? zero : centre;
        m_painter.fillRect(QRectF(0, middle, m_size.width(), 1), colors::faded(colors::dimText, 0.25));
        const double fps = m_editor.document().fps;
        QString peaks;
        for (const Plot& plot : plots) {
            const Readings trace = traceOf(
                plot, m_size.width(), [&](double frame) { return ratesAt(*plot.graph, plot.id.line, frame).*rate; });
            if (const double peak = peakOf(trace); peak > 1e-6) {
                m_painter.setPen(QPen(Channels::color(plot.id).lighter(135), 1, style));
                const double scale = -0.9 * std::min(middle - top, m_size.height() - middle) / peak;
                m_painter.drawPolyline(pointsOf(trace, {-middle / scale, scale}));
                const double inSeconds = peak * (rate == &Rates::velocity ? fps : fps * fps);
                peaks = plots.size() > 1
                    ? ", each to its own scale"
                    : ", up to " + formatNumber(inSeconds, 2) + infoOf(plot.id.channel.address.property).unit + per;
            }
        }
        m_legend << name + peaks;
    }

    void paintBreaks(std::span<const Plot> plots, bool ofAcceleration)
    {
        for (const Plot& plot : plots) {
            const auto [first, last] = plot.keysBetween(0, m_size.width());
            for (int index = first; index < last && 8 * (last - first) < m_size.width(); ++index) {
                const Break kind = breakAt(*plot.graph, plot.id.line, index);
                const QPointF at = toPoint(plot.keyPixel(index)) + QPointF(0, 9);
                m_painter.setPen(QPen(kind == Break::Acceleration ? colors::active : colors::recording, 1.2));
                m_painter.setBrush(kind == Break::Acceleration ? QBrush() : QBrush(colors::recording));
                if (kind == Break::Value) {
                    m_painter.drawRect(QRectF(at + QPointF(-3, 1), QSizeF(6, 6)));
                } else if (kind == Break::Velocity || (kind == Break::Acceleration && ofAcceleration)) {
                    m_painter.drawPolygon(QPolygonF({at, at + QPointF(4, 7), at + QPointF(-4, 7)}));
                }
            }
        }
        m_legend << QString("Jumps in:  ■ value   ▲ velocity") + (ofAcceleration ? "   △ acceleration" : "");
    }

    /// Draws angular speeds along the bottom of the view, all on one scale.
    void paintAngularSpeeds(std::span<const Plot> plots)
    {
        std::map<ChannelId, Readings> traces;
        double peak = 0;
        for (const Plot& plot : plots) {
            if (plot.graph->isRotation() && !isDense(plot, m_size.width()) && !traces.contains(plot.id.channel)) {
                const auto speed = [&](double frame) { return angularSpeed(plot.graph->curve(), frame); };
                peak = std::max(peak, peakOf(traces[plot.id.channel] = traceOf(plot, m_size.width(), speed)));
            }
        }
        if (peak * m_editor.document().fps < 0.5) {
            return;
        }
        const double scale = -0.25 * m_size.height() / peak;
        for (const Readings& trace : traces | std::views::values) {
            const QPolygonF points = pointsOf(trace, {-m_size.height() / scale, scale});
            for (const QPointF& point : points) {
                m_painter.fillRect(QRectF(point, QPointF(point.x() + spacing, m_size.height())).toRect(),
                                   colors::faded(colors::text, 0.07));
            }
            m_painter.setPen(QPen(colors::faded(colors::text, 0.3), 1));
            m_painter.drawPolyline(points);
        }
        m_legend << QString("Shaded: angular speed, up to %1°/s").arg(formatNumber(peak * m_editor.document().fps, 0));
    }

    /// Labels each key whose value stands for something with a name, such as a camera.
    void paintNames(const Plot& plot) const
    {
        const PropertyInfo& info = infoOf(plot.id.channel.address.property);
        const auto [first, last] = plot.keysBetween(0, m_size.width());
        m_painter.setPen(Channels::color(plot.id).lighter(120));
        for (int index = first; index < last && info.isDiscrete(); ++index) {
            const Vec2 key = plot.keyPixel(index);
            const int room =
                static_cast<int>((index + 1 < last ? plot.keyPixel(index + 1).x() : m_size.width()) - key.x()) - 10;
            const QString name = nameOfValue(m_editor.document(), info, static_cast<int>(plot.graph->values(0)[index]));
            if (room > 16) {
                m_painter.drawText(toPoint(key + Vec2(7, -6)),
                                   m_painter.fontMetrics().elidedText(name.left(60), Qt::ElideRight, room));
            }
        }
    }

    void paintPins(const Plot& plot) const
    {
        const auto [first, last] = plot.keysBetween(0, m_size.width());
        m_painter.setPen(QPen(colors::text, 1));
        m_painter.setBrush(Qt::NoBrush);
        for (int index = first; index < last && plot.graph->isProgress(); ++index) {
            if (plot.graph->curve().keys.style(index).anchor) {
                m_painter.drawEllipse(toPoint(plot.keyPixel(index)), 8, 8);
            }
        }
    }

    void paintLegend() const
    {
        m_painter.setPen(colors::dimText);
        const double right = std::min(m_size.width() - 56.0, m_painter.clipBoundingRect().right() - 8);
        m_painter.drawText(QRectF(0, TimeView::rulerHeight + 1, right, m_size.height()), Qt::AlignRight | Qt::AlignTop,
                           m_legend.join("     "));
    }

private:
    void paintLine(const Plot& plot, const QPen& pen, const std::function<double(double)>& at) const
    {
        m_painter.setPen(pen);
        m_painter.drawPolyline(pointsOf(traceOf(plot, m_size.width(), at), plot.value));
    }

    void paintCurve(const Plot& plot, const Curve& curve, const QColor& color) const
    {
        // The timing line is measured from a curve's own keys, so it needs a graph of `curve` itself.
        const auto own =
            plot.id.line == timingLine ? std::make_shared<const Graph>(curve, plot.graph->order()) : plot.graph;
        paintLine(plot, QPen(color, 1),
                  [&](double frame) { return own->shown(evaluate(curve, own->ownFrame(frame)), frame)[plot.id.line]; });
    }

    QPainter& m_painter;
    QSize m_size;
    const SceneEditor& m_editor;
    QStringList m_legend;
};

} // namespace

void paintOverlays(QPainter& painter, QSize size, std::span<const Plot> plots, const SceneEditor& editor,
                   const KeyOptions& options)
{
    std::vector<Plot> few;
    std::ranges::copy_if(plots, std::back_inserter(few), [&](const Plot& plot) {
        return plots.size() <= mostPlots || editor.selection().keys.contains(plot.id.channel);
    });
    few.resize(few.size() > mostPlots ? 0 : few.size());

    painter.save();
    // Where keys are closer than a pixel the samples zigzag, which is slow to antialias.
    painter.setRenderHint(QPainter::Antialiasing,
                          std::ranges::none_of(few, [&](const Plot& plot) { return isDense(plot, size.width()); }));
    Overlays overlays(painter, size, editor);
    overlays.paintAngularSpeeds(few);
    std::ranges::for_each(few, [&](const Plot& plot) {
        overlays.paintCopies(plot);
        overlays.paintPins(plot);
        overlays.paintNames(plot);
    });
    if (options.velocity) {
        overlays.paintRates(few, &Rates::velocity, Qt::DashDotLine, "Dash-dot: velocity", "/s");
    }
    if (options.acceleration) {
        overlays.paintRates(few, &Rates::acceleration, Qt::DotLine, "Dotted: acceleration", "/s²");
    }
    if (options.velocity || options.acceleration) {
        overlays.paintBreaks(few, options.acceleration);
    }
    overlays.paintLegend();
    painter.restore();
}

} // namespace keyarc

#include "widgets/keys/curves/CurvePainter.h"

#include "widgets/controls/Colors.h"
#include "widgets/keys/curves/ColumnCanvas.h"

#include <QPainter>
#include <ranges>
#include <utility>

namespace keyarc {
namespace {

constexpr double sampleSpacing = 3; // Pixels.

using Samples = std::vector<std::pair<double, Vec4>>;

/// The visible part of one graph, shared by its lines.
struct Trace {
    Samples before; ///< Extrapolated.
    Samples keyed;
    Samples after;
    /// In place of `keyed`, where keys are too close to tell apart: the first key in each pixel column, and one more.
    std::vector<int> columns;
    int firstKey = 0;
    int lastKey = 0; ///< One past.

    [[nodiscard]] bool isDense() const { return !columns.empty(); }
};

void sampleSpan(Samples& samples, const Plot& plot, double from, double to, int width, double spacing)
{
    const double first = std::max(from, plot.time.numberAt(-sampleSpacing));
    const double last = std::min(to, plot.time.numberAt(width + sampleSpacing));
    const int steps = static_cast<int>(std::max((last - first) * plot.time.scale / spacing, 0.0));
    for (int step = first == from ? 1 : 0; step < steps + (last == to ? 0 : 1) && steps > 0; ++step) {
        const double frame = std::lerp(first, last, static_cast<double>(step) / steps);
        samples.emplace_back(frame, plot.graph->at(frame));
    }
}

Samples extrapolation(const Plot& plot, Side side, int width, double spacing)
{
    const Graph& graph = *plot.graph;
    const int end = side == Side::In ? 0 : graph.curve().keys.size() - 1;
    const double key = graph.frames()[end];
    const double edge = plot.time.numberAt(side == Side::In ? -sampleSpacing : width + sampleSpacing);
    if (side == Side::In ? edge >= key : edge <= key) {
        return {};
    }
    const auto [from, to] = std::minmax({key, edge});
    const double first = std::max(from, plot.time.numberAt(-sampleSpacing));
    const double last = std::min(to, plot.time.numberAt(width + sampleSpacing));
    Samples samples{{first, graph.at(first)}};
    if ((side == Side::In ? graph.curve().before : graph.curve().after) != Extrapolation::Constant) {
        sampleSpan(samples, plot, first, last, width, spacing);
    } else {
        // With constant extrapolation, a speed line drops to zero right at the end key.
        samples.emplace_back(side == Side::In ? last : first, graph.at(side == Side::In ? edge - 1 : edge + 1));
    }
    samples.emplace_back(last, graph.at(last));
    return samples;
}

Trace traceOf(const Plot& plot, int width, double spacing)
{
    const Graph& graph = *plot.graph;
    const auto& frames = graph.frames();
    Trace trace{extrapolation(plot, Side::In, width, spacing), {}, extrapolation(plot, Side::Out, width, spacing)};
    std::tie(trace.firstKey, trace.lastKey) = plot.keysBetween(-5, width + 5);
    if (trace.lastKey - trace.firstKey > width) {
        auto at = frames.begin();
        for (int column = 0; column <= width; ++column) {
            at = std::find_if(at, frames.end(),
                              [edge = plot.time.numberAt(column)](double frame) { return frame >= edge; });
            trace.columns.push_back(static_cast<int>(at - frames.begin()));
        }
        return trace;
    }
    const int last = std::min<int>(trace.lastKey, static_cast<int>(frames.size()) - 1);
    for (int index = std::max(trace.firstKey - 1, 0); index <= last; ++index) {
        trace.keyed.emplace_back(frames[index], graph.keyValues(index));
        const Interpolation interpolation = graph.curve().keys.style(index).interpolation;
        if (index < last && interpolation == Interpolation::Step) {
            trace.keyed.emplace_back(frames[index + 1], graph.keyValues(index));
        } else if (index < last) {
            sampleSpan(trace.keyed, plot, frames[index], frames[index + 1], width, spacing);
        }
    }
    return trace;
}

QPolygonF polylineOf(const Plot& plot, const Samples& samples)
{
    QPolygonF points;
    points.reserve(std::ssize(samples));
    for (const auto& [frame, values] : samples) {
        points.append(toPoint(plot.pixelOf(frame, values[plot.id.line])));
    }
    return points;
}

QColor lineColor(const Plot& plot)
{
    return colors::faded(Channels::color(plot.id), plot.editable && !plot.muted ? 1 : 0.4);
}

/// Calls `visit` with the pixel of each key in view, and whether it is selected.
template <class Visit>
void forEachKey(const Plot& plot, const Trace& trace, const QList<double>& selected, Visit visit)
{
    auto next = selected.begin();
    for (int index = trace.firstKey; index < trace.lastKey; ++index) {
        const double frame = plot.graph->ownFrames()[index];
        next = std::find_if(next, selected.end(), [frame](double at) { return at >= frame; });
        visit(toPoint(plot.keyPixel(index)), next != selected.end() && *next == frame);
    }
}

/// Fills each pixel column over the value range of its keys, extended to the previous key so that the line has no gaps.
void fillColumns(ColumnCanvas& canvas, const Plot& plot, const Trace& trace, const QList<double>& selected)
{
    const std::vector<double>& values = plot.graph->values(plot.id.line);
    const std::vector<double>& frames = plot.graph->ownFrames();
    const bool allSelected = selected.size() == std::ssize(frames);
    auto next = selected.begin();
    std::optional<bool> lit;
    for (int column = 0; column + 1 < std::ssize(trace.columns); ++column) {
        const int first = trace.columns[column];
        const int last = trace.columns[column + 1];
        if (first == last) {
            if (first > 0 && first < std::ssize(values)) {
                const double y = plot.value.pixelOf(plot.graph->at(plot.time.numberAt(column))[plot.id.line]);
                canvas.fill(column, y, y);
            }
            continue;
        }
        next = allSelected ? next : std::lower_bound(next, selected.end(), frames[first]);
        const bool holdsSelected = allSelected || (next != selected.end() && *next <= frames[last - 1]);
        if (std::exchange(lit, holdsSelected) != holdsSelected) {
            canvas.setColor(holdsSelected ? colors::selected : lineColor(plot));
        }
        const int from = first - (column > 0 && trace.columns[column - 1] < first ? 1 : 0);
        const Eigen::Map<const Eigen::VectorXd> run(&values[from], last - from);
        canvas.fill(column, plot.value.pixelOf(run.minCoeff()), plot.value.pixelOf(run.maxCoeff()));
    }
}

void paintPlainly(ColumnCanvas& canvas, const Plot& plot, const Trace& trace, const QList<double>& selected, int width)
{
    canvas.setColor(colors::faded(lineColor(plot), 0.35));
    canvas.polyline(polylineOf(plot, trace.before));
    canvas.polyline(polylineOf(plot, trace.after));
    canvas.setColor(lineColor(plot));
    if (trace.isDense()) {
        fillColumns(canvas, plot, trace, selected);
        return;
    }
    canvas.polyline(polylineOf(plot, trace.keyed));
    const int radius = 4 * (trace.lastKey - trace.firstKey) > width ? 0 : 1;
    if (radius > 0) {
        forEachKey(plot, trace, {}, [&](const QPointF& point, bool) { canvas.dot(point, radius); });
    }
    canvas.setColor(colors::selected);
    if (!selected.isEmpty()) {
        forEachKey(plot, trace, selected,
                   [&](const QPointF& point, bool chosen) { chosen ? canvas.dot(point, radius) : void(); });
    }
}

void paintLine(QPainter& painter, const Plot& plot, const Trace& trace, bool emphasised)
{
    painter.setPen(QPen(colors::faded(lineColor(plot), 0.6), 1, Qt::DashLine));
    painter.drawPolyline(polylineOf(plot, trace.before));
    painter.drawPolyline(polylineOf(plot, trace.after));
    Samples played;
    std::ranges::copy_if(trace.before, std::back_inserter(played),
                         [&](const auto& sample) { return sample.first >= plot.cycleStart.value_or(HUGE_VAL); });
    const QPolygonF points = polylineOf(plot, played) + polylineOf(plot, trace.keyed);
    // Two hairlines are many times quicker than one wide stroke.
    painter.setPen(QPen(emphasised ? lineColor(plot).lighter(115) : lineColor(plot), 1));
    const double spread = emphasised ? 0.4 : 0.15;
    painter.drawPolyline(points.translated(-spread, -spread));
    painter.drawPolyline(points.translated(spread, spread));
}

void paintKeys(QPainter& painter, const Plot& plot, const Trace& trace, const QList<double>& selected, int width)
{
    const double radius = std::clamp(0.6 * width / std::max(trace.lastKey - trace.firstKey, 1), 1.5, 4.5);
    forEachKey(plot, trace, selected, [&](const QPointF& point, bool chosen) {
        if (radius < 3) {
            painter.fillRect(QRectF(point - QPointF(1, 1), QSizeF(2, 2)).adjusted(0, 0, chosen, chosen),
                             chosen ? colors::selected : lineColor(plot).lighter(120));
            return;
        }
        painter.setPen(QPen(chosen ? Qt::white : colors::well, 1));
        painter.setBrush(chosen ? colors::selected : lineColor(plot).lighter(120));
        paintDiamond(painter, point, radius + (chosen ? 1 : 0));
    });
}

void paintHandles(QPainter& painter, std::span<const Plot> plots, const KeySelection& selection)
{
    for (const HandleRef& handle : shownHandles(plots, selection)) {
        const Plot& plot = plots[handle.plot];
        const KeyShape shape = plot.graph->curve().keys.shape(handle.index);
        const QPointF tip = toPoint(plot.handlePixel(handle.index, handle.side));
        painter.setPen(QPen(colors::active, 1, shape.broken ? Qt::DashLine : Qt::SolidLine));
        painter.drawLine(toPoint(plot.keyPixel(handle.index)), tip);
        // A filled tip is a free tangent, and a hollow one is computed. A round tip is weighted, and a square one is
        // not.
        painter.setPen(QPen(colors::active, 1.2));
        painter.setBrush(shape.tangent == Tangent::Free ? colors::active : colors::well);
        shape.weighted ? painter.drawEllipse(tip, 3.2, 3.2)
                       : painter.drawRect(QRectF(tip - QPointF(2.5, 2.5), QSizeF(5, 5)));
    }
}

} // namespace

void paintPlots(QPainter& painter, QSize size, std::span<const Plot> plots, const KeySelection& selection)
{
    std::map<const Graph*, Trace> traces;
    std::size_t effort = 0;
    const double spacing =
        std::clamp(static_cast<double>(plots.size()) / 12, plots.size() < 8 ? 1.5 : sampleSpacing, 16.0);
    for (const Plot& plot : plots) {
        if (!traces.contains(plot.graph.get())) {
            traces[plot.graph.get()] = traceOf(plot, size.width(), spacing);
        }
        const Trace& trace = traces[plot.graph.get()];
        effort += trace.keyed.size() + trace.before.size() + trace.after.size()
            + 6 * std::size_t(trace.isDense() ? 0 : trace.lastKey - trace.firstKey);
    }
    const auto isFine = [&](const Plot& plot) { return effort < 16'000 && !traces[plot.graph.get()].isDense(); };

    if (!std::ranges::all_of(plots, isFine)) {
        ColumnCanvas canvas(size);
        for (const Plot& plot : plots | std::views::filter(std::not_fn(isFine))) {
            paintPlainly(canvas, plot, traces[plot.graph.get()], selection.value(plot.id.channel), size.width());
        }
        canvas.paint(painter);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Plot& plot : plots | std::views::filter(isFine)) {
        paintLine(painter, plot, traces[plot.graph.get()], selection.contains(plot.id.channel));
    }
    paintHandles(painter, plots, selection);
    painter.setClipping(false);
    for (const bool selected : {false, true}) {
        for (const Plot& plot : plots | std::views::filter(isFine)) {
            if (selection.contains(plot.id.channel) == selected) {
                paintKeys(painter, plot, traces[plot.graph.get()], selection.value(plot.id.channel), size.width());
            }
        }
    }
}

} // namespace keyarc

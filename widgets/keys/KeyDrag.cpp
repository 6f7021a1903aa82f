#include "widgets/keys/KeyDrag.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

#include <ranges>

namespace keyarc {

KeyDrag::KeyDrag(KeyView& view, KeyGesture gesture)
    : EditDrag(view.editor(),
               QStringList{"Move keys", "Duplicate keys", "Scale keys"}.at(static_cast<int>(gesture.motion)))
    , m_view(view)
    , m_gesture(std::move(gesture))
{
}

void KeyDrag::start()
{
    if (!without(m_gesture.grabbed, editor().selection().keys).isEmpty()) {
        m_view.select(m_gesture.grabbed, SelectMode::Replace);
    } else {
        m_view.select({}, SelectMode::Add); // Deselects the keys that the view does not show.
    }
    if (const KeySelection& keys = m_gesture.grabbed.isEmpty() ? editor().selection().keys : m_gesture.grabbed;
        !keys.isEmpty()) {
        m_lead = keys.firstKey();
        m_leadFrame = editor().clip().shownFrame(m_lead.address, keys.first().front());
    }
    // On a quaternion, a move changes only the grabbed angle, and a scale changes every angle that is shown.
    const bool movesAngle = m_lead.address.property == Property::Orientation
        || m_lead.address.property == Property::Progress || m_gesture.grabbed.isEmpty();
    for (const Plot& plot : m_view.plots()) {
        if (plot.id.line != timingLine
            && ((m_gesture.motion == KeyMotion::Scale && !plot.graph->isProgress()) || !plot.graph->hasSeveralLines()
                || (movesAngle && plot.id.line == m_view.activeLine()))) {
            m_plots.emplace(plot.id.channel, plot);
        }
    }
    EditDrag::start();
}

void KeyDrag::key(const QKeyEvent& event)
{
    m_typed.take(event);
    if (const int axis = event.key() - Qt::Key_X;
        (axis == 0 || (axis == 1 && m_view.hasValues())) && !event.isAutoRepeat()) {
        const bool frees = m_gesture.axis == axis && m_gesture.motion == KeyMotion::Move;
        m_gesture.axis = frees ? std::nullopt : std::optional(axis);
    }
}

void KeyDrag::move(const Pointer& pointer)
{
    m_gesture.motion == KeyMotion::Scale ? scale(pointer) : translate(pointer);
}

void KeyDrag::translate(const Pointer& pointer)
{
    Vec2 pixels = pointer.position - m_gesture.press;
    if (m_gesture.axis || pointer.shift()) {
        pixels[1 - m_gesture.axis.value_or(std::abs(pixels.x()) >= std::abs(pixels.y()) ? 0 : 1)] = 0;
    }
    const double wanted = pixels.x() / m_view.timeAxis().scale;
    double frames = editor().snapFrame(wanted) == 0 ? 0 : editor().snapFrame(m_leadFrame + wanted) - m_leadFrame;
    ValueMap values = [&](const Plot& plot, double value) { return value + pixels.y() / plot.value.scale; };

    const auto lead = m_plots.find(m_lead);
    const double value = lead == m_plots.end() ? 0 : lead->second.graph->at(m_leadFrame)[lead->second.id.line];
    if (const auto typed = m_typed.value()) {
        frames = m_gesture.axis == 1 ? 0 : *typed;
        pixels.y() = m_gesture.axis == 1 ? 1 : 0;
        values = [rise = pixels.y() * *typed](const Plot&, double old) { return old + rise; };
    } else if (pointer.control() && pixels.y() != 0 && lead != m_plots.end()) {
        const Plot& plot = lead->second;
        pixels.y() = (snapped(values(plot, value), roundStep(-10 / plot.value.scale)) - value) * plot.value.scale;
    }
    apply({.shift = frames}, pixels.y() != 0 ? values : ValueMap(), 1);
    m_readout =
        QString("Frame %1 (%2%3)").arg(formatNumber(m_leadFrame + frames), frames < 0 ? "" : "+", formatNumber(frames));
    if (lead != m_plots.end()) {
        m_readout += ", value " + formatNumber(values(lead->second, value));
    }
}

void KeyDrag::scale(const Pointer& pointer)
{
    const int axis = m_gesture.axis.value_or(0);
    const double pivot = axis == 0 ? m_view.timeAxis().pixelOf(m_gesture.pivotFrame) : m_gesture.pivotHeight;
    const double arm = m_gesture.arm[axis] - pivot;
    double factor = 1 + (pointer.position - m_gesture.press)[axis] / (std::abs(arm) < 1 ? 100 : arm);
    factor = m_typed.value().value_or(pointer.control() ? snapped(factor, 0.1) : factor);
    m_readout = QString("%1 %2%").arg(axis == 0 ? "Time" : "Value", formatNumber(100 * factor, 1));
    if (axis == 0) {
        apply({m_gesture.pivotFrame, factor, 0, !editor().subFrames() && factor != 1}, {}, 1);
        m_readout += " about frame " + formatNumber(m_gesture.pivotFrame);
    } else {
        apply(
            {}, [&](const Plot& plot, double value) { return std::lerp(plot.value.numberAt(pivot), value, factor); },
            factor);
    }
}

void KeyDrag::apply(const TimeMap& time, const ValueMap& values, double stretch)
{
    const auto reshape = [&](const ChannelId& id, const Curve& curve, int index) {
        const auto [first, last] = m_plots.equal_range(id);
        if (!values || first == last) {
            return curve.keys.key(index);
        }
        const Graph& graph = *first->second.graph;
        Vec3 numbers = graph.keyValues(index).head<3>();
        Vec3 stretches = Vec3::Ones();
        for (const auto& [channel, plot] : std::ranges::subrange(first, last)) {
            numbers[plot.id.line] = values(plot, numbers[plot.id.line]);
            stretches[plot.id.line] = stretch;
        }
        return graph.keyWithValues(index, numbers, stretches);
    };
    const bool copies = m_gesture.motion == KeyMotion::Duplicate && time.shift != 0;
    editor().preview([&](EditorState& state, const EditContext&) {
        m_collisions = retimeKeys(state.document, state.clip, state.selection.keys, time, reshape,
                                  copies ? Originals::Keep : Originals::Remove);
    });
}

void KeyDrag::paint(QPainter& painter) const
{
    if (m_gesture.motion == KeyMotion::Scale) {
        const Vec2 pivot(m_view.timeAxis().pixelOf(m_gesture.pivotFrame), m_gesture.pivotHeight);
        const Vec2 along = m_gesture.axis == 1 ? Vec2(1, 0) : Vec2(0, 1);
        const Vec2 from = pivot.cwiseProduct(Vec2::Ones() - along);
        painter.setPen(QPen(colors::text, 1, Qt::DashLine));
        painter.drawLine(toPoint(from), toPoint(from + along.cwiseProduct(m_view.extent())));
    }
    painter.setPen(QPen(colors::recording, 2));
    painter.setBrush(Qt::NoBrush);
    int budget = 600; // The most collision marks to draw.
    for (const auto& [id, frames] : m_collisions.asKeyValueRange()) {
        const auto heights = m_view.heightsOf(id);
        for (auto at = std::ranges::lower_bound(frames, m_view.timeAxis().numberAt(0));
             at != frames.end() && budget > 0; ++at, --budget) {
            for (const double height : heights(*at)) {
                const QPointF centre = toPoint({m_view.timeAxis().pixelOf(*at), height});
                painter.drawEllipse(centre, 9, 9);
                painter.drawLine(centre - QPointF(6, 6), centre + QPointF(6, 6));
            }
        }
    }
}

QString KeyDrag::hint() const
{
    const qsizetype count = countOf(m_collisions);
    const QString warning =
        count == 0 ? QString() : QString("Replaces %1 key%2   ·   ").arg(count).arg(count == 1 ? "" : "s");
    const QString axes = m_view.hasValues() ? "   ·   X: time   ·   Y: value" : "";
    const QString moving = m_view.hasValues() ? "   ·   Shift: keep straight   ·   Ctrl: round values" : "";
    return warning + m_typed.prompt() + m_readout + axes
        + (m_gesture.motion == KeyMotion::Scale ? "   ·   Ctrl: tenths" : moving)
        + "   ·   Type an amount   ·   Esc: cancel";
}

} // namespace keyarc

#include "widgets/timeline/CurveDrags.h"

#include "core/base/Numbers.h"

#include <QKeyEvent>

namespace keyarc {

KeyDrag::KeyDrag(Editor& editor, std::vector<Plot> plots, KeyRef grabbed, const Pointer& press)
    : EditDrag(editor, "Move keys")
    , m_plots(std::move(plots))
    , m_grabbed(grabbed)
    , m_press(press)
{
}

void KeyDrag::start()
{
    const Plot& plot = m_plots[m_grabbed.plot];
    const double frame = plot.graph->frames()[m_grabbed.index];
    if (!contains(editor().selection().keys, plot.id.channel, frame)) {
        editor().selectKeys({{plot.id.channel, {frame}}});
    }
    EditDrag::start();
}

void KeyDrag::key(const QKeyEvent& event)
{
    if (const int axis = event.key() - Qt::Key_X; (axis == 0 || axis == 1) && !event.isAutoRepeat()) {
        m_onlyAxis = m_onlyAxis == axis ? std::nullopt : std::optional(axis);
    }
}

void KeyDrag::move(const Pointer& pointer)
{
    Vec2 pixels = pointer.position - m_press.position;
    if (m_onlyAxis || pointer.shift()) {
        pixels[1 - m_onlyAxis.value_or(std::abs(pixels.x()) >= std::abs(pixels.y()) ? 0 : 1)] = 0;
    }
    const Plot& grabbed = m_plots[m_grabbed.plot];
    const double frame = grabbed.graph->frames()[m_grabbed.index];
    const double value = grabbed.graph->values(grabbed.id.line)[m_grabbed.index];
    if (pointer.control() && pixels.y() != 0) {
        pixels.y() = (snapped(value + pixels.y() / grabbed.value.scale, roundStep(-10 / grabbed.value.scale)) - value)
            * grabbed.value.scale;
    }
    const double wanted = pixels.x() / grabbed.time.scale;
    const double frames = editor().snapFrame(wanted) == 0 ? 0 : editor().snapFrame(frame + wanted) - frame;

    // Of a quaternion's three lines, the one like the grabbed line takes the change of value.
    std::map<ChannelId, const Plot*> moved;
    for (const Plot& plot : m_plots) {
        if (plot.graph->lineCount() == 1 || (grabbed.graph->lineCount() == 3 && plot.id.line == grabbed.id.line)) {
            moved[plot.id.channel] = &plot;
        }
    }
    editor().preview([&](EditorState& state, const EditContext&) {
        changeKeys(state.document, state.clip, state.selection.keys,
                   [&](const ChannelId& id, const Curve& curve, int index) {
                       const Plot* plot = pixels.y() != 0 && moved.contains(id) ? moved[id] : nullptr;
                       Key key = plot ? plot->graph->keyWithValue(index, plot->id.line,
                                                                  plot->graph->values(plot->id.line)[index]
                                                                      + pixels.y() / plot->value.scale)
                                      : curve.keys.key(index);
                       key.frame += frames;
                       return key;
                   });
    });
    m_readout = QString("Frame %1, value %2")
                    .arg(formatNumber(frame + frames), formatNumber(value + pixels.y() / grabbed.value.scale));
}

QString KeyDrag::hint() const
{
    return m_readout
        + "   ·   Shift: keep straight   ·   X: time only   ·   Y: value only   ·   Ctrl: round values   ·   Esc: "
          "cancel";
}

HandleDrag::HandleDrag(Editor& editor, Plot plot, HandleRef handle, const Pointer& press)
    : EditDrag(editor, "Move handle")
    , m_plot(std::move(plot))
    , m_handle(handle)
    , m_press(press.position)
{
}

void HandleDrag::move(const Pointer& pointer)
{
    const int index = m_handle.index;
    const Graph& graph = *m_plot.graph;
    Vec2 offset = graph.handle(index, m_handle.side, m_plot.id.line)
        + (pointer.position - m_press).cwiseQuotient(Vec2(m_plot.time.scale, m_plot.value.scale));
    if (pointer.shift()) {
        offset.y() = 0;
    }
    Key key = graph.keyWithHandle(index, m_handle.side, m_plot.id.line, offset);
    if (pointer.control()) {
        key.shape.broken = true;
        key.shape.handle(opposite(m_handle.side)) = handleAt(graph.curve(), index, opposite(m_handle.side));
    }
    editor().preview([&](EditorState& state, const EditContext&) {
        KeySelection one{{m_plot.id.channel, {key.frame}}};
        changeKeys(state.document, state.clip, one, [&](const ChannelId&, const Curve&, int) { return key; });
    });
}

QString HandleDrag::hint() const
{
    return "Ctrl: break from the other handle   ·   Shift: keep level   ·   Esc: cancel";
}

} // namespace keyarc

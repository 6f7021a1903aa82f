#include "widgets/timeline/CurveView.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"
#include "widgets/timeline/CurveDrags.h"
#include "widgets/timeline/CurvePainter.h"

#include <QMouseEvent>
#include <QPainter>

namespace keyarc {
namespace {

/// In (frame, value), around keys `first` to `last` and the curve between them.
Box2 boxOf(const Plot& plot, int first, int last)
{
    const auto& frames = plot.graph->frames();
    const auto [low, high] =
        std::ranges::minmax(std::span(plot.graph->values(plot.id.line)).subspan(first, last - first + 1));
    Box2 box(Vec2(frames[first], low), Vec2(frames[last], high));
    for (int step = 1; step < 64 && last - first < 64; ++step) {
        const double frame = std::lerp(frames[first], frames[last], step / 64.0);
        box.extend(Vec2(frame, plot.graph->at(frame)[plot.id.line]));
    }
    return box;
}

} // namespace

CurveView::CurveView(Editor& editor, Channels& channels)
    : TimeView(editor)
    , m_channels(channels)
{
    setAccessibleName("Curves");
    setMinimumHeight(100);
    connect(&channels, &Channels::shownChanged, this, [this] {
        m_unframed = true;
        invalidate();
    });
}

std::vector<Plot> CurveView::plots() const
{
    std::vector<Plot> all;
    for (const LineId& id : m_channels.shown()) {
        all.push_back({id, m_channels.graph(id.channel), timeAxis(), m_value,
                       isEditable(editor().document(), editor().clipIndex(), id.channel)});
    }
    return all;
}

int CurveView::activeLine() const
{
    const auto& shown = m_channels.shown();
    const auto isAngle = [](const LineId& id) { return id.channel.address.property == Property::Orientation; };
    const bool stillShown =
        std::ranges::any_of(shown, [&](const LineId& id) { return isAngle(id) && id.line == m_activeLine; });
    const auto first = std::ranges::find_if(shown, isAngle);
    return stillShown || first == shown.end() ? m_activeLine : first->line;
}

void CurveView::frameCurves(bool all)
{
    const KeySelection& selection = editor().selection().keys;
    Box2 box;
    for (const Plot& plot : plots()) {
        const KeyList& keys = plot.graph->curve().keys;
        if (all || selection.isEmpty()) {
            box.extend(boxOf(plot, 0, keys.size() - 1));
        } else if (const QList<double> frames = selection.value(plot.id.channel); !frames.isEmpty()) {
            box.extend(boxOf(plot, std::max(keys.countUpTo(frames.front()) - 2, 0),
                             std::min(keys.countUpTo(frames.back()), keys.size() - 1)));
        }
    }
    const Clip& clip = editor().clip();
    if (box.isEmpty()) {
        box = Box2(Vec2(clip.start, -1), Vec2(clip.end, 1));
    } else if (all || box.sizes().x() == 0) {
        box.extend(Vec2(clip.start, box.min().y())).extend(Vec2(clip.end, box.min().y()));
    }
    const bool flat = box.sizes().y() < 1e-6 * std::max(1.0, std::abs(box.min().y()));
    m_value.fit(box.min().y(), box.max().y(), height() - 18, rulerHeight + 18, flat ? 2 : 0);
    m_unframed = false;
    frameTime(box.min().x(), box.max().x());
}

void CurveView::pan(const Vec2& offset)
{
    m_value.pan(offset.y());
    TimeView::pan(offset);
}

void CurveView::zoom(const Vec2& factors, const Vec2& pixel)
{
    m_value.zoom(factors.y(), pixel.y());
    TimeView::zoom(factors, pixel);
}

void CurveView::resizeEvent(QResizeEvent* event)
{
    if (event->oldSize().height() > 0) {
        m_value.scale *= static_cast<double>(height()) / event->oldSize().height();
    }
    TimeView::resizeEvent(event);
}

std::unique_ptr<Drag> CurveView::contentDragAt(const Pointer& press)
{
    const std::vector<Plot> all = plots();
    const KeySelection& selection = editor().selection().keys;
    const SelectMode mode = press.shift() || press.control() ? SelectMode::Toggle : SelectMode::Replace;
    std::unique_ptr<Drag> drag;
    KeySelection clicked;
    if (const auto key = keyAt(all, selection, press.position)) {
        const Plot& plot = all[key->plot];
        clicked[plot.id.channel] = {plot.graph->frames()[key->index]};
        m_activeLine = plot.id.line;
        emit activeLineChanged();
        drag = std::make_unique<KeyDrag>(editor(), all, *key, press);
    } else if (const auto handle = handleAt(all, selection, press.position)) {
        return std::make_unique<HandleDrag>(editor(), all[handle->plot], *handle, press);
    } else {
        if (const auto line = plotAt(all, press.position)) {
            const auto& frames = all[*line].graph->frames();
            clicked[all[*line].id.channel] = {frames.begin(), frames.end()};
        }
        drag = std::make_unique<BoxDrag>(
            press, [this](const Box2& box, SelectMode how) { editor().selectKeys(keysIn(plots(), box), how); });
    }
    drag->click = [this, clicked, mode] { editor().selectKeys(clicked, mode); };
    return drag;
}

void CurveView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::vector<Plot> all = plots();
    const Vec2 pixel = toVec(event->position());
    const auto line = plotAt(all, pixel);
    const KeySelection& selection = editor().selection().keys;
    if (!line || event->button() != Qt::LeftButton || pixel.y() < rulerHeight || keyAt(all, selection, pixel)) {
        mousePressEvent(event);
        return;
    }
    m_activeLine = all[*line].id.line;
    editor().edit("Insert key", [&](EditorState& state, const EditContext&) {
        state.selection.keys = insertKeys(state.document, state.clip, {&all[*line].id.channel, 1},
                                          editor().snapFrame(timeAxis().numberAt(pixel.x())));
    });
}

QString CurveView::idleHint() const
{
    return "Drag: move keys or handles, or select a box   ·   Double-click a curve: insert a key   ·   "
           "Alt+drag: pan   ·   Wheel: zoom (Ctrl: time, Shift: value)";
}

void CurveView::prepare()
{
    if (m_unframed && !activeDrag()) {
        frameCurves(true);
    }
}

void CurveView::paintValueGrid(QPainter& painter, bool labels) const
{
    const double step = roundStep(-30 / m_value.scale);
    for (auto tick = std::llround(m_value.numberAt(height()) / step); m_value.pixelOf(tick * step) > rulerHeight;
         ++tick) {
        const double y = std::floor(m_value.pixelOf(tick * step));
        if (!labels) {
            painter.fillRect(QRectF(0, y, width(), 1), colors::faded(colors::line, tick == 0 ? 1 : 0.45));
        } else if (y > rulerHeight + 8 && y < height() - 8) {
            const QString text = formatNumber(tick * step, 9);
            const QRectF box(3, y - 8, fontMetrics().horizontalAdvance(text) + 6, 16);
            painter.fillRect(box, colors::faded(colors::well.darker(125), 0.8));
            painter.setPen(colors::dimText);
            painter.drawText(box, Qt::AlignCenter, text);
        }
    }
}

void CurveView::paintContent(QPainter& painter)
{
    if (m_channels.shown().empty()) {
        painter.setPen(colors::dimText);
        painter.drawText(rect().adjusted(0, rulerHeight, 0, 0), Qt::AlignCenter,
                         editor().selection().nodes.empty() ? "Select a node to see its curves"
                                                            : "No keys yet. Pose the selection and set a key");
        return;
    }
    paintValueGrid(painter, false);
    paintPlots(painter, size(), plots(), editor().selection().keys);
    paintValueGrid(painter, true);
}

} // namespace keyarc

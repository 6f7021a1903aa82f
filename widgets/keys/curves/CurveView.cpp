#include "widgets/keys/curves/CurveView.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/SceneFields.h"
#include "widgets/keys/curves/CurveOverlays.h"
#include "widgets/keys/curves/CurvePainter.h"
#include "widgets/keys/curves/HandleDrag.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace keyarc {
namespace {

/// The bounds, in (frame, value), of keys `first` to `last` and the curve between them.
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

bool isFlat(const Box2& box)
{
    return box.sizes().y() < 1e-6 * std::max(1.0, std::abs(box.min().y()));
}

} // namespace

CurveView::CurveView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options, Channels& channels)
    : KeyView(editor, sound, options)
    , m_channels(channels)
{
    setAccessibleName("Curves");
    connect(&channels, &Channels::shownChanged, this, [this] {
        m_unframed = true;
        m_extents.clear();
        invalidate();
    });
    connect(&editor, &SceneEditor::documentChanged, this, [this] { m_edited = true; });
}

const Box2& CurveView::extentOf(const LineId& id) const
{
    Extent& extent = m_extents[id];
    if (const auto graph = m_channels.graph(id.channel);
        !extent.graph || (graph != extent.graph && !editor().inGesture())) {
        extent = {graph, boxOf({id, graph}, 0, graph->curve().keys.size() - 1)};
        if (quantityOf(id) == Quantity::Speed) {
            extent.box.extend(Vec2(extent.box.min().x(), 0)); // Includes zero, where easing drags a speed.
        }
        // A cycle's closing key may lie past its end, but only repeats the first.
        if (const Clip& clip = editor().clip(); clip.cycle) {
            extent.box.max().x() = std::min(extent.box.max().x(), clip.end);
        }
    }
    return extent.box;
}

std::vector<Plot> CurveView::plots() const
{
    std::vector<Plot> all;
    for (const LineId& id : m_channels.shown()) {
        Axis value = m_value;
        if (options().normalised) {
            const Box2& box = extentOf(id);
            const double half = isFlat(box) ? 1 : box.sizes().y() / 2;
            value = {box.center().y() + m_value.origin * half, m_value.scale / half};
        } else if (const auto gain = m_gains.find(quantityOf(id)); gain != m_gains.end()) {
            value = {m_value.origin * gain->second, m_value.scale / gain->second};
        }
        all.push_back({id, m_channels.graph(id.channel), timeAxis(), value,
                       isEditable(editor().document(), editor().clipIndex(), id.channel),
                       editor().clip().channels.at(id.channel).mutedAt.has_value(),
                       editor().clip().cycle ? std::optional(editor().clip().start) : std::nullopt});
    }
    return all;
}

int CurveView::activeLine() const
{
    const auto& shown = m_channels.shown();
    const auto isAngle = [](const LineId& id) {
        return id.channel.address.property == Property::Orientation
            || id.channel.address.property == Property::Progress;
    };
    const bool stillShown =
        std::ranges::any_of(shown, [&](const LineId& id) { return isAngle(id) && id.line == m_activeLine; });
    const auto first = std::ranges::find_if(shown, isAngle);
    return stillShown || first == shown.end() ? m_activeLine : first->line;
}

Box2 CurveView::onAxis(const Plot& plot, const Box2& box) const
{
    const auto mapped = [&](const Vec2& point) {
        return Vec2(point.x(), m_value.numberAt(plot.value.pixelOf(point.y())));
    };
    return options().normalised || plot.value.scale != m_value.scale ? Box2(mapped(box.min()), mapped(box.max())) : box;
}

void CurveView::fitValues(const Box2& box)
{
    m_value.fit(box.min().y(), box.max().y(), height() - 24, rulerHeight + 22, isFlat(box) ? 2 : 0);
    invalidate();
}

void CurveView::fitGains()
{
    std::map<Quantity, double> magnitudes;
    for (const LineId& id : m_channels.shown()) {
        double& most = magnitudes[quantityOf(id)];
        most = std::max({most, -extentOf(id).min().y(), extentOf(id).max().y()});
    }
    m_gains = gainsFor(magnitudes);
}

Gains CurveView::shownGains() const
{
    return options().normalised ? Gains{{Quantity::Plain, 1}} : m_gains;
}

void CurveView::frameKeys(bool all)
{
    const KeySelection& selection = editor().selection().keys;
    all = all || selection.isEmpty();
    if (all || m_unframed) {
        fitGains();
    }
    Box2 box;
    for (const Plot& plot : plots()) {
        const KeyList& keys = plot.graph->curve().keys;
        if (all) {
            box.extend(onAxis(plot, extentOf(plot.id)));
        } else if (const QList<double> frames = selection.value(plot.id.channel); !frames.isEmpty()) {
            box.extend(onAxis(plot,
                              boxOf(plot, std::max(keys.countUpTo(frames.front()) - 2, 0),
                                    std::min(keys.countUpTo(frames.back()), keys.size() - 1))));
        }
    }
    const Clip& clip = editor().clip();
    if (box.isEmpty()) {
        box = Box2(Vec2(clip.start, -1), Vec2(clip.end, 1));
    } else if (all || box.sizes().x() == 0) {
        box.extend(Vec2(clip.start, box.min().y())).extend(Vec2(clip.end, box.min().y()));
    }
    m_unframed = false;
    m_follows = all;
    fitValues(box);
    frameTime(box.min().x(), box.max().x());
    // The margin has room for a gutter of short numbers. A wider one would hide the end of the curves.
    const double first = timeAxis().pixelOf(box.min().x());
    const double last = timeAxis().pixelOf(box.max().x());
    const double gutter = width() - valueGutterWidth(fontMetrics(), size(), m_value, shownGains());
    if (const double room = gutter - first - 6; last > gutter && room > 0) {
        frameTime(box.min().x(), box.min().x() + box.sizes().x() * (last - first) / room);
    }
}

void CurveView::frameValues()
{
    Box2 box;
    for (const Plot& plot : plots()) {
        const auto [first, last] = plot.keysBetween(0, width());
        box.extend(
            onAxis(plot, boxOf(plot, std::max(first - 1, 0), std::min(last, plot.graph->curve().keys.size() - 1))));
    }
    if (!box.isEmpty()) {
        fitValues(box);
    }
}

void CurveView::pan(const Vec2& offset)
{
    m_follows = false;
    m_value.pan(offset.y());
    TimeView::pan(offset);
}

void CurveView::zoom(const Vec2& factors, const Vec2& pixel)
{
    m_follows = false;
    m_value.zoom(factors.y(), pixel.y());
    TimeView::zoom(factors, pixel);
}

void CurveView::resizeEvent(QResizeEvent* event)
{
    if (event->oldSize().height() > 0) {
        m_value.scale *= static_cast<double>(height()) / event->oldSize().height();
    }
    m_unframed = m_unframed || m_follows;
    TimeView::resizeEvent(event);
}

void CurveView::select(const KeySelection& keys, SelectMode mode)
{
    editor().selectKeys(keys, mode);
    m_channels.dropUnseenKeys();
}

KeySelection CurveView::grabKeys(const Vec2& pixel)
{
    const std::vector<Plot> all = plots();
    const auto key = keyAt(all, editor().selection().keys, pixel);
    if (!key) {
        return {};
    }
    const Plot& plot = all[key->plot];
    m_activeLine = plot.id.line;
    emit activeLineChanged();
    return {{plot.id.channel, {plot.graph->ownFrames()[key->index]}}};
}

KeySelection CurveView::keysIn(const Box2& pixels) const
{
    return keyarc::keysIn(plots(), pixels);
}

KeySelection CurveView::keysNear(const Vec2& pixel) const
{
    const std::vector<Plot> all = plots();
    const auto line = plotAt(all, pixel);
    return line ? keysBetween(editor().clip(), {&all[*line].id.channel, 1}) : KeySelection();
}

Box2 CurveView::selectionBounds() const
{
    const KeySelection& selection = editor().selection().keys;
    if (selection.size() == 1 && selection.first().size() == 1) {
        const double frame = editor().clip().shownFrame(selection.firstKey().address, selection.first().front());
        const std::vector<double> heights = heightsOf(selection.firstKey())(frame);
        return heights.empty() ? Box2() : Box2(Vec2(timeAxis().pixelOf(frame), heights.front()));
    }
    return selection.isEmpty() ? Box2() : boundsOf(plots(), selection);
}

std::function<std::vector<double>(double)> CurveView::heightsOf(const ChannelId& id) const
{
    std::vector<Plot> own = plots();
    std::erase_if(own, [&](const Plot& plot) { return plot.id.channel != id; });
    return [own](double frame) {
        std::vector<double> heights;
        std::ranges::transform(own, std::back_inserter(heights), [&](const Plot& plot) {
            return plot.value.pixelOf(plot.graph->at(frame)[plot.id.line]);
        });
        return heights;
    };
}

std::unique_ptr<Drag> CurveView::otherDragAt(const Pointer& press)
{
    const std::vector<Plot> all = plots();
    const auto handle = handleAt(all, editor().selection().keys, press.position);
    if (!handle) {
        return {};
    }
    std::vector<HandleRef> others =
        options().handlesTogether ? shownHandles(all, editor().selection().keys) : std::vector<HandleRef>();
    std::erase_if(others, [&](const HandleRef& other) {
        const Plot& plot = all[other.plot];
        return other.side != handle->side
            || (plot.graph->hasSeveralLines() && plot.id.line != all[handle->plot].id.line);
    });
    return std::make_unique<HandleDrag>(editor(), all, *handle, others, press);
}

void CurveView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::vector<Plot> all = plots();
    const Vec2 pixel = toVec(event->position());
    const auto line = plotAt(all, pixel);
    const KeySelection& selection = editor().selection().keys;
    if (!line || event->button() != Qt::LeftButton || pixel.y() < rulerHeight || keyAt(all, selection, pixel)
        || guides().markerAt(pixel)) {
        TimeView::mouseDoubleClickEvent(event);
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
    const std::vector<Plot> all = m_channels.shown().size() <= 60 ? plots() : std::vector<Plot>();
    if (const auto line = plotAt(all, pointer().position)) {
        const LineId& id = all[*line].id;
        return ownerName(editor(), id.channel.address) + "  ›  " + m_channels.label(id)
            + "   ·   Click: select its keys   ·   Drag a key or a handle   ·   Double-click: insert a key";
    }
    return "Drag: move keys or handles, or select a box   ·   Ctrl+click: select a column   ·   Double-click a curve: "
           "insert a key   ·   "
           "Alt+drag: pan   ·   Wheel: zoom (Ctrl: time, Shift: value)";
}

void CurveView::prepare()
{
    if (activeDrag()) {
        return;
    }
    // The view is not reframed during a gesture, except to follow the timeline's range or the curves that a dialog is
    // previewing.
    const bool otherRange = outgrewRange() && m_follows;
    if (editor().inGesture() && !otherRange && !(m_unframed && QApplication::activeModalWidget())) {
        return;
    }
    // If an edit takes a curve out of view, the view is reframed, unless the user has panned or zoomed.
    const auto leavesView = [this](const Plot& plot) {
        const Box2& box = extentOf(plot.id);
        const Box2 view(Vec2(0, rulerHeight), extent());
        return !view.contains(plot.pixelOf(box.min().x(), box.min().y()))
            || !view.contains(plot.pixelOf(box.max().x(), box.max().y()));
    };
    if (otherRange || m_unframed || (m_edited && m_follows && std::ranges::any_of(plots(), leavesView))) {
        frameKeys(true);
    }
    m_edited = m_edited && editor().inGesture();
}

void CurveView::paintKeys(QPainter& painter)
{
    if (m_channels.shown().empty()) {
        painter.setPen(colors::dimText);
        painter.drawText(rect().adjusted(0, rulerHeight, 0, 0), Qt::AlignCenter,
                         editor().selection().nodes.empty() ? "Select a node to see its curves"
                             : editor().layer() != baseLayer
                             ? "No keys on this layer yet. Pose the selection and set a key"
                             : !editor().selectedChannels().empty() ? "No curve passes the filter"
                             : editor().clip().channels.empty()
                             ? "No keys yet. Pose the selection and set a key"
                             : "The selection has no keys of its own. Set one, or select a part that moves");
        return;
    }
    const std::vector<Plot> all = plots();
    const bool measured = std::ranges::any_of(all, [this](const Plot& plot) {
        return nameOfValue(editor().document(), infoOf(plot.id.channel.address.property), 0).isEmpty();
    });
    const Gains gains = measured ? shownGains() : Gains();
    if (measured) {
        paintValueLines(painter, size(), m_value);
    }
    paintValueGutter(painter, size(), m_value, gains);
    painter.setClipRect(0, 0, width() - valueGutterWidth(painter.fontMetrics(), size(), m_value, gains), height());
    paintOverlays(painter, size(), all, editor(), options());
    paintPlots(painter, size(), all, editor().selection().keys);
    paintValueLabels(painter, size(), m_value, gains);
}

} // namespace keyarc

#include "widgets/keys/dope/DopeView.h"

#include "widgets/controls/Colors.h"
#include "widgets/keys/dope/RangeBars.h"

#include <QScrollBar>

namespace keyarc {
namespace {

double middleOf(const DopeRow& row)
{
    return std::floor(row.top + row.height / 2.0) + 0.5;
}

} // namespace

DopeView::DopeView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options, DopeTree& tree)
    : KeyView(editor, sound, options)
    , m_tree(tree)
{
    setAccessibleName("Dope sheet");
    connect(&tree, &DopeTree::rowsMoved, this, &TimeView::invalidate);
    for (const auto signal : {&SceneEditor::opened, &SceneEditor::clipChosen}) {
        connect(&editor, signal, this, [this] {
            m_unframed = true;
            m_times.clear();
        });
    }
}

std::vector<DopeRow> DopeView::rowsBetween(double top, double bottom) const
{
    const int offset = mapFromGlobal(m_tree.viewport()->mapToGlobal(QPoint())).y();
    std::vector<DopeRow> found = m_tree.rowsBetween(static_cast<int>(top) - offset, static_cast<int>(bottom) - offset);
    std::ranges::for_each(found, [&](DopeRow& row) { row.top += offset; });
    return found;
}

std::span<const ChannelId> DopeView::channelsIn(const DopeRow& row) const
{
    return std::span(m_tree.channels()).subspan(row.first, row.last - row.first);
}

KeySelection DopeView::editableKeys(const DopeRow& row, double first, double last) const
{
    std::vector<ChannelId> channels;
    std::ranges::copy_if(channelsIn(row), std::back_inserter(channels), [&](const ChannelId& id) {
        return isEditable(editor().document(), editor().clipIndex(), id);
    });
    return keysBetween(editor().clip(), channels, first, last);
}

void DopeView::frameKeys(bool all)
{
    const Clip& clip = editor().clip();
    FrameRange range{clip.start, clip.end};
    if (!all && !editor().selection().keys.isEmpty()) {
        range = rangeOf(editor().clip(), editor().selection().keys);
    } else if (const std::vector<double> frames = shownKeyFrames(clip, m_tree.channels());
               !frames.empty() && !clip.cycle) {
        range = {std::min(range.start, frames.front()), std::max(range.end, frames.back())};
    }
    m_unframed = false;
    frameTime(range.start, range.end);
}

void DopeView::select(const KeySelection& keys, SelectMode mode)
{
    editor().selectKeysAndNodes(keys, mode);
    KeySelection seen = editor().selection().keys;
    const std::set<ChannelId> shown(m_tree.channels().begin(), m_tree.channels().end());
    if (seen.removeIf([&](KeySelection::iterator entry) { return !shown.contains(entry.key()); }) > 0) {
        editor().selectKeys(seen);
    }
}

KeySelection DopeView::grabKeys(const Vec2& pixel)
{
    constexpr double reach = 7; // Pixels.
    const Axis& time = timeAxis();
    for (const DopeRow& row : rowsBetween(pixel.y(), pixel.y())) {
        double nearest = HUGE_VAL;
        const KeySelection close =
            editableKeys(row, time.numberAt(pixel.x() - reach), time.numberAt(pixel.x() + reach));
        for (const auto& [id, frames] : close.asKeyValueRange()) {
            for (const double frame : frames) {
                nearest = std::min(nearest, editor().clip().shownFrame(id.address, frame),
                                   [&, at = time.numberAt(pixel.x())](double a, double b) {
                                       return std::abs(a - at) < std::abs(b - at);
                                   });
            }
        }
        return editableKeys(row, nearest, nearest);
    }
    return {};
}

std::unique_ptr<Drag> DopeView::otherDragAt(const Pointer& press)
{
    const std::vector<DopeRow> under = rowsBetween(press.position.y(), press.position.y());
    return under.empty() || !under.front().hasBars() ? nullptr : RangeBars{*this, under.front()}.dragAt(press);
}

KeySelection DopeView::keysIn(const Box2& pixels) const
{
    KeySelection keys;
    for (const DopeRow& row : rowsBetween(pixels.min().y(), pixels.max().y())) {
        if (pixels.min().y() <= middleOf(row) + 3 && pixels.max().y() >= middleOf(row) - 3) {
            keys.insert(
                editableKeys(row, timeAxis().numberAt(pixels.min().x()), timeAxis().numberAt(pixels.max().x())));
        }
    }
    return keys;
}

Box2 DopeView::selectionBounds() const
{
    const KeySelection& selection = editor().selection().keys;
    Box2 bounds;
    const FrameRange range = selection.isEmpty() ? FrameRange() : rangeOf(editor().clip(), selection);
    for (const DopeRow& row : selection.isEmpty() ? std::vector<DopeRow>() : rows()) {
        if (std::ranges::any_of(channelsIn(row), [&](const ChannelId& id) { return selection.contains(id); })) {
            bounds.extend(Vec2(timeAxis().pixelOf(range.start), middleOf(row) + 3));
            bounds.extend(Vec2(timeAxis().pixelOf(range.end), std::max(middleOf(row) - 3, bounds.min().y())));
        }
    }
    return bounds;
}

std::function<std::vector<double>(double)> DopeView::heightsOf(const ChannelId& id) const
{
    std::vector<double> heights;
    for (const DopeRow& row : rows()) {
        if (std::ranges::count(channelsIn(row), id) > 0) {
            heights.push_back(middleOf(row));
        }
    }
    return [heights](double) { return heights; };
}

void DopeView::pan(const Vec2& offset)
{
    QScrollBar& bar = *m_tree.verticalScrollBar();
    bar.setValue(bar.value() - static_cast<int>(std::lround(offset.y())));
    TimeView::pan(offset);
}

void DopeView::wheelEvent(QWheelEvent* event)
{
    event->modifiers().testFlag(Qt::ShiftModifier) ? pan({0, event->angleDelta().y() / 2.0})
                                                   : TimeView::wheelEvent(event);
}

void DopeView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Vec2 pixel = toVec(event->position());
    const std::vector<DopeRow> under = rowsBetween(pixel.y(), pixel.y());
    if (under.empty() || event->button() != Qt::LeftButton || pixel.y() < rulerHeight || guides().markerAt(pixel)
        || !grabKeys(pixel).isEmpty()) {
        TimeView::mouseDoubleClickEvent(event);
        return;
    }
    if (const int flight =
            under.front().level == DopeRow::Flights ? RangeBars{*this, under.front()}.indexAt({pixel}) : -1;
        flight >= 0) {
        editor().selectFlight(flight);
        emit flightOpened();
        return;
    }
    KeySelection inserted;
    editor().edit("Insert keys", [&](EditorState& state, const EditContext&) {
        inserted = insertKeys(state.document, state.clip, channelsIn(under.front()),
                              editor().snapFrame(timeAxis().numberAt(pixel.x())));
    });
    select(inserted, SelectMode::Replace);
}

void DopeView::hover(const Pointer& pointer)
{
    KeyView::hover(pointer);
    showHint();
}

QString DopeView::idleHint() const
{
    if (const auto under = rowsBetween(pointer().position.y(), pointer().position.y());
        !under.empty() && under.front().hasBars()) {
        return RangeBars{*this, under.front()}.hint();
    }
    return "Drag: move keys, or select a box   ·   Ctrl+drag: duplicate   ·   Ctrl+click: select a column   ·   "
           "Double-click: insert keys   ·   Alt+drag: pan   ·   Wheel: zoom (Shift: scroll)";
}

void DopeView::prepare()
{
    if ((!activeDrag() && outgrewRange()) || m_unframed) {
        frameKeys(true);
    }
}

KeyStrip DopeView::stripOf(const DopeRow& row) const
{
    KeyStrip strip(timeAxis(), width());
    for (const ChannelId& id : channelsIn(row)) {
        const auto warp = editor().clip().shownWarpOf(id.address);
        const auto& times = m_times.get(
            editor().clip(), id, 0, [&](const Curve& curve, const KeyTimes*) { return KeyTimes(curve, warp.get()); });
        QList<double> selected = editor().selection().keys.value(id);
        if (warp) {
            std::ranges::for_each(selected, [&](double& frame) { frame = warp->shownAt(frame); });
        }
        strip.add(*times, selected, isEditable(editor().document(), editor().clipIndex(), id));
    }
    return strip;
}

void DopeView::paintKeys(QPainter& painter)
{
    if (m_tree.topLevelItemCount() == 0) {
        painter.setPen(colors::dimText);
        painter.drawText(rect().adjusted(0, rulerHeight, 0, 0), Qt::AlignCenter,
                         editor().clip().channels.empty() ? "No keys yet. Pose a node and set a key"
                                                          : "No keys pass the filter, or belong to the selection");
    }
    for (const DopeRow& row : rows()) {
        const QRect band(0, row.top, width(), row.height - 1);
        const QColor tint = row.selected
            ? colors::faded(colors::accentFill, 0.4)
            : colors::faded(colors::raised, std::array{0.9, 0.5, 0.2, 0.0, 0.5, 0.5}[row.level]);
        painter.fillRect(band, tint);
        if (row.hasBars()) {
            RangeBars{*this, row}.paint(painter);
        } else {
            stripOf(row).paint(painter, static_cast<int>(middleOf(row)), row.level <= DopeRow::Owner ? 5.8 : 4.8);
        }
    }
}

} // namespace keyarc

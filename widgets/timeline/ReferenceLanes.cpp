#include "widgets/timeline/ReferenceLanes.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

#include <QPainter>

namespace keyarc {
namespace {

constexpr int referenceLaneHeight = 18;

QRectF barOf(const ReferenceLanes& lanes, NodeId id, int lane)
{
    const SceneEditor& editor = lanes.guides.editor;
    const auto footage = lanes.store.footageOf(editor.document().node(id));
    FrameRange range{editor.clip().start, editor.clip().end};
    if (footage && footage->times.count() > 1) {
        range = footageRange(editor.pose(), editor.pose().of(id), editor.clip(), footage->times);
        // A storyboard's last picture holds.
        const Channel* retime = editor.clip().channel({{id, Property::ReferenceFrame}});
        range.end = retime && retime->curve.keys.hasOnly(Interpolation::Step)
            ? std::max(range.end + 1, editor.clip().end)
            : range.end + 1;
    }
    return lanes.guides.blockOf(range, {0, lanes.top + lane * referenceLaneHeight, 0, referenceLaneHeight});
}

/// A tick for each key of the retime curve, with the frame that it shows where there is room after `nameEnd`.
void paintRetimeKeys(QPainter& painter, const Guides& guides, NodeId id, const QRectF& bar, const QColor& color,
                     double nameEnd)
{
    const Channel* retime = guides.editor.clip().channel({{id, Property::ReferenceFrame}});
    double next = bar.right();
    painter.setPen(color);
    for (int index = retime ? retime->curve.keys.size() - 1 : -1; index >= 0; --index) {
        const double x =
            std::floor(toPoint({guides.time.pixelOf(retime->curve.keys.frame(index) + retime->offset), 0}).x());
        painter.fillRect(QRectF(x, bar.top(), 1, bar.height()), color.darker(140));
        if (std::exchange(next, x) - x > 30 && x > nameEnd) {
            painter.drawText(QRectF(x + 4, bar.top(), 60, bar.height()), Qt::AlignVCenter,
                             formatNumber(retime->curve.keys.value(index).x(), 0));
        }
    }
}

std::vector<NodeId> lanesOf(const SceneEditor& editor)
{
    constexpr std::size_t most = 4;
    std::vector<NodeId> ids = referencesOf(editor.document(), editor.clip());
    ids.resize(std::min(ids.size(), most));
    return ids;
}

} // namespace

int ReferenceLanes::height() const
{
    return int(lanesOf(guides.editor).size()) * referenceLaneHeight;
}

void ReferenceLanes::paint(QPainter& painter) const
{
    for (int lane = 0; const NodeId id : lanesOf(guides.editor)) {
        const Node& node = guides.editor.document().node(id);
        const QRectF bar = barOf(*this, id, lane++);
        const bool failed = !store.failureOf(node).isEmpty();
        const QColor color = failed ? colors::changed : colors::cage;
        painter.fillRect(bar, color.darker(guides.editor.selection().contains(id) ? 230 : 340));
        const QRectF room = bar.intersected(guides.view.rect()).adjusted(7, 0, -2, 0);
        paintRetimeKeys(painter, guides, id, bar, color,
                        room.left() + painter.fontMetrics().horizontalAdvance(node.name.left(60)));
        painter.setPen(color.lighter(115));
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(node.name.left(60) + (failed ? ": cannot be shown" : ""),
                                                          Qt::ElideRight, int(room.width())));
    }
}

NodeId ReferenceLanes::referenceAt(const Vec2& pixel) const
{
    for (int lane = 0; const NodeId id : lanesOf(guides.editor)) {
        if (barOf(*this, id, lane++).contains(toPoint(pixel))) {
            return id;
        }
    }
    return noNode;
}

std::unique_ptr<Drag> ReferenceLanes::dragAt(const Pointer& press) const
{
    const NodeId id = referenceAt(press.position);
    if (id == noNode) {
        return {};
    }
    guides.editor.select({&id, 1});
    auto drag = guides.operationDrag("reference.move", press,
                                     [](double frames, double) { return Arguments{{"frames", frames}}; });
    drag->click = {};
    return drag;
}

} // namespace keyarc

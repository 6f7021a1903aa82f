#include "widgets/timeline/ReferenceLanes.h"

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
        range.end += 1;
    }
    return lanes.guides.blockOf(range, {0, lanes.top + lane * referenceLaneHeight, 0, referenceLaneHeight});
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
        // A tick for each key of the retime curve, which on a storyboard is each cut.
        const Channel* retime = guides.editor.clip().channel({{id, Property::ReferenceFrame}});
        for (const double frame : retime ? retime->curve.keys.frames() : std::vector<double>()) {
            const QPointF at = toPoint({std::floor(guides.time.pixelOf(frame + retime->offset)), bar.top()});
            painter.fillRect(QRectF(at, QSizeF(1, bar.height())), color.darker(140));
        }
        const QRectF room = bar.intersected(guides.view.rect()).adjusted(7, 0, -2, 0);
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

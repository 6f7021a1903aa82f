#include "widgets/timeline/CutLane.h"

#include "core/edit/clips/Cuts.h"
#include "core/eval/Looping.h"
#include "widgets/controls/Colors.h"

namespace keyarc {

int CutLane::heightFor(const Clip& clip)
{
    return clip.channel(cutChannel) ? 18 : 0;
}

void CutLane::paint(QPainter& painter) const
{
    if (area.isEmpty()) {
        return;
    }
    const KeyList keys = playedCurve(guides.editor.clip(), cutChannel).keys;
    const auto edgeOf = [&](int index) {
        return index == 0 ? 0
            : index == keys.size()
            ? area.width()
            : std::clamp<double>(std::floor(guides.time.pixelOf(keys.frame(index))), -2, area.width() + 2);
    };
    for (int index = 0; index < keys.size(); ++index) {
        const Node* camera = guides.editor.document().find(static_cast<NodeId>(keys.value(index).x()));
        const QColor color = QColor::fromHsv((camera ? camera->id : 0) * 137 % 360, 110, 215);
        const QRectF block(edgeOf(index), area.top(), edgeOf(index + 1) - edgeOf(index), area.height() - 1);
        painter.fillRect(block, color.darker(290));
        painter.fillRect(QRectF(block.topLeft(), QSizeF(index > 0 ? 2 : 0, block.height())), color);
        painter.setPen(color.lighter(115));
        const QRectF text = block.adjusted(7, 0, -2, 0);
        painter.drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(camera ? camera->name.left(60) : "First camera",
                                                          Qt::ElideRight, int(text.width())));
    }
}

std::optional<double> CutLane::cutAt(const Vec2& pixel) const
{
    const auto cut = area.contains(toPoint(pixel).toPoint())
        ? keyarc::cutAt(guides.editor.clip(), guides.time.numberAt(pixel.x() + 5))
        : std::nullopt;
    return cut && guides.time.pixelOf(*cut) >= pixel.x() - 7 ? cut : std::nullopt;
}

std::unique_ptr<Drag> CutLane::dragAt(const Pointer& press) const
{
    const auto cut = cutAt(press.position);
    if (!cut) {
        return {};
    }
    auto drag = guides.frameDrag("Move cut", press, *cut, [from = *cut](Document& document, int clip, double to) {
        moveCut(document, clip, from, to);
    });
    drag->click = [&editor = guides.editor, frame = *cut, deletes = press.control()] {
        const auto remove = [&](EditorState& state, const EditContext&) {
            removeCut(state.document, state.clip, frame);
        };
        deletes ? editor.edit("Delete cut", remove) : editor.setFrame(frame);
    };
    return drag;
}

} // namespace keyarc

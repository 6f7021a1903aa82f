#include "widgets/media/Reels.h"

#include <QPainter>
#include <ranges>

namespace keyarc {

Reel& Reels::of(const Key& key)
{
    const auto [entry, added] = m_reels.try_emplace(key, key.second, referenceBudget, m_changed);
    added ? shareBudget() : void();
    return entry->second;
}

bool Reels::closeIf(const std::function<bool(const Key&, const Reel&)>& goes)
{
    const bool any = std::erase_if(m_reels, [&](const auto& entry) { return goes(entry.first, entry.second); }) > 0;
    any ? shareBudget() : void();
    return any;
}

bool Reels::isCatchingUp() const
{
    return std::ranges::any_of(m_reels | std::views::values, &Reel::isCatchingUp);
}

void Reels::shareBudget()
{
    for (Reel& reel : m_reels | std::views::values) {
        reel.setBudget(referenceBudget / std::ssize(m_reels));
    }
}

ReferencePicture Reels::pictureOf(const Pose& pose, const NodePose& reference, const Clip& clip, QSize room)
{
    Reel& reel = of(*reference.node);
    const auto footage = reel.footage();
    if (const QString failure = reel.failure(); !footage || !failure.isEmpty()) {
        return {.late = failure.isEmpty(), .trouble = failure};
    }
    const int index = footageFrame(pose, reference, clip, footage->times);
    const Reel::Frame frame = reel.frame(index, room);
    ReferencePicture picture{frame.image, index, footage->times.count(), frame.index != index && !frame.lost};
    if (frame.lost) {
        picture.image = {};
        picture.trouble = footage->pictures.empty()
            ? QString("%1: its frame %2 is damaged").arg(footage->link, QString::number(index + 1))
            : footage->pictures[index].path + ": it is damaged, or is not a picture";
    }
    return picture;
}

QSize roomFor(const NodePose& reference, const Vec2& picture)
{
    const Vec2 room = (picture * reference.values.number(Property::ReferenceSize)).cwiseMin(footageSide);
    return {int(room.x()), int(room.y())};
}

void paintFootage(QPainter& painter, const NodePose& reference, const QImage& image, const Box2& area)
{
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.translate(area.center().x(), area.center().y());
    painter.scale(reference.values.flag(Property::ReferenceMirrored) ? -1 : 1, 1);
    const Vec2 size = area.sizes();
    painter.drawImage(QRectF(-size.x() / 2, -size.y() / 2, size.x(), size.y()), image);
    painter.restore();
}

void paintReference(QPainter& painter, const NodePose& reference, const QImage& image, const Box2& picture)
{
    if (!image.isNull()) {
        painter.setOpacity(reference.opacity);
        paintFootage(painter, reference, image, footageArea(reference, Vec2(image.width(), image.height()), picture));
        painter.setOpacity(1);
    }
}

} // namespace keyarc

#include "widgets/viewport/overlays/RigOverlays.h"

#include "core/base/Numbers.h"
#include "core/eval/rig/Reaching.h"
#include "core/view/Tags.h"
#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/overlays/Overlays.h"

namespace keyarc::overlays {
namespace {

struct Tag {
    Vec2 pixel;
    QString text;
    QColor color;
};

void paintTags(QPainter& painter, std::span<const Tag> tags, const Vec2& viewSize)
{
    const QFontMetrics metrics = painter.fontMetrics();
    std::vector<TagShape> shapes;
    std::ranges::transform(tags, std::back_inserter(shapes), [&](const Tag& tag) {
        return TagShape{tag.pixel, Vec2(metrics.horizontalAdvance(tag.text) + 14, metrics.height() + 7)};
    });
    const auto boxes = placeTags(shapes, viewSize);
    for (std::size_t index = 0; index < tags.size(); ++index) {
        if (const auto& box = boxes[index]) {
            paintCaption(painter, QRectF(toPoint(box->min()), toPoint(box->max())), Qt::AlignHCenter | Qt::AlignTop,
                         tags[index].text, tags[index].color);
        }
    }
}

void paintSole(QPainter& painter, const Pose& pose, const Camera& camera, const NodePose& tip)
{
    const Stance stance = rolled(footprintOf(pose, tip), tip.values);
    const Sole sole = soleOf(tip.values);
    if (const auto line =
            camera.project(stance.place + stance.turn * sole.heel, stance.place + stance.turn * sole.toe)) {
        painter.setPen(QPen(colors::plant, 1.4));
        painter.setBrush(colors::plant);
        painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
        painter.drawEllipse(toPoint((*line)[tip.values.number(Property::IkRoll) > 0 ? 1 : 0]), 3, 3);
    }
}

void paintLimb(QPainter& painter, const Pose& pose, const Camera& camera, const NodePose& tip, std::vector<Tag>& tags)
{
    const NodePose& target = *pose.linked(tip, Property::IkTarget);
    if (const NodePose* pole = pose.linked(tip, Property::IkPole); pole && pole->isShown()) {
        const NodePose* middle = &tip;
        for (int step = 0; step < (tip.reach()->bones + 1) / 2; ++step) {
            middle = &pose.nodes[middle->parent];
        }
        paintLink(painter, camera, middle->origin(), pole->origin(),
                  QPen(colors::faded(colors::rig, 0.6), 1, Qt::DotLine));
    }
    if (tip.values.flag(Property::IkRoll)) {
        paintSole(painter, pose, camera, tip);
    }
    if (tip.reach()->fallsShort()) {
        paintLink(painter, camera, tip.origin(), target.origin(), QPen(colors::recording, 2, Qt::DashLine));
    }
    if (const auto pixel = camera.project(target.origin()); pixel && tip.reach()->fallsShort()) {
        // Warnings get their places first.
        tags.insert(tags.begin(), {*pixel, tip.node->name.left(18) + ": out of reach", colors::recording.lighter(125)});
    } else if (pixel && target.rigging && target.rigging->plant >= 0 && target.isShown()) {
        tags.push_back({*pixel, "Planted", colors::plant});
    }
}

} // namespace

void paintRigs(QPainter& painter, const Pose& pose, const Camera& camera)
{
    std::vector<Tag> tags;
    for (const NodePose& node : pose.nodes) {
        if (node.reach() && node.reach()->blend > 0 && node.isShown()) {
            paintLimb(painter, pose, camera, node, tags);
        }
        if (const auto pixel =
                node.values.flag(Property::Pinned) && node.isShown() ? camera.project(node.origin()) : std::nullopt) {
            painter.setPen(QPen(colors::text, 1.6));
            painter.drawLine(toPoint(*pixel), toPoint(*pixel + Vec2(-9, -12)));
            painter.setPen(QPen(colors::well, 1));
            painter.setBrush(colors::recording);
            painter.drawEllipse(toPoint(*pixel + Vec2(-10, -13.5)), 4.5, 4.5);
        }
    }
    paintTags(painter, tags, camera.size);
}

void paintLimits(QPainter& painter, std::span<const LimitArc> arcs, const Camera& camera)
{
    for (const LimitArc& arc : arcs) {
        const auto centre = camera.project(arc.centre);
        if (!centre) {
            continue;
        }
        const auto pixelAt = [&](double degrees) { return camera.project(arc.at(degrees)).value_or(*centre); };
        const QColor color = colors::fromSrgb(axisTints[arc.axis]);
        QPolygonF fan{toPoint(*centre)};
        for (int step = 0; step <= 48; ++step) {
            fan << toPoint(pixelAt(std::lerp(arc.range.x(), arc.range.y(), step / 48.0)));
        }
        painter.setPen(QPen(color, 1.2));
        painter.setBrush(colors::faded(color, 0.16));
        painter.drawPolygon(fan);
        painter.setPen(QPen(color.lighter(130), 1, Qt::DashLine));
        painter.drawLine(toPoint(*centre), toPoint(pixelAt(arc.now)));
        for (const double degrees : arc.range) {
            const Vec2 handle = pixelAt(degrees);
            painter.setPen(QPen(colors::well, 1));
            painter.setBrush(color.lighter(115));
            painter.drawRect(QRectF(toPoint(handle - Vec2(4, 4)), QSizeF(8, 8)));
            painter.setPen(color.lighter(130));
            painter.drawText(
                QRectF(toPoint(handle + 22 * (handle - *centre).normalized() - Vec2(30, 8)), QSizeF(60, 16)),
                Qt::AlignCenter, formatNumber(degrees, 0) + "°");
        }
    }
}

void paintBrush(QPainter& painter, const Vec2& centre, double radius)
{
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(colors::faded(colors::well, 0.7), 3), QPen(colors::text, 1)}) {
        painter.setPen(pen);
        painter.drawEllipse(toPoint(centre), radius, radius);
    }
}

} // namespace keyarc::overlays

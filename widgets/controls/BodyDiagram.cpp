#include "widgets/controls/BodyDiagram.h"

#include "widgets/controls/Colors.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace keyarc {
namespace {

/// The figure is 100 wide about x = 0, and 112 tall from y = 0 down.
constexpr QSizeF figureSize(100, 112);

struct BoneDot {
    HumanBone bone;
    QPointF place;
    HumanBone from = HumanBone::None; ///< The dot to which its limb is drawn.
    double girth = 0;
    double radius = 2.3;
};

std::vector<BoneDot> makeDots()
{
    using B = HumanBone;
    std::vector<BoneDot> dots{{B::Root, {0, 107}},
                              {B::Hips, {0, 55}},
                              {B::Spine, {0, 47}, B::Hips, 17},
                              {B::Chest, {0, 39}, B::Spine, 16},
                              {B::UpperChest, {0, 31}, B::Chest, 20},
                              {B::Neck, {0, 21.5}, B::UpperChest, 6},
                              {B::Head, {0, 12}, B::Neck, 6},
                              {B::Jaw, {0, 16.8}, B::None, 0, 1.3}};
    for (const int side : bothSides) {
        const double x = side == leftSide ? 1 : -1;
        const auto add = [&](B bone, QPointF place, B from, double girth, double radius = 2.3) {
            dots.push_back({sided(bone, side),
                            {x * place.x(), place.y()},
                            from < B::Eye ? from : sided(from, side),
                            girth,
                            radius});
        };
        add(B::Eye, {3.6, 7.5}, B::None, 0, 1.3);
        add(B::Shoulder, {6.5, 26}, B::UpperChest, 8);
        add(B::UpperArm, {14, 27}, B::Shoulder, 8);
        add(B::LowerArm, {24, 41}, B::UpperArm, 7);
        add(B::Hand, {33, 56}, B::LowerArm, 6);
        add(B::UpperLeg, {6.5, 59}, B::Hips, 10);
        add(B::LowerLeg, {7.5, 79}, B::UpperLeg, 9.5);
        add(B::Foot, {8, 98}, B::LowerLeg, 7.5);
        add(B::Toes, {13, 103.5}, B::Foot, 6);
        // The hand is drawn large, so that its joints can be clicked.
        for (int finger = 0; finger < fingerCount; ++finger) {
            const QPointF knuckle(24 + 5 * finger, finger == 0 ? 63 : 67 - std::abs(finger - 2) * 0.8);
            const QPointF step(finger == 0 ? -2.2 : 0.7 * (finger - 2), finger == 0 ? 4.4 : 5);
            for (int joint = 0; joint < fingerJoints; ++joint) {
                add(fingerBone(leftSide, finger, joint), knuckle + joint * step,
                    joint == 0 ? B::Hand : fingerBone(leftSide, finger, joint - 1), joint == 0 ? 5 : 4, 1.5);
            }
        }
    }
    return dots;
}

const std::vector<BoneDot>& boneDots()
{
    static const std::vector<BoneDot> dots = makeDots();
    return dots;
}

const BoneDot* dotOf(HumanBone bone)
{
    const auto found = std::ranges::find(boneDots(), bone, &BoneDot::bone);
    return found == boneDots().end() ? nullptr : &*found;
}

} // namespace

BodyDiagram::BodyDiagram(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName("Body diagram");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void BodyDiagram::setMap(const Document& document, const Humanoid& map)
{
    m_names.clear();
    std::ranges::for_each(map.mapped(), [&](NodeId id) { m_names[map.boneOf(id)] = document.node(id).name; });
    update();
}

void BodyDiagram::setCurrent(HumanBone bone)
{
    m_current = bone;
    update();
}

void BodyDiagram::setSelected(const QList<HumanBone>& bones)
{
    m_selected = bones;
    update();
}

QTransform BodyDiagram::toWidget() const
{
    const double scale = std::min(width() / figureSize.width(), height() / figureSize.height());
    return QTransform::fromTranslate(width() / 2.0, (height() - scale * figureSize.height()) / 2).scale(scale, scale);
}

std::optional<QPoint> BodyDiagram::pointOf(HumanBone bone) const
{
    const BoneDot* dot = dotOf(bone);
    return dot ? std::optional(toWidget().map(dot->place).toPoint()) : std::nullopt;
}

HumanBone BodyDiagram::boneAt(const QPoint& point) const
{
    const QPointF place = toWidget().inverted().map(QPointF(point));
    const auto gap = [&](const BoneDot& dot) { return QLineF(dot.place, place).length() - dot.radius; };
    const BoneDot& nearest = *std::ranges::min_element(boneDots(), {}, gap);
    return gap(nearest) < 4 ? nearest.bone : HumanBone::None;
}

bool BodyDiagram::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const HumanBone bone = boneAt(help->pos());
    const QString text =
        "<nobr>" + labelOf(bone) + ": " + m_names.value(bone, "not mapped").toHtmlEscaped() + "</nobr>";
    QToolTip::showText(help->globalPos(), bone == HumanBone::None ? QString() : text, this);
    return true;
}

void BodyDiagram::mousePressEvent(QMouseEvent* event)
{
    if (const HumanBone bone = boneAt(event->position().toPoint());
        bone != HumanBone::None && event->button() == Qt::LeftButton) {
        emit clicked(bone, event->modifiers());
    }
}

void BodyDiagram::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(rect(), colors::well);
    painter.setPen(colors::dimText);
    painter.drawText(rect().adjusted(8, 6, -8, 0), Qt::AlignLeft | Qt::AlignTop, "Right");
    painter.drawText(rect().adjusted(8, 6, -8, 0), Qt::AlignRight | Qt::AlignTop, "Left");
    painter.setTransform(toWidget());
    for (const BoneDot& dot : boneDots()) {
        if (const BoneDot* from = dotOf(dot.from)) {
            painter.setPen(QPen(colors::raised, dot.girth, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(from->place, dot.place);
        }
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::raised);
    painter.drawEllipse(QPointF(0, 10.5), 7.2, 8.8);
    for (const BoneDot& dot : boneDots()) {
        const QColor color = m_selected.contains(dot.bone) ? colors::selected : colors::rig;
        const bool mapped = m_names.contains(dot.bone);
        painter.setPen(QPen(mapped ? colors::well : colors::dimText, 0.4));
        painter.setBrush(mapped ? color : colors::well);
        painter.drawEllipse(dot.place, dot.radius, dot.radius);
        if (dot.bone == m_current) {
            painter.setPen(QPen(colors::text, 0.6));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(dot.place, dot.radius + 1.1, dot.radius + 1.1);
        }
    }
}

} // namespace keyarc

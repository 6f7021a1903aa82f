#include "widgets/panels/ReferenceView.h"

#include "widgets/controls/Colors.h"
#include "widgets/viewport/overlays/Overlays.h"

#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>
#include <QWheelEvent>

namespace keyarc {

ReferenceView::ReferenceView(SceneEditor& editor, Commands& commands, ReferenceStore& store)
    : m_editor(editor)
    , m_store(store)
    , m_button(new QPushButton)
{
    setAccessibleName("Reference picture");
    setMinimumSize(160, 90);
    m_button->setObjectName("Choose footage");
    m_button->setToolTip("Choose a video, a picture, or one of a sequence");
    m_button->setFocusPolicy(Qt::TabFocus);
    (new QVBoxLayout(this))->addWidget(m_button, 0, Qt::AlignCenter);
    connect(m_button, &QPushButton::clicked, this, [this, &commands] {
        m_id == noNode ? void() : m_editor.select({&m_id, 1});
        commands.run(m_id == noNode ? "add.reference" : "reference.relink");
    });
    showReference(noNode);
}

void ReferenceView::showReference(NodeId id)
{
    if (std::exchange(m_id, id) != id) {
        m_zoom = 1;
        m_shift.setZero();
    }
    m_button->setText(id == noNode ? "Add Reference…" : "Find Footage…");
    m_button->setVisible(id == noNode || !m_store.failureOf(m_editor.document().node(id)).isEmpty());
    update();
}

std::unique_ptr<Drag> ReferenceView::dragAt(const Pointer& press)
{
    constexpr double pixelsPerFrame = 6;
    if (press.button != Qt::LeftButton || press.alt()) {
        return std::make_unique<StepDrag>(press,
                                          [this](const Vec2& step) { m_shift += m_zoom > 1 ? step : Vec2::Zero(); });
    }
    return std::make_unique<StepDrag>(press, [this, frame = m_editor.frame()](const Vec2& step) mutable {
        frame += step.x() / pixelsPerFrame;
        m_editor.setFrame(m_editor.snapFrame(frame));
    });
}

QString ReferenceView::idleHint() const
{
    return "Drag: scrub   ·   Wheel: zoom   ·   Alt+drag or right drag: pan";
}

void ReferenceView::wheelEvent(QWheelEvent* event)
{
    const double zoom = std::clamp(m_zoom * std::exp(event->angleDelta().y() / 700.0), 1.0, 16.0);
    const Vec2 anchor = toVec(event->position()) - extent() / 2;
    m_shift = anchor + (m_shift - anchor) * (zoom / std::exchange(m_zoom, zoom));
    update();
}

void ReferenceView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors::well.darker(125));
    const QRectF inside = QRectF(rect()).adjusted(16, 12, -16, -12);
    const Node* node = m_editor.document().find(m_id);
    if (!node || node->type != NodeType::Reference) {
        painter.setPen(colors::dimText);
        painter.drawText(inside, Qt::AlignHCenter | Qt::AlignBottom | Qt::TextWordWrap,
                         "Or drop in a video, or a folder of storyboard pictures");
        return;
    }
    const NodePose& reference = m_editor.pose().of(m_id);
    const ReferencePicture picture = m_store.pictureOf(reference, size() * m_zoom * devicePixelRatioF());
    if (!picture.image.isNull()) {
        const Vec2 size(picture.image.width(), picture.image.height());
        const Vec2 half = size * extent().cwiseQuotient(size).minCoeff() * m_zoom / 2;
        const Vec2 slack = (half - extent() / 2).cwiseMax(0);
        m_shift = m_shift.cwiseMax(-slack).cwiseMin(slack);
        const Box2 area(extent() / 2 + m_shift - half, extent() / 2 + m_shift + half);
        if (picture.image.hasAlphaChannel()) {
            painter.fillRect(QRectF(toPoint(area.min()), toPoint(area.max())),
                             colors::dimText); // For black or white lines.
        }
        paintFootage(painter, reference, picture.image, area);
    }
    if (picture.late || !picture.trouble.isEmpty()) {
        painter.setRenderHint(QPainter::Antialiasing);
        overlays::paintCaption(painter, inside, Qt::AlignLeft | Qt::AlignTop,
                               picture.late ? "Loading…" : picture.trouble, colors::changed);
    }
}

} // namespace keyarc

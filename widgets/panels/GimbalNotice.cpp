#include "widgets/panels/GimbalNotice.h"

#include "core/base/Numbers.h"
#include "core/edit/curves/Gimbal.h"
#include "widgets/controls/OperationDialog.h"

#include <QHBoxLayout>

namespace keyarc {
namespace {

/// Whether only the middle Euler angle is animated. Such a spin passes through gimbal lock, but does no harm there.
bool onlySpins(const Clip& clip, NodeId node, EulerOrder order)
{
    const auto moves = [&](int place) { return clip.animates({node, Property::Rotation, axesOf(order)[place]}); };
    return moves(1) && !moves(0) && !moves(2);
}

} // namespace

GimbalNotice::GimbalNotice(SceneEditor& editor)
    : m_editor(editor)
{
    m_label->setProperty("role", "changed");
    m_label->setToolTip(
        "Two of the three angles now turn about nearly the same axis, so curves through here may swing wide");
    m_button->setObjectName("Leave gimbal lock");
    m_button->setToolTip("Rewrite the node's rotation in every clip, keeping its motion");
    m_button->setProperty("field", true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(m_label);
    layout->addWidget(m_button);

    connect(m_button, &QToolButton::clicked, this, [this] {
        const QString mode = infoOf(Property::RotationMode).choices[m_better.value_or(quaternionMode)];
        const NodeId active = m_editor.selection().active();
        m_editor.select({&active, 1});
        applyInJob(*window(), m_editor, "node.rotationMode", {{"mode", mode}});
    });
    for (const auto signal : {&SceneEditor::documentChanged, &SceneEditor::selectionChanged}) {
        connect(&editor, signal, this, [this] { m_better.reset(); });
    }
    connect(&editor, &SceneEditor::selectionChanged, this, &GimbalNotice::refresh);
    connect(&editor, &SceneEditor::poseChanged, this, &GimbalNotice::refresh);
}

void GimbalNotice::refresh()
{
    const NodeId id = m_editor.selection().active();
    const PropertyValues* values = id == noNode || m_editor.isPlaying() ? nullptr : &m_editor.pose().of(id).values;
    const bool mayLock = values && values->usesEuler() && !onlySpins(m_editor.clip(), id, values->angleOrder());
    const double margin = mayLock ? gimbalMargin(values->rotation(), values->angleOrder()) : 90;
    setVisible(margin < gimbalWarning);
    if (!values || margin >= gimbalWarning) {
        return;
    }
    if (!m_better) {
        const OrderAdvice advice = adviseOrder(m_editor.document(), id, values->rotation());
        m_better = advice.margin > gimbalWarning && advice.order != values->angleOrder()
            ? static_cast<int>(advice.order)
            : quaternionMode;
    }
    m_label->setText(margin < 0.5 ? "In gimbal lock" : formatNumber(margin, 0) + "° from gimbal lock");
    m_button->setText(*m_better == quaternionMode
                          ? "Use a quaternion"
                          : "Use order " + infoOf(Property::RotationMode).choices[*m_better].toUpper());
}

} // namespace keyarc

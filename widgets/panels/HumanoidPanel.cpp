#include "widgets/panels/HumanoidPanel.h"

#include "core/base/Names.h"
#include "core/eval/Links.h"
#include "core/ops/BoneMaps.h"
#include "core/ops/Operation.h"
#include "widgets/controls/SceneFields.h"

#include <QGridLayout>

namespace keyarc {

HumanoidPanel::HumanoidPanel(SceneEditor& editor, Commands& commands)
    : m_editor(editor)
{
    auto* top = new QHBoxLayout;
    for (const auto& [id, label] : {std::pair("humanoid.rig", "Rig"), {"motion.retarget", "Retarget…"}}) {
        auto* button = new QToolButton;
        button->setText(label);
        button->setToolTip(operationCalled(id).summary);
        connect(button, &QToolButton::clicked, this, [&commands, command = QString(id)] { commands.run(command); });
        top->addWidget(button);
    }
    auto* maps = new QMenu;
    connect(maps, &QMenu::aboutToShow, this, [this, maps, &commands] { fillPresets(*maps, commands); });
    top->addStretch();
    top->addWidget(makeMenuButton(maps, "Map"));

    auto* groups = new QGridLayout;
    for (const QString& group : operationCalled("humanoid.showBones").parameter("group").choices) {
        auto* box = new QCheckBox(choiceLabel(group));
        box->setObjectName("Show " + group);
        box->setToolTip("Whether the viewport draws these bones");
        connect(box, &QCheckBox::clicked, this,
                [this, group](bool on) { m_editor.perform("humanoid.showBones", {{"group", group}, {"on", on}}); });
        groups->addWidget(box, static_cast<int>(m_groups.size() / 3), static_cast<int>(m_groups.size() % 3));
        m_groups << box;
    }
    m_status->setProperty("role", "help");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(m_status);
    layout->addWidget(m_mapEditor, 1);
    layout->addLayout(groups);

    connect(&m_mapEditor->diagram(), &BodyDiagram::clicked, this, &HumanoidPanel::pick);
    connect(m_mapEditor, &BoneMapEditor::corrected, this, [this](const QString& entry) {
        m_editor.perform("humanoid.map", {{"bones", QStringList(entry)}});
        refresh();
    });
    for (const auto signal :
         {&SceneEditor::documentChanged, &SceneEditor::selectionChanged, &SceneEditor::gestureEnded}) {
        connect(&editor, signal, this, &HumanoidPanel::refresh);
    }
    connect(&editor, &SceneEditor::opened, this, &HumanoidPanel::refresh);
}

void HumanoidPanel::fillPresets(QMenu& menu, const Commands& commands)
{
    menu.clear();
    menu.addAction(commands.action("humanoid.recognise"));
    const NodeId active = m_editor.selection().active();
    const HumanBone bone = m_mapEditor->bone();
    menu.addAction(QString("Use the Selected Joint as %1").arg(labelOf(bone)), this,
                   [this, active, bone] {
                       m_editor.perform(
                           "humanoid.map",
                           {{"bones", QStringList(nameOf(bone) + '=' + m_editor.document().node(active).name)}});
                   })
        ->setEnabled(active != noNode);
    menu.addSeparator();
    for (const QString& name : boneMapPresets()) {
        menu.addAction(QString(name).replace('&', "&&"), this,
                       [this, name] { m_editor.perform("humanoid.applyPreset", {{"name", name}}); });
    }
    menu.addAction(commands.action("humanoid.savePreset"));
}

void HumanoidPanel::refresh()
{
    // Recognition is too slow for each step of a drag, and a panel behind another's tab lies outside the window.
    if (visibleRegion().isEmpty() || m_editor.inGesture()) {
        return;
    }
    const Document& document = m_editor.document();
    const bool changed = !std::ranges::equal(document.nodes, m_nodes, &Shared<Node>::isSharedWith);
    if (changed) {
        m_nodes = document.nodes;
        m_all = humanoidsOf(document);
    }
    const Humanoid map = selectedHumanoid(m_editor.state(), m_all).value_or(Humanoid());
    if (std::exchange(m_map, map) != map || changed || m_status->text().isEmpty()) {
        m_mapEditor->setMap(document, map);
        m_status->setText(map.hips() == noNode
                              ? "No humanoid was found. To map a creature, click a dot and choose its joint."
                              : counted(map.mapped().size(), "bone") + " mapped. Click one to select it.");
        const auto groups = map.hips() == noNode ? std::map<NodeId, BoneGroup>() : boneGroups(document, map);
        for (int index = 0; index < m_groups.size(); ++index) {
            auto own = groups
                | std::views::filter([&](const auto& entry) { return static_cast<int>(entry.second) == index; })
                | std::views::keys;
            m_groups[index]->setEnabled(!own.empty());
            m_groups[index]->setChecked(std::ranges::any_of(
                own, [&](NodeId id) { return document.node(id).values.flag(Property::BoneShown); }));
        }
    }
    QList<HumanBone> selected;
    for (const NodeId id : map.mapped()) {
        if (m_editor.selection().contains(id) || m_editor.selection().contains(controlOf(id))) {
            selected << map.boneOf(id);
        }
    }
    m_mapEditor->diagram().setSelected(selected);
}

NodeId HumanoidPanel::controlOf(NodeId joint) const
{
    const Pose& pose = m_editor.pose();
    for (const HumanBone upper : {HumanBone::UpperArm, HumanBone::UpperLeg}) {
        for (const int side : bothSides) {
            const auto [top, middle, end] = m_map.limb(upper, side);
            if (end == noNode || (joint != end && joint != middle)) {
                continue;
            }
            const NodePose* followed = pose.linked(pose.of(end), Property::PositionSource);
            const NodePose& tip = followed ? *followed : pose.of(end);
            const NodePose* control = pose.linked(tip, joint == end ? Property::IkTarget : Property::IkPole);
            return control && tip.reach() && tip.reach()->blend > 0 ? control->node->id : joint;
        }
    }
    return joint;
}

void HumanoidPanel::pick(HumanBone bone, Qt::KeyboardModifiers modifiers)
{
    if (m_map[bone] != noNode) {
        m_editor.select(std::array{controlOf(m_map[bone])},
                        modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier) ? SelectMode::Toggle
                                                                                        : SelectMode::Replace);
    }
}

} // namespace keyarc

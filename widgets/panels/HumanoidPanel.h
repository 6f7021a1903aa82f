#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/controls/BoneMapEditor.h"

#include <QCheckBox>
#include <QLabel>

namespace keyarc {

/// The selected character's map, as a diagram that also picks its controls, and which groups of its bones are drawn.
class HumanoidPanel : public QWidget {
    Q_OBJECT

public:
    HumanoidPanel(SceneEditor& editor, Commands& commands);

    /// Does nothing while the panel is out of sight.
    void refresh();

private:
    void pick(HumanBone bone, Qt::KeyboardModifiers modifiers);
    void fillPresets(QMenu& menu, const Commands& commands);
    /// The node that poses this joint now: its IK target or pole while its limb is in IK, or else itself.
    [[nodiscard]] NodeId controlOf(NodeId joint) const;

    SceneEditor& m_editor;
    BoneMapEditor* m_mapEditor = new BoneMapEditor;
    QLabel* m_status = new QLabel;
    QList<QCheckBox*> m_groups;
    std::vector<Shared<Node>> m_nodes; ///< Those in which `m_all` were found.
    std::vector<Humanoid> m_all;
    Humanoid m_map;
};

} // namespace keyarc

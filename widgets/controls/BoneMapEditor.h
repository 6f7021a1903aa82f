#pragma once

#include "widgets/controls/BodyDiagram.h"
#include "widgets/controls/Controls.h"

namespace keyarc {

/// A body diagram, and below it the joint that plays the bone which was clicked last.
class BoneMapEditor : public QWidget {
    Q_OBJECT

public:
    explicit BoneMapEditor(QWidget* parent = nullptr);

    void setMap(const Document& document, const Humanoid& map);
    [[nodiscard]] BodyDiagram& diagram() const { return *m_diagram; }
    [[nodiscard]] HumanBone bone() const;

signals:
    /// As "BONE=NODE".
    void corrected(const QString& entry);

private:
    void showJoint();

    BodyDiagram* m_diagram = new BodyDiagram;
    Choice* m_bone = new Choice("Bone");
    Choice* m_joint = new Choice("Joint");
    QStringList m_joints;
    QMap<HumanBone, QString> m_mapped;
};

/// Edits the map of a scene that is not open. Returns the entries that correct its recognised map, which `entries` are
/// so far; empty if the dialog is cancelled.
[[nodiscard]] std::optional<QStringList> askBoneMap(QWidget& parent, const Document& scene, QStringList entries);
/// What that last returned for a skeleton with these names.
[[nodiscard]] QStringList rememberedBoneMap(const Document& scene);

} // namespace keyarc

#pragma once

#include "widgets/controls/TypedAmount.h"
#include "widgets/viewport/tools/PointDrags.h"
#include "widgets/viewport/tools/TransformStart.h"

namespace keyarc {

/// What the transform drags share: the pose at mouse-down, axis locks from the keyboard, and the guide line.
class TransformDrag : public EditDrag {
public:
    TransformDrag(const TransformStart& start, const QString& label);

    void start() override;
    void finish() override;
    void key(const QKeyEvent& event) override;
    void paint(QPainter& painter) const override;
    [[nodiscard]] QString hint() const override;

protected:
    void preview(const SceneEditor::Edit& change) const;
    [[nodiscard]] bool snaps(const Pointer& pointer) const { return m_start.options.snap != pointer.control(); }
    [[nodiscard]] Mat3 axesOf(NodeId id) const { return axesFor(m_pose, m_pose.of(id), *m_start.options.tool, m_axes); }
    /// Applies a world-space change about the gizmo to the selected points. False if there are none.
    [[nodiscard]] bool changePoints(EditorState& state, const EditContext& context, const Mat3& linear,
                                    const Vec3& offset = Vec3::Zero()) const;
    void report(const Pointer& pointer, AxisLock constraint, const QString& readout);
    [[nodiscard]] QString vectorText(const Vec3& vector) const;

    TransformStart m_start;
    AxisLock m_constraint;
    Axes m_axes;
    Axes m_firstAxes = m_axes;
    TypedAmount m_typed;
    Vec2 m_last;
    Pose m_pose;
    std::vector<NodeId> m_nodes;
    Gizmo m_gizmo;

private:
    std::optional<PointChange> m_points;
    AxisLock m_shown;
    QString m_readout;
};

} // namespace keyarc

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Pulling.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/surface/Surface.h"
#include "widgets/viewport/tools/TransformDrag.h"

#include <QKeyEvent>
#include <utility>

namespace keyarc {
namespace {

class MoveDrag : public TransformDrag {
public:
    using TransformDrag::TransformDrag;

    void move(const Pointer& pointer) override
    {
        AxisLock constraint = m_constraint;
        auto offset = m_gizmo.offset(constraint, m_start.press, pointer.position);
        if (offset && pointer.shift() && constraint.kind == AxisLock::Free) {
            constraint.kind = AxisLock::Axis;
            (m_gizmo.axes.transpose() * *offset).cwiseAbs().maxCoeff(&constraint.axis);
            offset = m_gizmo.offset(constraint, m_start.press, pointer.position);
        }
        const auto typed = m_typed.value();
        if (typed) {
            constraint = m_constraint;
            const bool acrossX = constraint == AxisLock{AxisLock::Plane, 0};
            offset = *typed * m_gizmo.axes.col(constraint.kind == AxisLock::Axis ? constraint.axis : int(acrossX));
        }
        if (!offset) {
            return;
        }
        const Vec3 moved = snaps(pointer) && !typed ? snappedOffset(*offset) : *offset;
        preview([&](EditorState& state, const EditContext& context) {
            if (!m_start.options.tool->picksPoints || !changePoints(state, context, Mat3::Identity(), moved)) {
                apply(state.document, context, moved);
            }
        });
        report(pointer, constraint, vectorText(m_gizmo.axes.transpose() * moved));
    }

    [[nodiscard]] QString hint() const override { return TransformDrag::hint() + "   ·   Shift: keep straight"; }

protected:
    virtual void apply(Document& document, const EditContext& context, const Vec3& offset) const
    {
        moveNodes(document, context, m_pose, m_nodes, offset);
    }

    /// Along world axes the position snaps to the grid. Along local axes the offset snaps to whole grid steps.
    [[nodiscard]] virtual Vec3 snappedOffset(const Vec3& offset) const
    {
        const Vec3 from = m_axes != Axes::World ? Vec3::Zero() : m_gizmo.origin;
        Vec3 along = m_gizmo.axes.transpose() * offset;
        for (int axis = 0; axis < 3; ++axis) {
            along[axis] = std::abs(along[axis]) > 1e-9 * offset.norm()
                ? snapped(from[axis] + along[axis], m_start.gridStep) - from[axis]
                : 0;
        }
        return m_gizmo.axes * along;
    }
};

class PivotDrag : public MoveDrag {
public:
    using MoveDrag::MoveDrag;

protected:
    void apply(Document& document, const EditContext&, const Vec3& offset) const override
    {
        if (!m_nodes.empty()) {
            movePivot(document, editor().isResting() ? restPose(document) : m_pose, m_nodes.back(), offset);
        }
    }

    /// Snaps to the corners, edges and centre of the node's local bounding box.
    [[nodiscard]] Vec3 snappedOffset(const Vec3& offset) const override
    {
        const Surface surface = m_nodes.empty() ? Surface() : surfaceOf(m_pose, m_pose.of(m_nodes.back()));
        if (!surface.mesh || surface.positions().cols() == 0 || !isInvertible(surface.toWorld.linear())) {
            return MoveDrag::snappedOffset(offset);
        }
        const Vec3 low = surface.positions().rowwise().minCoeff().cast<double>();
        const Vec3 half = ((surface.positions().rowwise().maxCoeff().cast<double>() - low) / 2).cwiseMax(1e-300);
        const Vec3 own = surface.toWorld.inverse() * (m_gizmo.origin + offset);
        const Vec3 halves = (own - low).cwiseQuotient(half).array().round().max(0).min(2);
        return surface.toWorld * (low + halves.cwiseProduct(half)) - m_gizmo.origin;
    }
};

class PullDrag : public MoveDrag {
public:
    using MoveDrag::MoveDrag;

    void start() override
    {
        editor().setResting(false);
        MoveDrag::start();
        m_bones = m_nodes.empty() ? 0 : usualPull(editor().document(), editor().clipIndex(), m_nodes.back());
    }

    void finish() override
    {
        MoveDrag::finish();
        if (m_puller) {
            QStringList names;
            std::ranges::transform(m_puller->joints(), std::back_inserter(names),
                                   [&](NodeId id) { return editor().document().node(id).name; });
            emit editor().announced("Keyed " + names.join(", ") + " on frame " + formatNumber(m_pose.frame));
        }
    }

    void key(const QKeyEvent& event) override
    {
        if (event.key() == Qt::Key_Up || event.key() == Qt::Key_Down) {
            m_bones = std::clamp(m_bones + (event.key() == Qt::Key_Up ? 1 : -1), 0, limits::chainBones);
            m_puller.reset();
        }
        MoveDrag::key(event);
    }

    [[nodiscard]] QString hint() const override
    {
        return QString(
                   "Bones that turn: %1   ·   Up, Down: more or fewer   ·   X, Y, Z: lock to an axis   ·   Esc: cancel")
            .arg(m_bones);
    }

protected:
    void apply(Document& document, const EditContext& context, const Vec3& offset) const override
    {
        if (m_nodes.empty()) {
            return;
        }
        // A limb in IK is pulled by its target.
        const NodePose& node = m_pose.of(m_nodes.back());
        if (node.reach() ? node.reach()->blend >= 1 : node.node->type == NodeType::Empty) {
            moveNodes(document, {context.clip, context.frame, true, context.layer, context.stepped}, m_pose,
                      {&node.node->id, 1}, offset);
            return;
        }
        (m_puller ? *m_puller : m_puller.emplace(document, context.clip, m_pose, m_nodes.back(), m_bones))
            .pull(document, context, offset);
    }

private:
    int m_bones = 0;
    mutable std::optional<Puller> m_puller;
};

class RotateDrag : public TransformDrag {
public:
    using TransformDrag::TransformDrag;

    void move(const Pointer& pointer) override
    {
        // A 2D scene turns only in its plane.
        const bool free = m_constraint.kind == AxisLock::Free || editor().isFlat();
        const AxisLock constraint = free ? AxisLock() : AxisLock{AxisLock::Axis, m_constraint.axis};
        const double step = m_gizmo.turn(constraint, m_start.press, m_last, pointer.position);
        if (m_gizmo.turnAxis(std::exchange(m_turning, constraint)).dot(m_gizmo.camera.forward())
                * m_gizmo.turnAxis(constraint).dot(m_gizmo.camera.forward())
            < 0) {
            m_degrees = -m_degrees; // The new axis faces the other way; keep the same direction on screen.
        }
        m_degrees += step;
        const Vec3 roll = m_gizmo.roll(m_start.press, pointer.position);
        const bool rolls = m_rolls && free && !editor().isFlat() && !roll.isZero();
        const double dragged = rolls ? roll.norm() : m_degrees;
        const double degrees = m_typed.value().value_or(snaps(pointer) ? snapped(dragged, 5) : dragged);
        const Vec3 axis = rolls ? roll.normalized() : m_gizmo.turnAxis(constraint);
        preview([&](EditorState& state, const EditContext& context) {
            if (changePoints(state, context, turnAbout(axis, degrees).toRotationMatrix())) {
                return;
            }
            if (m_start.options.together || m_start.options.pivot) {
                orbitNodes(state.document, context, m_pose, m_nodes, m_gizmo.origin, axis, degrees);
                return;
            }
            for (const NodeId id : m_nodes) {
                const NodePose& node = m_pose.of(id);
                if (!free && showsGimbal(node, rotateTool, m_axes)) {
                    const double angle = node.values.vector(Property::Rotation)[constraint.axis];
                    setValue(state.document, context, {id, Property::Rotation, constraint.axis},
                             scalarValue(angle + degrees));
                } else {
                    turnNode(state.document, context, m_pose, id, free ? axis : axesOf(id).col(constraint.axis),
                             degrees);
                }
            }
        });
        report(pointer, constraint, formatNumber(degrees, 1) + "°");
    }

    void key(const QKeyEvent& event) override
    {
        m_rolls = m_rolls != (event.key() == Qt::Key_R && !event.isAutoRepeat());
        TransformDrag::key(event);
    }

    [[nodiscard]] QString hint() const override
    {
        return TransformDrag::hint() + (editor().isFlat() ? "" : "   ·   R: trackball");
    }

private:
    AxisLock m_turning = m_constraint;
    double m_degrees = 0;
    bool m_rolls = m_start.rolls;
};

class ScaleDrag : public TransformDrag {
public:
    using TransformDrag::TransformDrag;

    void move(const Pointer& pointer) override
    {
        Vec3 factors = m_gizmo.factors(m_constraint, m_start.press, pointer.position);
        if (snaps(pointer)) {
            factors = factors.unaryExpr([](double factor) { return snapped(factor, 0.1); });
        }
        if (const auto typed = m_typed.value()) {
            factors = constrainedFactors(m_constraint, *typed);
        }
        if (editor().isFlat()) {
            factors.z() = 1;
        }
        preview([&](EditorState& state, const EditContext& context) {
            if (changePoints(state, context, m_gizmo.axes * factors.asDiagonal() * m_gizmo.axes.transpose())) {
                return;
            }
            for (const NodeId id : topmost(state.document, m_nodes)) {
                scaleNode(state.document, context, m_pose, id, axesOf(id), factors);
            }
        });
        report(pointer, m_constraint, vectorText(factors));
    }
};

template <class Kind>
std::unique_ptr<Drag> dragOf(const TransformStart& start, const QString& label)
{
    return std::make_unique<Kind>(start, label);
}

bool pinJointUnder(const ToolPress& press)
{
    if (press.joint != noNode) {
        press.editor.select({&press.joint, 1});
        press.editor.perform("rig.pin");
    }
    return press.joint != noNode;
}

} // namespace

constexpr ViewportTool selectTool{
    .id = "tool.select", .label = "Select", .key = "Q", .help = "Select without moving anything"};

constexpr ViewportTool moveTool{
    .id = "tool.move",
    .label = "Move",
    .key = "W",
    .help = "Drag an arrow, a square or the node itself",
    .gizmo = GizmoKind::Move,
    .transform = [](const TransformStart& start) { return dragOf<MoveDrag>(start, "Move"); },
    .verb = "move"};

constexpr ViewportTool rotateTool{
    .id = "tool.rotate",
    .label = "Rotate",
    .key = "E",
    .help = "Drag a ring; whole turns are kept",
    .gizmo = GizmoKind::Rotate,
    .transform = [](const TransformStart& start) { return dragOf<RotateDrag>(start, "Rotate"); },
    .verb = "rotate"};

constexpr ViewportTool scaleTool{
    .id = "tool.scale",
    .label = "Scale",
    .key = "R",
    .blenderKey = "T",
    .help = "Drag a lever, or the centre for all axes",
    .gizmo = GizmoKind::Scale,
    .transform = [](const TransformStart& start) { return dragOf<ScaleDrag>(start, "Scale"); },
    .verb = "scale"};

constexpr ViewportTool pivotTool{
    .id = "tool.pivot",
    .label = "Move Pivot",
    .key = "D",
    .help = "Move the point that the node turns about, while the node stays put",
    .gizmo = GizmoKind::Move,
    .transform = [](const TransformStart& start) { return dragOf<PivotDrag>(start, "Move pivot"); },
    .verb = "move its pivot (Ctrl: snap to its box)",
    .picksPoints = false,
    .picksTrails = false,
    .picksGhosts = false};

constexpr ViewportTool pullTool{
    .id = "tool.pull",
    .label = "Pull",
    .key = "U",
    .menu = "Rig",
    .group = 2,
    .help = "Drag any joint to pose the chain above it by IK, and key it as FK",
    .restPose = false,
    .gizmo = GizmoKind::Move,
    .transform = [](const TransformStart& start) { return dragOf<PullDrag>(start, "Pull"); },
    .doubleClick = pinJointUnder,
    .hint =
        [](const SceneEditor&) {
            return QString("Drag a joint: pose and key the chain above it   ·   Double-click a joint: pin it");
        }};

} // namespace keyarc

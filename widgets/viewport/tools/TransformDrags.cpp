#include "widgets/viewport/tools/TransformDrags.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/clips/GhostEdits.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/edit/rig/Pulling.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/surface/Surface.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/TypedAmount.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/tools/PointDrags.h"
#include "widgets/viewport/tools/RigDrags.h"

#include <QKeyEvent>
#include <QPainter>
#include <utility>

namespace keyarc {
namespace {

/// What the transform drags share: the pose at mouse-down, axis locks from the keyboard, and the guide line.
class TransformDrag : public EditDrag {
public:
    TransformDrag(const TransformStart& start, const QString& label)
        : EditDrag(start.editor, start.ghost ? label + " on frame " + formatNumber(start.ghost->frame, 2) : label)
        , m_start(start)
        , m_constraint(start.constraint)
        , m_axes(start.options.axes == Axes::Gimbal && start.options.tool->gizmo != GizmoKind::Rotate
                     ? Axes::World
                     : start.options.axes)
        , m_last(start.press)
    {
    }

    void start() override
    {
        if (m_start.grabbed != noNode) {
            editor().select({&m_start.grabbed, 1},
                            editor().selection().contains(m_start.grabbed) ? SelectMode::Add : SelectMode::Replace);
        }
        if (!std::ranges::includes(editor().selection().points, m_start.grabbedPoints)) {
            editor().selectPoints(m_start.grabbedPoints);
        } else if (m_start.grabbed != noNode) {
            editor().selectPoints({});
        }
        if (!editor().selection().points.empty()) {
            m_points.emplace(editor(), m_start.options.softRadius);
        }
        m_pose = m_start.ghost ? *m_start.ghost : editor().pose();
        m_nodes = transformable(editor().document(), editor().selection().nodes);
        m_gizmo = gizmoFor(editor(), m_pose, m_start.options, m_start.camera).value_or(Gizmo());
        EditContext context = editor().context();
        if (m_start.ghost) {
            context.frame = m_pose.frame;
            context.autoKey = true;
        }
        editor().beginGesture(context);
    }

    void finish() override
    {
        const Clip& clip = editor().clip();
        const auto isHeld = [&](const ChannelId& id) { return clip.channel(id)->locked || clip.channel(id)->mutedAt; };
        const bool held =
            editor().document() == *m_pose.document && std::ranges::any_of(editor().selectedChannels(), isHeld);
        const auto isShaped = [&](const Document& document) {
            return std::ranges::any_of(channelsOf(*document.clips[editor().clipIndex()], editor().selection().nodes),
                                       [](const ChannelId& id) { return id.address.property == Property::Offsets; });
        };
        const bool firstShape = m_points && !isShaped(*m_pose.document) && isShaped(editor().document());
        EditDrag::finish();
        if (const ViewportTool* tool = m_start.options.tool;
            !m_start.ghost && tool->gizmo != GizmoKind::Scale && tool != &pivotTool) {
            followLimbEdit(editor(), m_pose, tool->gizmo == GizmoKind::Rotate);
        }
        if (held) {
            emit editor().warned("Nothing changed: the selection has locked or muted channels. Their switches are in "
                                 "the curve editor’s list");
        } else if (m_start.options.tool == &moveTool && !m_nodes.empty()
                   && isPlacedByFlight(editor().document(), editor().clip(), m_nodes.back(), m_pose.frame)) {
            emit editor().warned(
                "A flight places this body, so only its pose changed. To raise it, drag the flight’s apex");
        } else if (firstShape) {
            explainKeysEitherSide();
        }
    }

    void key(const QKeyEvent& event) override
    {
        m_typed.take(event);
        const int axis = event.key() - Qt::Key_X;
        if (axis < 0 || axis > 2 || event.isAutoRepeat()) {
            return;
        }
        // Pressing the same key again switches between world and local axes, and a third press removes the lock.
        const AxisLock wanted{event.modifiers().testFlag(Qt::ShiftModifier) ? AxisLock::Plane : AxisLock::Axis, axis};
        const bool again = wanted == m_constraint;
        m_constraint = again && m_axes != m_firstAxes ? AxisLock() : wanted;
        const Axes other = m_firstAxes == Axes::World ? Axes::Local : Axes::World;
        m_axes = again && m_axes == m_firstAxes ? other : m_firstAxes;
        if (!m_nodes.empty()) {
            m_gizmo.axes = axesOf(m_nodes.back());
        }
    }

    void paint(QPainter& painter) const override
    {
        const double reach = 3000 * m_gizmo.camera.unitsPerPixel(m_gizmo.origin);
        for (int axis = 0; axis < 3 && m_shown.kind != AxisLock::Free; ++axis) {
            const Vec3 along = reach * m_gizmo.axes.col(axis);
            const auto line = m_gizmo.camera.project(m_gizmo.origin - along, m_gizmo.origin + along);
            if (line && (axis == m_shown.axis) == (m_shown.kind == AxisLock::Axis)) {
                painter.setPen(QPen(colors::faded(colors::fromSrgb(axisTints[axis]), 0.8), 1));
                painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
            }
        }
        const QRectF text = painter.fontMetrics().boundingRect(m_readout).marginsAdded({7, 3, 7, 3});
        const QRectF label(toPoint(m_last + Vec2(16, 16)), text.size());
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors::faded(colors::well, 0.85));
        painter.drawRoundedRect(label, 4, 4);
        painter.setPen(colors::text);
        painter.drawText(label, Qt::AlignCenter, m_readout);
    }

    [[nodiscard]] QString hint() const override
    {
        return m_typed.prompt()
            + "X, Y, Z: lock to an axis (twice: world or local; Shift: a plane)   ·   Type an amount   ·   "
              "Ctrl: snap on or off   ·   Esc: cancel";
    }

protected:
    void preview(const SceneEditor::Edit& change) const
    {
        editor().preview([&](EditorState& state, const EditContext& context) {
            change(state, context);
            if (m_start.ghost) {
                confineNewChannels(state.document, *m_pose.document, context, editor().frame());
            }
        });
    }

    [[nodiscard]] bool snaps(const Pointer& pointer) const { return m_start.options.snap != pointer.control(); }

    [[nodiscard]] Mat3 axesOf(NodeId id) const { return axesFor(m_pose, m_pose.of(id), *m_start.options.tool, m_axes); }

    /// Applies a world-space change about the gizmo to the selected points. False if there are none.
    [[nodiscard]] bool changePoints(EditorState& state, const EditContext& context, const Mat3& linear,
                                    const Vec3& offset = Vec3::Zero()) const
    {
        const Affine change =
            Eigen::Translation3d(m_gizmo.origin + offset) * Affine(linear) * Eigen::Translation3d(-m_gizmo.origin);
        if (m_points) {
            m_points->apply(state.document, context, change);
        }
        return m_points.has_value();
    }

    void report(const Pointer& pointer, AxisLock constraint, const QString& readout)
    {
        m_last = pointer.position;
        m_shown = constraint;
        const QStringList spaces{"world", "local", "gimbal"};
        m_readout = constraint.kind == AxisLock::Free ? readout : readout + "   " + spaces[static_cast<int>(m_axes)];
        if (editor().isPlaying() && editor().autoKey()) {
            m_readout += "   keys frame " + formatNumber(m_pose.frame, 2);
        }
    }

    [[nodiscard]] QString vectorText(const Vec3& vector) const
    {
        const QString flat = QString("X %1   Y %2").arg(formatNumber(vector.x()), formatNumber(vector.y()));
        return editor().isFlat() ? flat : flat + "   Z " + formatNumber(vector.z());
    }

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

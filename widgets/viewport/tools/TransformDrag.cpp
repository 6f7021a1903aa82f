#include "widgets/viewport/tools/TransformDrag.h"

#include "core/base/Numbers.h"
#include "core/edit/clips/GhostEdits.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/physics/FlightEdits.h"
#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/tools/RigDrags.h"

#include <QKeyEvent>
#include <QPainter>

namespace keyarc {

TransformDrag::TransformDrag(const TransformStart& start, const QString& label)
    : EditDrag(start.editor, start.ghost ? label + " on frame " + formatNumber(start.ghost->frame, 2) : label)
    , m_start(start)
    , m_constraint(start.constraint)
    , m_axes(start.options.axes == Axes::Gimbal && start.options.tool->gizmo != GizmoKind::Rotate ? Axes::World
                                                                                                  : start.options.axes)
    , m_last(start.press)
{
}

void TransformDrag::start()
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

void TransformDrag::finish()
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

void TransformDrag::key(const QKeyEvent& event)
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

void TransformDrag::paint(QPainter& painter) const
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

QString TransformDrag::hint() const
{
    return m_typed.prompt()
        + "X, Y, Z: lock to an axis (twice: world or local; Shift: a plane)   ·   Type an amount   ·   "
          "Ctrl: snap on or off   ·   Esc: cancel";
}

void TransformDrag::preview(const SceneEditor::Edit& change) const
{
    editor().preview([&](EditorState& state, const EditContext& context) {
        change(state, context);
        if (m_start.ghost) {
            confineNewChannels(state.document, *m_pose.document, context, editor().frame());
        }
    });
}

bool TransformDrag::changePoints(EditorState& state, const EditContext& context, const Mat3& linear,
                                 const Vec3& offset) const
{
    const Affine change =
        Eigen::Translation3d(m_gizmo.origin + offset) * Affine(linear) * Eigen::Translation3d(-m_gizmo.origin);
    if (m_points) {
        m_points->apply(state.document, context, change);
    }
    return m_points.has_value();
}

void TransformDrag::report(const Pointer& pointer, AxisLock constraint, const QString& readout)
{
    m_last = pointer.position;
    m_shown = constraint;
    const QStringList spaces{"world", "local", "gimbal"};
    m_readout = constraint.kind == AxisLock::Free ? readout : readout + "   " + spaces[static_cast<int>(m_axes)];
    if (editor().isPlaying() && editor().autoKey()) {
        m_readout += "   keys frame " + formatNumber(m_pose.frame, 2);
    }
}

QString TransformDrag::vectorText(const Vec3& vector) const
{
    const QString flat = QString("X %1   Y %2").arg(formatNumber(vector.x()), formatNumber(vector.y()));
    return editor().isFlat() ? flat : flat + "   Z " + formatNumber(vector.z());
}

} // namespace keyarc

#include "widgets/viewport/Viewport.h"

#include "core/base/Numbers.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/view/picking/Picking.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/overlays/Compass.h"
#include "widgets/viewport/overlays/Overlays.h"
#include "widgets/viewport/tools/ApexDrag.h"
#include "widgets/viewport/tools/GhostDrag.h"
#include "widgets/viewport/tools/PathDrags.h"
#include "widgets/viewport/tools/PointDrags.h"
#include "widgets/viewport/tools/RigDrags.h"
#include "widgets/viewport/tools/TrailDrag.h"
#include "widgets/viewport/tools/TransformStart.h"

#include <QNativeGestureEvent>
#include <QWheelEvent>
#include <utility>

namespace keyarc {

Viewport::Viewport(SceneEditor& editor, const ViewOptions& options, const Trails& trails, Renderer& renderer,
                   ReferenceStore& references)
    : m_editor(editor)
    , m_options(options)
    , m_trails(trails)
    , m_screen(*this, editor, options, m_navigator, renderer, references)
{
    setAccessibleName("Viewport");
    setMinimumSize(160, 120);
    connect(&editor, &SceneEditor::documentChanged, this, [this] { m_sidesStale = true; });
    connect(&editor, &SceneEditor::documentChanged, this, [this, unit = editor.document().unit()]() mutable {
        // In another unit, the old viewpoint may be far from everything.
        m_unframed = std::exchange(unit, m_editor.document().unit()) != m_editor.document().unit() || m_unframed;
    });
    connect(&editor, &SceneEditor::opened, this, &Viewport::reset);
    connect(&editor, &SceneEditor::opened, this, [this] { setShading(ShadingMode::Rendered); });
    connect(&editor, &SceneEditor::poseChanged, this, &Viewport::keepFollowing);
    connect(&editor, &SceneEditor::gestureEnded, this, &Viewport::keepFollowing);
    connect(&editor, &SceneEditor::poseChanged, this, &Viewport::redraw);
    connect(&editor, &SceneEditor::gestureEnded, this, [this] { m_screen.isFinished() ? void() : redraw(); });
    connect(&editor, &SceneEditor::modesChanged, this, qOverload<>(&QWidget::update));
    connect(&editor, &SceneEditor::selectionChanged, this, [this] {
        refreshHint();
        m_screen.reselect();
    });
}

NodeId Viewport::eye() const
{
    const NodePose* own = m_navigator.sceneCamera(m_editor.pose());
    return own ? own->node->id : noNode;
}

std::optional<Gizmo> Viewport::gizmo() const
{
    return eye() == m_editor.selection().active() ? std::nullopt
                                                  : gizmoFor(m_editor, m_editor.pose(), m_options, camera());
}

void Viewport::reset()
{
    cancelDrag();
    m_unframed = true;
    m_navigator.follow({}, 0);
    redraw();
}

void Viewport::redraw()
{
    if (!activeDrag()) {
        m_hoveredGhost.reset();
    }
    refreshHint();
    m_screen.invalidate();
}

std::vector<NodeId> Viewport::pickable(std::vector<NodeId> nodes) const
{
    std::erase_if(nodes, [&, own = eye()](NodeId id) {
        return id == own || (!m_options.markers && !m_editor.document().node(id).geometry());
    });
    return nodes;
}

TransformStart Viewport::transformStart(const Pointer& press) const
{
    return {m_editor, m_options, camera(), m_navigator.grid(m_editor.pose(), extent()).step, press.position};
}

void Viewport::startTransform(const ViewportTool& tool)
{
    TransformStart start = transformStart(pointer());
    start.options.tool = &tool;
    m_hovered.reset();
    startModal(start.options.tool->transform(start));
}

std::unique_ptr<Drag> Viewport::toolAt(const Pointer& press, const std::vector<NodeId>& hits)
{
    TransformStart start = transformStart(press);
    const auto shown = gizmo();
    const auto handle = shown ? shown->handleAt(press.position) : std::nullopt;
    start.rolls = shown && !handle && shown->isOnBall(press.position) && !m_editor.isFlat() && !press.shift();
    if (handle || start.rolls) {
        start.constraint = handle.value_or(AxisLock());
        auto drag = start.options.tool->transform(start);
        drag->click = [=, this] { handle && (hits.empty() || press.control()) ? void() : pick(press, hits); };
        return drag;
    }
    const std::vector<NodeId> movable = transformable(m_editor.document(), hits);
    std::unique_ptr<Drag> drag;
    // A lattice's mesh lies under its points, so a press that misses a point must not move the mesh.
    const bool caged = pointOwner(m_editor) && pointOwner(m_editor)->node->type == NodeType::Lattice;
    if (!movable.empty() && m_options.tool->transform && !press.shift() && !caged) {
        // Where nodes overlap, a selected one is grabbed first.
        const auto selected =
            std::ranges::find_if(movable, [&](NodeId id) { return m_editor.selection().contains(id); });
        start.grabbed = selected == movable.end() ? movable.front() : *selected;
        drag = start.options.tool->transform(start);
    } else if (m_editor.selection().nodes.empty() && !press.shift()) {
        drag = navigationAt(press, false);
    } else {
        drag = boxAt(press);
    }
    drag->click = [=, this] { pick(press, hits); };
    return drag;
}

NodeId Viewport::jointAt(const Vec2& pixel) const
{
    for (const NodeId id : pickable(nodesAt(m_editor.pose(), camera(), pixel))) {
        const auto origin = camera().project(m_editor.pose().of(id).origin());
        if (m_editor.document().node(id).type == NodeType::Joint && origin && (*origin - pixel).norm() <= 6) {
            return id;
        }
    }
    return noNode;
}

ToolView Viewport::toolView(const Pointer& at) const
{
    return {m_editor,
            m_options,
            camera(),
            at,
            m_navigator.stage(m_editor.pose(), extent()),
            eye() != noNode,
            m_navigator.viewpoint().target};
}

ToolPress Viewport::toolPress(const Pointer& press)
{
    return {toolView(press),
            *this,
            jointAt(press.position),
            [this, press] { return navigationAt(press, false); },
            [this, press] { pick(press, pickable(nodesAt(m_editor.pose(), camera(), press.position))); },
            [this] { emit toolEnded(); }};
}

std::unique_ptr<Drag> Viewport::pointsDragAt(const Pointer& press)
{
    const Selection& selection = m_editor.selection();
    const auto shown = gizmo();
    // A point takes priority over the gizmo, except on a shape key, where vertices are everywhere, or when several
    // points are selected and the tool is not Move.
    const bool yields = selection.shape >= 0 || (selection.points.size() > 1 && m_options.tool != &moveTool);
    if (yields && shown && shown->handleAt(press.position) && !press.shift()) {
        return {};
    }
    auto drag = pointDragAt(transformStart(press), press);
    if (selection.shape < 0) {
        return drag ? std::move(drag) : pathHandleDragAt(transformStart(press), press);
    }
    if (drag && !press.shift() && m_options.tool->transform) {
        return drag;
    }
    auto box = boxAt(press);
    box->click = drag ? drag->click : [this] { m_editor.selectPoints({}); };
    return box;
}

std::unique_ptr<Drag> Viewport::boxAt(const Pointer& press)
{
    return std::make_unique<BoxDrag>(press, [this](const Box2& box, SelectMode mode) { selectBox(box, mode); });
}

std::unique_ptr<Drag> Viewport::dragAt(const Pointer& press)
{
    emit activated();
    if (press.button != Qt::LeftButton || press.alt()) {
        return navigationAt(press,
                            press.shift() || press.button == Qt::RightButton
                                || (press.alt() && press.button == Qt::MiddleButton));
    }
    if (const auto side = m_editor.isFlat() ? std::nullopt : compass::sideAt(camera(), press.position)) {
        navigate([&](Navigator& view) { view.lookAlong(side->x(), side->y()); });
        return nullptr;
    }
    if (const auto shown = gizmo(); m_screen.isOnWipe(press.position) && !(shown && shown->handleAt(press.position))) {
        return m_screen.wipeDrag(press);
    }
    if (const ViewportTool& tool = *m_options.tool; tool.press) {
        m_editor.setResting(m_editor.isResting() || tool.restPose.value_or(false));
        return tool.press(toolPress(press));
    }
    if (auto drag = m_options.tool->picksTrails ? apexDragAt(m_editor, camera(), press.position) : nullptr) {
        return drag;
    }
    if (auto drag = m_options.markers ? limitDragAt(m_editor, camera(), press.position) : nullptr) {
        return drag;
    }
    if (auto drag = m_options.tool->picksPoints ? pointsDragAt(press) : nullptr) {
        return drag;
    }
    m_hoveredGrip = gripAt(press.position);
    if (m_hoveredGrip) {
        return makeTrailDrag(m_editor, *m_hoveredGrip, m_options, camera(), press.position);
    }
    m_hoveredGhost = press.shift() ? std::nullopt : hitGhost(press.position);
    if (m_hoveredGhost) {
        return makeGhostDrag(transformStart(press), m_screen.ghosts()[m_hoveredGhost->ghost], *m_hoveredGhost, press,
                             boxAt(press));
    }
    return toolAt(press, pickable(nodesAt(m_editor.pose(), camera(), press.position)));
}

std::optional<GhostHit> Viewport::hitGhost(const Vec2& pixel) const
{
    const auto shown = m_screen.ghosts().empty() ? std::nullopt : gizmo();
    if (!m_options.tool->picksGhosts) {
        return {};
    }
    if (m_editor.selection().shape >= 0
        || (shown && (shown->handleAt(pixel) || (shown->isOnBall(pixel) && !m_editor.isFlat())))) {
        return {};
    }
    const auto hit = ghostAt(m_screen.ghosts(), m_editor.pose(), camera(), pixel, m_options.markers);
    return hit && hit->node != eye() ? hit : std::nullopt;
}

std::optional<Trails::Hit> Viewport::gripAt(const Vec2& pixel) const
{
    const auto hit = !m_options.tool->picksTrails || m_editor.selection().shape >= 0
        ? std::nullopt
        : m_trails.hitAt(camera(), pixel, eye());
    // A trail key takes priority over the gizmo, except at its tips, or a trail along an axis would block that axis.
    const auto isOnTip = [&](const GizmoHandle& handle) {
        return overlays::hasTip(handle) && (handle.points.back() - pixel).norm() < 10;
    };
    const auto shown = hit ? gizmo() : std::nullopt;
    const bool taken =
        shown && shown->handleAt(pixel) && (!hit->grip.isKey || std::ranges::any_of(shown->handles(), isOnTip));
    return taken ? std::nullopt : hit;
}

void Viewport::selectBox(const Box2& box, SelectMode mode)
{
    if (const std::vector<int> points = pointsIn(m_editor, camera(), box);
        !points.empty() || m_editor.selection().shape >= 0) {
        m_editor.selectPoints(points, mode);
    } else {
        m_editor.select(pickable(nodesIn(m_editor.pose(), camera(), box)), mode);
    }
}

void Viewport::keyPressEvent(QKeyEvent* event)
{
    const bool ends = event->key() == Qt::Key_Escape || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (ends && !activeDrag() && m_options.tool->press) {
        emit toolEnded();
    } else if (ends && !activeDrag() && m_editor.selection().shape >= 0) {
        m_editor.editShape(-1);
    } else {
        DragSurface::keyPressEvent(event);
    }
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event)
{
    const ViewportTool& tool = *m_options.tool;
    const Pointer press = pointerOf(*event, event->button());
    const bool taken = press.button == Qt::LeftButton && !m_editor.inGesture()
        && ((tool.doubleClick && tool.doubleClick(toolPress(press)))
            || (!tool.press
                && (insertPointAt(m_editor, camera(), press.position)
                    || showPointsAt(m_editor, camera(), press.position))));
    if (!taken) {
        mousePressEvent(event);
    }
}

void Viewport::pick(const Pointer& press, const std::vector<NodeId>& hits)
{
    const bool hadPoints = !m_editor.selection().points.empty() && !editedPath(m_editor);
    m_editor.selectPoints({});
    if (hadPoints) {
        return;
    }
    if (!m_trails.selectedKeys().isEmpty()) {
        m_editor.selectKeys({});
    }
    const bool extends = press.shift() || press.control();
    const bool again = (press.position - std::exchange(m_lastClick, press.position)).norm() < 2 && !extends;
    auto chosen = again ? std::ranges::find(hits, m_editor.selection().active()) : hits.end();
    chosen = chosen == hits.end() || chosen + 1 == hits.end() ? hits.begin() : chosen + 1;
    m_editor.select({chosen, hits.empty() ? chosen : chosen + 1}, extends ? SelectMode::Toggle : SelectMode::Replace);
}

void Viewport::hover(const Pointer& pointer)
{
    const auto shown = gizmo();
    const auto grip = gripAt(pointer.position);
    if (m_options.tool->paintCursor) {
        update();
    }
    const auto handle = shown && !grip ? shown->handleAt(pointer.position) : std::nullopt;
    const auto ghost = grip ? std::nullopt : hitGhost(pointer.position);
    setCursor(m_screen.isOnWipe(pointer.position) && !handle ? Qt::SplitHCursor : Qt::ArrowCursor);
    const int apex = m_options.tool->picksTrails ? apexAt(m_editor, camera(), pointer.position) : -1;
    if (m_hovered != handle || m_hoveredGrip != grip || m_hoveredGhost != ghost || m_hoveredApex != apex) {
        m_hoveredApex = apex;
        m_hoveredGhost = ghost;
        m_hovered = handle;
        m_hoveredGrip = grip;
        showHint();
        update();
    }
}

QString Viewport::idleHint() const
{
    const QString navigation = navigationHint();
    const ViewportTool& tool = *m_options.tool;
    if (m_hoveredApex >= 0) {
        return "Drag: raise or lower the flight, which retimes it   ·   Shift+drag: change its gravity instead";
    }
    if (m_hoveredGhost) {
        return QString(tool.transform ? "Drag: pose and key this ghost’s frame   ·   " : "")
            + "Click: go to it   ·   Ctrl+click: keep it as a custom ghost, or let it go";
    }
    if (tool.hint && !m_hoveredGrip) {
        return tool.hint(m_editor) + "   ·   " + navigation;
    }
    if (m_hoveredGrip) {
        return "Drag: shape the arc   ·   Ctrl+drag: slide along it   ·   Click: go to this frame";
    }
    if (m_editor.selection().shape >= 0) {
        return "Drag the surface: shape it   ·   Shift+drag: select a box   ·   Enter or Esc: finish   ·   "
            + navigation;
    }
    if (pointOwner(m_editor) && !editedPath(m_editor)) {
        return "Drag a point   ·   Shift+click: add to the selection   ·   Drag between points: select a box   ·   "
            + navigation;
    }
    if (editedPath(m_editor)) {
        return "Drag a point or its handles   ·   Double-click the path: insert a point   ·   Del: delete points   ·   "
            + navigation;
    }
    const auto& nodes = m_editor.selection().nodes;
    if (nodes.empty()) {
        return QString("Click: select   ·   Drag: %1   ·   Shift+drag: select a box   ·   ")
                   .arg(m_editor.isFlat() ? "pan" : "orbit")
            + navigation;
    }
    if (transformable(m_editor.document(), nodes).empty()) {
        return m_editor.document().isEditable(nodes.back())
            ? "A skinned mesh follows its joints: select a bone to pose it"
            : "The selection is locked or hidden. Click its padlock or its eye in the outliner";
    }
    if (const auto& rigging = m_editor.pose().of(nodes.back()).rigging; rigging && rigging->solved >= 1) {
        return "IK poses this joint: move its target or its pole, or switch it to FK   ·   " + navigation;
    }
    if (isPlacedByFlight(m_editor.document(), m_editor.clip(), nodes.back(), m_editor.frame())) {
        return "A flight carries this node: drag its apex, or pose its take-off or its landing   ·   " + navigation;
    }
    const QString handles = tool.verb ? QString("Drag a handle or the node: %1   ·   ").arg(tool.verb) : QString();
    return handles + "Drag empty space: select a box   ·   " + navigation;
}

bool Viewport::event(QEvent* event)
{
    if (event->type() == QEvent::NativeGesture) {
        if (const auto* gesture = static_cast<QNativeGestureEvent*>(event);
            gesture->gestureType() == Qt::ZoomNativeGesture) {
            zoom(std::exp(gesture->value()), toVec(gesture->position()));
        }
    } else if (event->type() == QEvent::Hide) {
        m_screen.invalidate();
    } else if (event->type() == QEvent::FocusIn) {
        emit activated();
    } else if (event->type() == QEvent::Leave) {
        m_hovered.reset();
        m_hoveredApex = -1;
        m_hoveredGrip.reset();
        m_hoveredGhost.reset();
        update();
    }
    return DragSurface::event(event);
}

} // namespace keyarc

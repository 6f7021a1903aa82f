#include "core/base/Numbers.h"
#include "core/eval/rig/Symmetry.h"
#include "core/scene/Units.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/Viewport.h"
#include "widgets/viewport/overlays/Compass.h"
#include "widgets/viewport/overlays/Overlays.h"
#include "widgets/viewport/overlays/RigOverlays.h"
#include "widgets/viewport/overlays/RouteOverlays.h"
#include "widgets/viewport/review/CameraGuides.h"
#include "widgets/viewport/review/DrawOver.h"
#include "widgets/viewport/tools/PathDrags.h"
#include "widgets/viewport/tools/PointDrags.h"
#include "widgets/viewport/tools/RigDrags.h"

#include <QLoggingCategory>
#include <QPainter>
#include <QTimer>
#include <ranges>
#include <utility>

namespace keyarc {
namespace {

/// The first of the active node's addresses that strips play, or else any of its.
Address firstPlayedAddress(const SceneEditor& editor)
{
    const Address own{editor.selection().active()};
    const std::span<const Address> played = editor.clip().stripAddresses();
    const auto found = std::ranges::lower_bound(played, own);
    return found != played.end() && found->owner == own.owner ? *found : own;
}

} // namespace

void Viewport::paintEvent(QPaintEvent*)
{
    if (m_unframed || m_navigator.isFlat() != m_editor.isFlat()) {
        m_unframed = false;
        m_navigator.reset(m_editor.pose(), extent());
        emit navigated();
    }
    QPainter painter(this);
    m_screen.paint(painter, activeDrag() != nullptr);
    painter.setRenderHint(QPainter::Antialiasing);
    paintOverlays(painter);

    static const QLoggingCategory log("keyarc.view", QtInfoMsg);
    if (static bool first = true; std::exchange(first, false)) {
        QTimer::singleShot(0, [] { qCDebug(log) << "first frame"; }); // By then it is on the screen.
    }
}

void Viewport::paintGhosts(QPainter& painter)
{
    const std::span<const Ghost> ghosts = m_screen.ghosts();
    for (const Ghost& ghost : std::views::reverse(m_options.markers ? ghosts : ghosts.first(0))) {
        overlays::paintGhostMarkers(painter, ghost, eye());
    }
    if (m_hoveredGhost && m_hoveredGhost->ghost < std::ssize(ghosts)) {
        overlays::paintGhostLabel(painter, ghosts[m_hoveredGhost->ghost], m_hoveredGhost->node, m_editor.clip());
    }
}

void Viewport::paintRoutes(QPainter& painter, const Camera& seen)
{
    for (const NodeId id : m_editor.selection().nodes) {
        if (const auto& pathState = m_editor.pose().of(id).pathState; pathState && pathState->frames) {
            overlays::paintRouteFrames(painter, seen, *pathState, m_options.routeFrames);
        }
    }
    overlays::paintTrails(painter, m_editor, seen, m_trails, m_hoveredGrip, eye());
    if (const NodePose* path = editedPath(m_editor)) {
        overlays::paintPathPoints(painter, seen, *path, m_editor.selection().points);
    }
}

void Viewport::paintRigs(QPainter& painter, const Camera& seen)
{
    overlays::paintColliders(painter, m_editor, seen);
    overlays::paintRigs(painter, m_editor.pose(), seen);
    if (!m_options.tool->showData) {
        overlays::paintLimits(painter, editedLimits(m_editor, seen), seen);
    }
}

void Viewport::paintOverlays(QPainter& painter)
{
    const Pose& pose = m_editor.pose();
    const Camera seen = camera();
    const NodePose* own = m_navigator.sceneCamera(pose);
    if (own) {
        overlays::paintFrame(painter, m_navigator.pictureFrame(pose, extent()), extent());
    }
    const auto stage = m_navigator.stage(pose, extent());
    if (stage) {
        paintAspectMask(painter, pose.scene, *stage, 0.75);
        paintCameraGuides(painter, pose.scene, *stage);
    }
    if (m_navigator.isLocked(pose)) {
        const Box2 frame = m_navigator.pictureFrame(pose, extent());
        painter.setPen(QPen(colors::selected, 2, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(toPoint(frame.min()), toPoint(frame.max())));
    }
    paintGhosts(painter);
    if (m_options.markers) {
        if (m_sidesStale && !m_editor.inGesture()) {
            m_rightLimbs = rightLimbs(m_editor.document(), m_editor.clip());
            m_sidesStale = false;
        }
        overlays::paintMarkers(painter, m_markers, pose, seen, m_editor.selection(), m_rightLimbs, own);
        paintRigs(painter, seen);
    }
    overlays::paintSelection(painter, pose, seen, m_editor.selection());
    if (m_editor.selection().shape >= 0) {
        m_vertices.paint(painter, seen, m_editor, m_options.softRadius);
    }
    const QString weight = m_weight.paint(painter, m_editor, seen);
    const auto shown = gizmo();
    if (shown) {
        overlays::paintGizmo(painter, *shown, m_hovered);
    }
    paintRoutes(painter, seen);
    if (shown) {
        overlays::paintGizmoTips(painter, *shown, m_hovered, m_options.tool == &pivotTool);
    }
    overlays::paintFlights(painter, m_editor, seen, m_hoveredApex);
    if (const NodePose* owner = pointOwner(m_editor); owner && hasControlGrid(owner->node->type)) {
        overlays::paintControlGrid(painter, seen, *owner, m_editor.selection().points); // On top, to match picking.
    }
    if (const bool drawing = m_options.tool == &drawOverTool; m_options.drawings) {
        paintDrawings(painter, {seen, stage}, m_editor.clip().drawings, m_editor.frame(),
                      drawing && !m_editor.isPlaying() ? static_cast<int>(m_options.ink.skins) : 0);
    }
    m_options.tool->paint ? m_options.tool->paint(painter, toolView(pointer())) : void();
    m_editor.isFlat() ? void() : compass::paint(painter, seen);
    m_screen.paintNotes(painter);

    const QRectF inside = QRectF(rect()).adjusted(16, 12, -16, -12);
    const auto* unit = std::ranges::find(namedUnits, m_editor.document().unit(), &NamedUnit::metres);
    const QString symbol = unit == namedUnits.end() || m_editor.isFlat()
        ? QString(m_editor.document().isInPixels() ? " px" : "")
        : QString(' ') + unit->symbol;
    const QString grid =
        m_options.grid ? "   ·   grid " + formatNumber(m_navigator.grid(pose, extent()).step, 6) + symbol : QString();
    // One under another, since a narrow view has no room for them side by side.
    auto caption = [&, room = inside](const QString& text, const QColor& color) mutable {
        room.setTop(overlays::paintCaption(painter, room, Qt::AlignLeft | Qt::AlignTop, text, color).bottom() + 10);
    };
    const int mode = static_cast<int>(m_screen.shading());
    caption(m_navigator.title(pose) + (mode > 0 ? "   ·   " + shadingModeNames[mode] : QString()) + grid
                + (m_navigator.follower() && !own ? "   ·   following" : ""),
            colors::dimText.lighter(120));
    if (const QString trails = m_trails.caption(); !trails.isEmpty()) {
        caption(trails, colors::dimText.lighter(120));
    }
    std::ranges::for_each(m_screen.referenceNotes(), [&](const QString& note) { caption(note, colors::changed); });
    if (const auto drawing = m_editor.clip().drawings.find(pose.frame); drawing != m_editor.clip().drawings.end()
        && m_options.drawings && !stage && !m_editor.isPlaying()
        && std::ranges::any_of(*drawing->second, &Stroke::inPicture)) {
        caption("The camera’s view has a drawing on this frame", colors::dimText.lighter(120));
    }
    if (!weight.isEmpty()) {
        caption(weight, colors::keyed);
    }
    if (std::ranges::any_of(m_screen.ghosts(), [&](const Ghost& ghost) { return ghost.pose.frame == pose.frame; })
        && !m_options.ghosts) {
        caption("The ghost is the keyed motion", colors::fromSrgb(pastTint).lighter(125));
    }
    if (m_options.pivot && m_options.tool == &rotateTool) {
        caption("Turning about a temporary pivot", colors::active);
    }
    const bool bare =
        std::ranges::all_of(pose.nodes, [](const NodePose& node) { return node.node->type == NodeType::Camera; });
    if (!m_screen.failure().isEmpty() || (bare && !m_options.tool->adds)) {
        const QString advice = QString("Add a shape from the Add menu, or drop in ")
            + (m_editor.isFlat() ? "an SVG, a PSD, a picture or a folder of layers"
                                 : "a glTF, FBX, OBJ, BVH, PNG or SVG file");
        overlays::paintCaption(painter, inside, Qt::AlignHCenter | Qt::AlignBottom,
                               m_screen.failure().isEmpty() ? advice : m_screen.failure(), colors::text);
    }
    if (m_options.tool->paintCursor && underMouse()) {
        m_options.tool->paintCursor(painter, toolView(pointer()), activeDrag() != nullptr);
    }
    if (m_editor.isResting()) {
        caption("Editing the rest pose", colors::accent.lighter(125));
        painter.setPen(QPen(colors::accent, 4));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect());
    } else if (const int layer = m_editor.clip().keyedLayer(m_editor.layer(), firstPlayedAddress(m_editor));
               layer != baseLayer) {
        caption("Keys go on " + fontMetrics().elidedText(m_editor.clip().layer(layer).name, Qt::ElideRight, 200),
                colors::marker);
    }
    if (m_editor.autoKey() && !m_editor.isResting()) {
        overlays::paintCaption(painter, inside, Qt::AlignRight | Qt::AlignTop, "● Auto-key",
                               colors::recording.lighter(115));
        painter.setPen(QPen(colors::recording, 4));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect());
    }
    if (activeDrag()) {
        activeDrag()->paint(painter);
    }
}

} // namespace keyarc

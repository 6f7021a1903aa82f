#pragma once

#include "core/view/picking/Picking.h"
#include "widgets/controls/DragSurface.h"
#include "widgets/viewport/Navigator.h"
#include "widgets/viewport/Screen.h"
#include "widgets/viewport/Trails.h"
#include "widgets/viewport/ViewOptions.h"
#include "widgets/viewport/overlays/DeformOverlays.h"
#include "widgets/viewport/overlays/MarkerLayer.h"
#include "widgets/viewport/overlays/PhysicsOverlays.h"
#include "widgets/viewport/review/CameraSteering.h"
#include "widgets/viewport/tools/TransformStart.h"

#include <QPaintEvent>
#include <QWheelEvent>

namespace keyarc {

/// One view of the scene. It is a plain widget that paints the Renderer's off-screen image, and then markers and gizmos
/// over that with QPainter.
class Viewport : public DragSurface {
    Q_OBJECT

public:
    Viewport(SceneEditor& editor, const ViewOptions& options, const Trails& trails, Renderer& renderer,
             ReferenceStore& references);

    [[nodiscard]] Camera camera() const { return m_navigator.camera(m_editor.pose(), extent()); }
    [[nodiscard]] std::optional<Gizmo> gizmo() const;
    [[nodiscard]] const Navigator& navigator() const { return m_navigator; }
    [[nodiscard]] const Screen& rendered() const { return m_screen; }
    void navigate(const std::function<void(Navigator&)>& change);
    /// Fits the box in the view or, if that is locked to the camera, in the camera's picture.
    void frame(const Box3& box);
    /// Starts or stops going along with the selection.
    void setFollowing(bool on);
    void setShading(ShadingMode mode) { m_screen.setShading(mode); }
    /// Moves, rotates or scales the selection as the mouse moves, with no button down.
    void startTransform(const ViewportTool& tool);
    /// Frames the whole scene again, as soon as the view has its size.
    void reset();
    /// The scene must be drawn again, and not only its overlays.
    void redraw();

    [[nodiscard]] QSize sizeHint() const override { return {900, 520}; }

signals:
    void activated();
    void navigated();
    void toolEnded();

protected:
    std::unique_ptr<Drag> dragAt(const Pointer& press) override;
    void hover(const Pointer& pointer) override;
    [[nodiscard]] QString idleHint() const override;

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// The camera that is looked through, or noNode.
    [[nodiscard]] NodeId eye() const;

    /// The joint whose dot is under the pixel, or noNode.
    [[nodiscard]] NodeId jointAt(const Vec2& pixel) const;
    [[nodiscard]] ToolView toolView(const Pointer& at) const;
    [[nodiscard]] ToolPress toolPress(const Pointer& press);
    /// A drag of the active node's points, handles or vertices. Null where the tool or its gizmo takes priority.
    std::unique_ptr<Drag> pointsDragAt(const Pointer& press);
    std::unique_ptr<Drag> boxAt(const Pointer& press);
    std::unique_ptr<Drag> navigationAt(const Pointer& press, bool pans);
    [[nodiscard]] TransformStart transformStart(const Pointer& press) const;
    std::unique_ptr<Drag> toolAt(const Pointer& press, const std::vector<NodeId>& hits);
    [[nodiscard]] std::vector<NodeId> pickable(std::vector<NodeId> nodes) const;
    /// The trail key, handle or dot under the pixel. Empty where the tool or its gizmo takes priority.
    [[nodiscard]] std::optional<Trails::Hit> gripAt(const Vec2& pixel) const;
    /// The ghost under the pixel. Empty where the tool or its gizmo takes priority.
    [[nodiscard]] std::optional<GhostHit> hitGhost(const Vec2& pixel) const;
    void selectBox(const Box2& box, SelectMode mode);
    void pick(const Pointer& press, const std::vector<NodeId>& hits);
    void zoom(double factor, const Vec2& pixel);
    [[nodiscard]] QString navigationHint() const;
    void keepFollowing();
    void paintGhosts(QPainter& painter);
    void paintRoutes(QPainter& painter, const Camera& seen);
    void paintRigs(QPainter& painter, const Camera& seen);
    void paintOverlays(QPainter& painter);

    SceneEditor& m_editor;
    const ViewOptions& m_options;
    const Trails& m_trails;
    Navigator m_navigator;
    Screen m_screen;
    overlays::MarkerLayer m_markers;
    SteeringWheel m_wheel{m_editor};
    std::pair<int, bool> m_followedIn; ///< The clip, and whether it was the rest pose.
    bool m_unframed = true;
    /// Nodes of right-side limbs. Updated between gestures, as finding symmetry is slow.
    std::set<NodeId> m_rightLimbs;
    bool m_sidesStale = true;
    overlays::VertexPainter m_vertices;
    overlays::WeightPainter m_weight;
    int m_hoveredApex = -1;
    std::optional<AxisLock> m_hovered;
    std::optional<Trails::Hit> m_hoveredGrip;
    std::optional<GhostHit> m_hoveredGhost;
    Vec2 m_lastClick{-100, -100};
};

} // namespace keyarc

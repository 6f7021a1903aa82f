#include "widgets/viewport/tools/PointDrags.h"

#include "core/edit/deform/GridEdits.h"
#include "core/edit/routes/PathEdits.h"
#include "core/eval/surface/Surface.h"
#include "core/view/picking/Picking.h"
#include "widgets/viewport/overlays/DeformOverlays.h"

namespace keyarc {
namespace {

/// Of points that overlap on screen, the nearest to the eye. -1 if none is within reach.
int nearestOnScreen(const Eigen::Matrix3Xd& points, const ControlGrid& grid, const Camera& camera, const Vec2& pixel)
{
    constexpr double reach = 7; // Pixels.
    int best = -1;
    std::pair<double, double> least(HUGE_VAL, HUGE_VAL);
    for (int index = 0; index < points.cols(); ++index) {
        const double pixels = (camera.project(points.col(index)).value_or(Vec2::Constant(1e9)) - pixel).norm();
        if (const std::pair cost(std::round(pixels), camera.depthOf(points.col(index)));
            pixels <= reach && cost < least && !overlays::isBuried(grid, index)) {
            least = cost;
            best = index;
        }
    }
    return best;
}

} // namespace

Eigen::Matrix3Xd editedPoints(const SceneEditor& editor)
{
    const NodePose* owner = pointOwner(editor);
    if (!owner) {
        return {};
    }
    return editor.selection().shape >= 0 ? surfaceOf(editor.pose(), *owner).worldPositions() : controlPoints(*owner);
}

std::vector<int> pointsIn(const SceneEditor& editor, const Camera& camera, const Box2& pixels)
{
    const Eigen::Matrix3Xd points = editedPoints(editor);
    std::vector<int> inside;
    for (int index = 0; index < points.cols(); ++index) {
        if (const auto pixel = camera.project(points.col(index)); pixel && pixels.contains(*pixel)) {
            inside.push_back(index);
        }
    }
    return inside;
}

std::vector<int> pointsAt(const SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    const Eigen::Matrix3Xd points = editedPoints(editor);
    const NodeId active = editor.selection().active();
    const NodePose* owner = pointOwner(editor);
    int nearest = nearestOnScreen(
        points, owner && hasControlGrid(owner->node->type) ? controlGridOf(*owner->node) : ControlGrid(), camera,
        pixel);
    if (const auto hit = editor.selection().shape >= 0 && points.cols() > 0
            ? surfacePointAt(editor.pose(), camera, pixel, {&active, 1})
            : std::nullopt) {
        (points.colwise() - *hit).colwise().squaredNorm().minCoeff(&nearest);
    }
    if (nearest < 0) {
        return {};
    }
    // Coincident points move together, or a seam would open.
    const NodeType type = editor.document().node(active).type;
    const bool seamed = type == NodeType::Patch || editor.selection().shape >= 0;
    const double slack = 1e-5 * (points.rowwise().maxCoeff() - points.rowwise().minCoeff()).norm();
    std::vector<int> all;
    for (int index = 0; index < points.cols(); ++index) {
        if (index == nearest || (seamed && (points.col(index) - points.col(nearest)).norm() <= slack)) {
            all.push_back(index);
        }
    }
    return all;
}

std::unique_ptr<Drag> pointDragAt(TransformStart start, const Pointer& press)
{
    SceneEditor& editor = start.editor;
    start.grabbedPoints = pointsAt(editor, start.camera, press.position);
    if (start.grabbedPoints.empty()) {
        return {};
    }
    start.options.tool = &moveTool;
    auto drag = start.options.tool->transform(start);
    drag->click = [&editor, points = start.grabbedPoints, press] {
        editor.selectPoints(points, press.shift() || press.control() ? SelectMode::Toggle : SelectMode::Replace);
    };
    return drag;
}

PointChange::PointChange(const SceneEditor& editor, double softRadius)
    : m_pose(editor.pose())
    , m_selection(editor.selection())
{
    if (m_selection.shape >= 0) {
        m_sculpt.emplace(m_pose, m_selection.active(), m_selection.shape, m_selection.points, softRadius);
    }
}

void PointChange::apply(Document& document, const EditContext& context, const Affine& change) const
{
    if (const NodePose& owner = m_pose.of(m_selection.active()); m_sculpt) {
        m_sculpt->apply(document, change);
    } else {
        (hasControlGrid(owner.node->type) ? transformGridPoints : transformPoints)(document, context, owner,
                                                                                   m_selection.points, change);
    }
}

} // namespace keyarc

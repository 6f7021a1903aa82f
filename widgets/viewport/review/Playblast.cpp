#include "widgets/viewport/review/Playblast.h"

#include "core/eval/rig/Symmetry.h"
#include "widgets/viewport/overlays/Overlays.h"
#include "widgets/viewport/overlays/RouteOverlays.h"
#include "widgets/viewport/review/CameraGuides.h"
#include "widgets/viewport/review/DrawOver.h"

#include <QPainter>
#include <ranges>

namespace keyarc {
namespace {

/// A view that no widget shows, with a playhead of its own.
struct UnseenView {
    [[nodiscard]] Camera camera(const Pose& pose)
    {
        if (const NodePose* own = navigator.sceneCamera(pose)) {
            return cameraOf(*own, size);
        }
        navigator.followTo(pose.frame);
        Camera seen = navigator.camera(pose, size);
        seen.height *= std::max(extent.x() / extent.y() * size.y() / size.x(), 1.0);
        return seen;
    }

    [[nodiscard]] std::optional<Box2> stage(const Pose& pose, const Camera& seen) const
    {
        return navigator.sceneCamera(pose) ? Box2(Vec2::Zero(), size) : stageSeenBy(pose, seen);
    }

    void paintOver(QPainter& painter, const Pose& pose, const Camera& seen, std::span<const Ghost> ghosts)
    {
        const NodePose* eye = navigator.sceneCamera(pose);
        painter.setRenderHint(QPainter::Antialiasing);
        if (options.markers) {
            for (const Ghost& ghost : ghosts | std::views::reverse) {
                overlays::paintGhostMarkers(painter, ghost, eye ? eye->node->id : noNode);
            }
            overlays::paintMarkers(painter, markers, pose, seen, {}, rightSide, eye);
        }
        if (options.trails) {
            editor.setFrame(pose.frame);
            overlays::paintTrails(painter, editor, seen, trails, {}, eye ? eye->node->id : noNode);
        }
        if (const auto picture = stage(pose, seen)) {
            paintAspectMask(painter, pose.scene, *picture, 1);
        }
        if (options.drawings) {
            paintDrawings(painter, {seen, stage(pose, seen)}, editor.clip().drawings, pose.frame);
        }
    }

    Navigator navigator;
    Vec2 extent;
    Vec2 size;
    ViewOptions options;
    std::set<NodeId> rightSide;
    overlays::MarkerLayer markers;
    SceneEditor editor;
    Trails trails{editor, options};
};

} // namespace

ViewLook lookOfView(const SceneEditor& editor, const Navigator& navigator, const Vec2& extent,
                    const ViewOptions& options, const Vec2& size)
{
    const auto view = std::make_shared<UnseenView>(navigator, extent, size, options);
    view->editor.copyFrom(editor);
    view->editor.setResting(false);
    view->editor.selectKeys({});
    view->options.markers = options.markers || std::ranges::none_of(editor.pose().nodes, [](const NodePose& node) {
                                return node.node->geometry() && node.isShown();
                            });
    view->rightSide = view->options.markers ? rightLimbs(editor.document(), editor.clip()) : std::set<NodeId>();
    return {.lens = [view](const Pose& pose) { return view->camera(pose); },
            .throughCamera = navigator.sceneCamera(editor.pose()) != nullptr,
            .title = navigator.title(editor.pose()),
            .picture = [view](const Pose& pose, const Camera& seen) { return view->stage(pose, seen); },
            .grid =
                [view](const Pose& pose) {
                    return view->options.grid ? std::optional(view->navigator.grid(pose, view->extent)) : std::nullopt;
                },
            .paintOver = std::bind_front(&UnseenView::paintOver, view)};
}

} // namespace keyarc

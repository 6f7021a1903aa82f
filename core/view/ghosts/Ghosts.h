#pragma once

#include "core/eval/Evaluator.h"
#include "core/eval/surface/Surface.h"
#include "core/view/Camera.h"

namespace keyarc {

enum class GhostScope { Everything, Branch, Selection };

struct Ghost {
    Pose pose;
    bool future = false;
    double opacity = 1;
    /// It is drawn as this camera sees it, which is not the view's if it is spread or in camera space.
    Camera camera;
    /// By node index: whether it is wanted and shows somewhere else than it does now.
    std::vector<bool> drawn;
    std::vector<Surface> surfaces; ///< Likewise, of those that are drawn.
};

/// By node index: these nodes or their branches, and the meshes that those deform.
[[nodiscard]] std::vector<bool> nodesInScope(const Document& document, GhostScope scope,
                                             std::span<const NodeId> selection);

/// The ghosts that the scene's settings put around the pose `now`, the nearest first.
[[nodiscard]] std::vector<Ghost> ghostsAround(const Evaluator& evaluator, const Pose& now, const Camera& view,
                                              GhostScope scope = GhostScope::Everything,
                                              std::span<const NodeId> selection = {});

} // namespace keyarc

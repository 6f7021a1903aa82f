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
    /// The camera that draws this ghost. Camera space and spreading change only this, so picking and dragging need no
    /// special case for either.
    Camera camera;
    /// By node index: whether the node has a ghost. It must be in scope and, unless ghosts are spread, have moved.
    std::vector<bool> drawn;
    std::vector<Surface> surfaces; ///< By node index; set only for the nodes that are drawn.
};

/// By node index: these nodes or their branches, and the meshes that those deform.
[[nodiscard]] std::vector<bool> nodesInScope(const Document& document, GhostScope scope,
                                             std::span<const NodeId> selection);

/// The ghosts that the scene's settings put around the pose `now`, the nearest first. They share the surfaces of
/// `earlier` ghosts wherever those have not changed.
[[nodiscard]] std::vector<Ghost> ghostsAround(const Evaluator& evaluator, const Pose& now, const Camera& view,
                                              GhostScope scope = GhostScope::Everything,
                                              std::span<const NodeId> selection = {},
                                              std::span<const Ghost> earlier = {});

/// The branch below `top` as it is keyed on the frame of `now`, without flights or springs.
[[nodiscard]] Ghost keyedGhost(const Evaluator& evaluator, const Pose& now, const AddressValues& changes,
                               const Camera& view, NodeId top);

} // namespace keyarc

#pragma once

#include "core/eval/Pose.h"
#include "core/geometry/TriangleTree.h"

#include <mutex>

namespace keyarc {

/// The meshes that a body can stand on: those that are no part of it, or of any skeleton. Deformers are ignored.
class Scenery {
public:
    Scenery(const Pose& rest, NodeId top);

    [[nodiscard]] std::vector<NodeId> nodes() const;
    /// For each point in world space, the height of the surface that it stands on, if any. It may be up to `margin`
    /// above that, and sunk a few times as far into it. A prop that is held supports nothing.
    [[nodiscard]] std::vector<std::optional<double>> groundsOf(const Pose& pose, std::span<const Vec3> points,
                                                               double margin) const;

private:
    struct Shape {
        std::shared_ptr<const Mesh> mesh;
        Box3 bounds; ///< In the mesh's own space.
        std::once_flag once;
        std::unique_ptr<TriangleTree> tree; ///< Made when a body first comes near.
    };

    std::vector<std::pair<NodeId, std::shared_ptr<Shape>>> m_shapes;
};

} // namespace keyarc

#pragma once

#include "core/eval/Evaluator.h"
#include "core/physics/Scenery.h"
#include "core/scene/Body.h"

namespace keyarc {

/// How a body stands in one pose. Points are in world space.
struct Balance {
    Vec3 centre = Vec3::Zero(); ///< Of mass.
    std::vector<Vec2> support;  ///< The convex hull of what touches the ground, as X and Z. It is empty in the air.
    double level = 0;           ///< The height of the lowest contact, or else of the floor.
    bool balanced = false;      ///< The centre is over the support, so the pose could be held.
};

/// A body, with the points of it that can touch the ground. They touch when they are at the floor or below it, or on
/// the scenery. A planted foot or hand touches anywhere.
class Scales {
public:
    /// Throws Error if the branch has no mass.
    Scales(const Document& document, NodeId top);

    [[nodiscard]] NodeId top() const { return m_top; }
    [[nodiscard]] const Body& body() const { return m_body; }
    /// Whether the document still has the nodes that this was made from.
    [[nodiscard]] bool suits(const Document& document) const;
    /// An excerpt that poses the body with its flights, and the scenery.
    [[nodiscard]] Document excerptOf(const Document& document, int clip) const;
    [[nodiscard]] Balance balanceOf(const Pose& pose) const;

private:
    NodeId m_top;
    Body m_body;
    std::unique_ptr<const Scenery> m_scenery;
    std::map<NodeId, std::vector<Vec3>> m_outlines; ///< The outermost points on each node, in its own space.
    double m_margin = 0;                            ///< A point that is this near the ground touches it.
};

/// Those of the body whose weight the document shows; null if there is none, or it has no mass. `earlier`, which may be
/// null, is used again if it still suits.
[[nodiscard]] std::shared_ptr<const Scales> shownScales(const Document& document,
                                                        std::shared_ptr<const Scales> earlier);

} // namespace keyarc

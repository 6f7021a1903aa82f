#pragma once

#include "core/humanoid/WorldMotion.h"

namespace keyarc {

/// The outermost points of a character's feet, forearms and hands, by which they are kept out of the floor. A bare
/// skeleton has none.
class Outlines {
public:
    Outlines(const Document& document, const Humanoid& map);

    /// Of a foot or its toes, in that joint's rigid space.
    [[nodiscard]] std::span<const Vec3> of(NodeId joint) const;
    /// The height of the lowest point of the forearm and the hand.
    [[nodiscard]] double lowestOfArm(const WorldMotion& motion, int side, int sample) const;

private:
    std::map<NodeId, std::vector<Vec3>> m_feet;
    std::array<std::map<NodeId, std::vector<Vec3>>, 2> m_arms;
};

/// Infinite if there are no points.
[[nodiscard]] double lowestOf(std::span<const Vec3> points, const Rigid& placing);

} // namespace keyarc

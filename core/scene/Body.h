#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// A part of a body's weight. Its centre and its radius of gyration are in the node's own space.
struct Mass {
    NodeId node = noNode;
    double kilograms = 0;
    Vec3 centre = Vec3::Zero();
    double radius = 0;

    bool operator==(const Mass&) const = default;
};

/// What physics needs to know of a branch.
struct Body {
    std::vector<Mass> masses;
    /// On a humanoid, the thigh, the shin and the foot of the left leg and then the right.
    std::vector<std::array<NodeId, 3>> legs;
    std::vector<Shared<Node>> source; ///< The nodes that it was worked out from, to tell when it is stale.

    [[nodiscard]] double kilograms() const
    {
        double total = 0;
        std::ranges::for_each(masses, [&](const Mass& mass) { total += mass.kilograms; });
        return total;
    }
    bool operator==(const Body& other) const { return masses == other.masses && legs == other.legs; }
};

/// The scene's gravity, in its own units a second squared.
[[nodiscard]] inline double gravityOf(const PropertyValues& scene)
{
    constexpr double earth = 9.81;
    const double given = scene.number(Property::Gravity);
    return given < 0 ? earth / scene.number(Property::Unit) : given;
}

} // namespace keyarc

#pragma once

#include "core/scene/Property.h"

#include <memory>

namespace keyarc {

struct Body;

/// Derived from the document by linkFlights(). It is not saved or compared.
struct LinkedBody {
    std::shared_ptr<const Body> body;

    bool operator==(const LinkedBody&) const { return true; }
};

/// Puts the branch below `node` in the air from `start` to `end`: its centre of mass falls freely between the places
/// that its keys give it on those two frames. In a cyclic clip it repeats.
struct Flight {
    NodeId node = noNode;
    double start = 0;
    double end = 0;
    bool spin = true;    ///< It is also turned, to keep its angular momentum.
    double strength = 1; ///< From 0, the keyed motion, to 1.
    double gravity = 1;  ///< Times the scene's.
    double easeIn = 0;   ///< Frames before the start, and after the end, over which the velocity is made to match.
    double easeOut = 0;
    LinkedBody linked;

    [[nodiscard]] double duration() const { return end - start; }
    bool operator==(const Flight&) const = default;
};

constexpr double mostFlightGravity = 100;

} // namespace keyarc

#pragma once

#include "core/eval/physics/FlightPath.h"

namespace keyarc {

/// A flight that lies beyond a cycle's range, moved into it by whole periods.
[[nodiscard]] Flight withinCycle(const Clip& clip, Flight flight);
/// Adds a flight in place of any of its node's that it overlaps, and returns its index.
int addFlight(Document& document, int clip, const Flight& flight);

/// Makes a flight last this many frames. The body's keys in the air are stretched, and its later ones move. If nothing
/// else in the clip is animated, the clip's range and markers move too. Throws Error where keys cannot be retimed.
void retimeFlight(Document& document, int clip, int index, double duration);

/// How far the parabola rises above the higher of its two ends.
[[nodiscard]] double heightOf(const FlightPath& path);
/// How far it rises above its take-off.
[[nodiscard]] double riseOf(const FlightPath& path);
/// The frames that the flight would last if it rose this far, and the gravity that would make it do so as it is.
[[nodiscard]] double durationForHeight(const FlightPath& path, double height);
[[nodiscard]] double gravityForHeight(const FlightPath& path, double height);

/// Whether any of these nodes is a part of the flight's body, a control of it, or a joint above it.
[[nodiscard]] bool isFlownBy(const Document& document, const Clip& clip, const Flight& flight,
                             std::span<const NodeId> nodes);
/// The flight of these nodes that holds or eases at the frame, or -1.
[[nodiscard]] int flightAt(const Document& document, const Clip& clip, std::span<const NodeId> nodes, double frame);

/// Whether the node is the top of a body that is in the air, so that moving it cannot move the body.
[[nodiscard]] bool isPlacedByFlight(const Document& document, const Clip& clip, NodeId node, double frame);

struct FlightReport {
    QString summary;    ///< Its frames and its height.
    QStringList faults; ///< The jumps in velocity that its eases leave, and the turn that no momentum explains.

    [[nodiscard]] QString text() const { return (QStringList{summary} + faults).join(". "); }
};
[[nodiscard]] FlightReport reportOn(const FlightPath& path);

} // namespace keyarc

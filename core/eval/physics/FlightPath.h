#pragma once

#include "core/eval/physics/Flier.h"
#include "core/eval/physics/FreeSpin.h"

#include <mutex>

namespace keyarc {

/// What one flight does to its body. Its frames are those of the keys, before any time warp, in the flight's own round
/// of a cycle.
class FlightPath {
public:
    struct Problem {
        Document part; ///< An excerpt that plays the body as keyed.
        Flight flight; ///< With its eases cut short where they would reach another flight.
        Flier flier;

        bool operator==(const Problem& other) const;
    };
    /// At the take-off or the landing, how the body's velocity in the air differs from its keyed one on the ground.
    struct Edge {
        Vec3 velocity = Vec3::Zero(); ///< Units a frame.
        Vec3 turning = Vec3::Zero();  ///< Degrees a frame.
        double eased = 0;             ///< The share of both that the ease takes up. The legs' reach limits it.
    };
    struct Solution {
        Vec3 first = Vec3::Zero(); ///< The centre of mass at the start, and at the end.
        Vec3 last = Vec3::Zero();
        double gravity = 0;         ///< Units a frame squared.
        Vec3 travel = Vec3::Zero(); ///< In each round of a cycle.
        FreeSpin spin;              ///< Empty where the keys turn the body.
        std::array<Edge, 2> edges;
    };

    explicit FlightPath(Problem problem)
        : m_problem(std::move(problem))
    {
    }

    [[nodiscard]] const Problem& problem() const { return m_problem; }
    [[nodiscard]] const Flight& flight() const { return m_problem.flight; }
    [[nodiscard]] const Solution& solution() const;

    /// On the parabola, whatever the flight's strength.
    [[nodiscard]] Vec3 centreAt(double frame) const;
    /// The frame within the flight on which the parabola is highest.
    [[nodiscard]] double apexFrame() const;
    /// The world-space move that corrects the keyed pose, on a frame in the flight or its eases, `rounds` cycles on.
    [[nodiscard]] Affine moveOf(const Pose& keyed, double frame, double rounds) const;

private:
    Problem m_problem;
    mutable std::once_flag m_once;
    mutable Solution m_solution;
};

/// The evenly spaced frames, from its start to its end, on which a flight's spin is solved.
[[nodiscard]] std::vector<double> spinFramesOf(const Flight& flight);

/// The flight with its eases cut short where they would reach another flight of its node, or itself in a cycle.
[[nodiscard]] Flight withRoomForEases(const Clip& clip, Flight flight);

} // namespace keyarc

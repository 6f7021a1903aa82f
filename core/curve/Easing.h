#pragma once

#include "core/geometry/Types.h"

#include <array>
#include <cstdint>

namespace keyarc {

enum class EaseShape : std::uint8_t { Sine, Cubic, Back, Elastic, Bounce };
/// Where the shape acts: In as the segment starts, Out as it ends.
enum class EaseEnds : std::uint8_t { In, Out, InOut };

/// A preset timing for one segment.
struct Easing {
    EaseShape shape = EaseShape::Sine;
    EaseEnds ends = EaseEnds::InOut;
    /// The part of the preset, within 0..1, that the segment plays. Inserting a key splits it between two segments.
    std::array<double, 2> part{0, 1};
    /// If only a part is played, the change in value over the whole preset. It cannot be derived from the segment's
    /// keys, which may have equal values.
    Vec3 swing = Vec3::Zero();
    /// How far Back overshoots, and how long Elastic rings, as a multiple of the usual.
    double amount = 1;
    double wobbles = usualWobbles; ///< Of Elastic.

    static constexpr double usualWobbles = 10.0 / 3;
    static constexpr double leastAmount = 0.05;
    static constexpr double mostAmount = 10;
    static constexpr double mostWobbles = 50;

    [[nodiscard]] bool hasAmount() const { return shape == EaseShape::Back || shape == EaseShape::Elastic; }
    /// The whole preset's progress from 0 to 1 as `t` goes from 0 to 1. Back and Elastic overshoot that range.
    [[nodiscard]] double at(double t) const;

    [[nodiscard]] bool isWhole() const { return part == std::array{0.0, 1.0}; }
    /// How far the played part is from the straight line between its ends, as a fraction of `swing`. `t` is 0 to 1.
    [[nodiscard]] double departure(double t) const;
    /// The same motion, played backwards.
    [[nodiscard]] Easing reversed() const;
    bool operator==(const Easing&) const = default;
};

} // namespace keyarc

#pragma once

#include "core/curve/Key.h"

#include <functional>
#include <vector>

namespace keyarc {

/// Frames between the closest keys that are written. A float cannot tell much closer times apart.
constexpr double shortestPiece = 1.0 / 65536;

using Numbers = Eigen::VectorXd;

/// Keys as glTF has them: one interpolation throughout, and slopes in place of handles.
struct Sampler {
    Interpolation interpolation = Interpolation::Step; ///< Step, Linear or Hermite.
    std::vector<double> frames;
    Eigen::MatrixXd values; ///< A column for each key.
    Eigen::MatrixXd in;     ///< Likewise, for Hermite alone: the change per frame.
    Eigen::MatrixXd out;

    /// Whether it stays at this value, as far as floats can tell.
    [[nodiscard]] bool holds(const Numbers& value) const;
};

/// When something may change its way of moving. The frames ascend, from the first to be written to the last.
struct Timing {
    std::vector<double> keys;  ///< Its own.
    std::vector<double> marks; ///< Those, and the keys of all that moves it.
    bool keyed = true;         ///< Nothing moves it but its own keys, so a few looks between each two are enough.
};

/// Numbers that change with time.
struct Signal {
    std::function<Numbers(double frame)> at;
    Timing timing;
    double tolerance = 0;  ///< A distance or, for a rotation, radians.
    bool rotation = false; ///< The numbers are a quaternion.
    /// The distance that a unit of each number makes. With it errors add up; without, they are square to each other.
    Numbers leverage;
    bool splines = false;    ///< The keys may be cubic.
    bool asImported = false; ///< Its own keys came from a glTF, and go back as they are.
    double fps = 24;         ///< Keys that are added fall on times that a float holds exactly, in seconds.
};

/// The signal's own keys if they can give it exactly, or else few keys that stay within its tolerance at all times. A
/// jump among other motion takes at most 1/512 frame. Without `splines`, the keys are steps or lines that also hold in
/// a player that blends quaternions component by component, as Blender does.
[[nodiscard]] Sampler fitSampler(const Signal& signal);

/// The marks, and frames between them that are at most `spacing` apart.
[[nodiscard]] std::vector<double> filledIn(const std::vector<double>& marks, double spacing);

} // namespace keyarc

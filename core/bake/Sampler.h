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
    Eigen::MatrixXd in;     ///< Slopes per frame, a column for each key; only for Hermite.
    Eigen::MatrixXd out;

    /// Whether the curve is constant at this value, to float precision.
    [[nodiscard]] bool holds(const Numbers& value) const;
};

/// The frames at which a signal may have a corner or a jump. Each list ascends, and includes both ends of the range.
struct Timing {
    std::vector<double> keys;  ///< The signal's own keys.
    std::vector<double> marks; ///< Its own keys, and those of everything that drives it.
    bool keyed = true;         ///< Only its own keys drive it, so a few samples per segment are enough.
};

/// A vector-valued function of time, and how to fit keys to it.
struct Signal {
    std::function<Numbers(double frame)> at;
    Timing timing;
    double tolerance = 0;  ///< A distance or, for a rotation, radians.
    bool rotation = false; ///< The numbers are a quaternion.
    /// The distance moved per unit of each component. If given, the components' errors are weighted by it and summed;
    /// otherwise the error is their Euclidean norm.
    Numbers leverage;
    bool splines = false;    ///< The keys may be cubic.
    bool asImported = false; ///< Its own keys came from a glTF, and are written back unchanged.
    bool everyFrame = false; ///< It is sampled on whole frames from its start, and not fitted.
    double fps = 24;         ///< Keys that are added fall on times that a float holds exactly, in seconds.
};

/// Fits few keys that stay within the signal's tolerance at all times, knowing it only by sampling. Its own key times
/// are tried first, as steps, lines and cubics, and kept if they give it exactly. Failing that, time is halved until
/// each piece is a cubic, which also finds jumps, and pieces are joined while they stay within the tolerance. A jump
/// amid other motion becomes a ramp of at most 1/512 frame.
///
/// Without `splines`, cubics that are not `asImported` are then cut into lines, since Blender ignores tangents. The
/// lines also stay within the tolerance in a player that blends quaternions component by component, as Blender does.
[[nodiscard]] Sampler fitSampler(const Signal& signal);

/// Each whole number of frames from `start`, and `end`.
[[nodiscard]] std::vector<double> wholeFrames(double start, double end);

/// The marks, and frames between them that are at most `spacing` apart.
[[nodiscard]] std::vector<double> filledIn(const std::vector<double>& marks, double spacing);

} // namespace keyarc

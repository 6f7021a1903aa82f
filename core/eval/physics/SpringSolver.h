#pragma once

#include "core/eval/physics/SpringSet.h"

namespace keyarc {

/// Steps the bones of a SpringSet through time.
///
/// The tip of each is a particle on a damped spring to its keyed place, which is taken under the parent as that really
/// moves. That place has a constant velocity within a step, so the spring is integrated exactly, and is stable at any
/// stiffness. The tip is then put back at the bone's length and out of the colliders, and its velocity takes the same
/// correction.
class SpringSolver {
public:
    /// Starts at rest against gravity and the air, moving with the keys from `first` to `second`. `pose` gives the
    /// settings, and `step` is in seconds.
    SpringSolver(const SpringSet& set, const Pose& pose, double step, const SpringSet::Drive& first,
                 const SpringSet::Drive& second);

    void advance(const SpringSet::Drive& drive);
    /// Moves the whole state in world space, as when a cycle starts again.
    void shift(const Vec3& offset);
    /// For each bone, its unit direction less the keyed one, in world space and before its amount.
    [[nodiscard]] const Eigen::Matrix3Xd& lags() const { return m_lags; }

private:
    struct Particle {
        int above = -1;
        double stiffness = 0;  ///< The square of the spring's angular frequency.
        Eigen::Matrix2d swing; ///< Advances a lag and its velocity by a step of free oscillation.
        Vec3 gravity = Vec3::Zero();
        double drag = 0;
        Vec3 anchor = Vec3::Zero(); ///< The keyed place.
        Vec3 lag = Vec3::Zero();
        Vec3 velocity = Vec3::Zero(); ///< In the world.
    };

    double m_step;
    bool m_started = false;
    std::vector<Particle> m_particles;
    std::vector<Affine> m_moves;
    Eigen::Matrix3Xd m_lags;
};

/// The world-space move of each joint for these lags. It applies the amounts, the limits and the collisions, so the
/// result is clear of the colliders even where the lags were interpolated.
[[nodiscard]] std::vector<Affine> movesForLags(const SpringSet& set, const SpringSet::Drive& drive,
                                               const Eigen::Matrix3Xd& lags);

/// The matrix that advances a damped spring's offset and velocity by `time`. `pulsation` is in radians for each unit of
/// that time.
[[nodiscard]] Eigen::Matrix2d freeSwing(double pulsation, double damping, double time);

} // namespace keyarc

#include "core/rig/LeastSquares.h"

#include <Eigen/Cholesky>
#include <random>

namespace keyarc {
namespace {

/// Position errors are in units of the chain's length. Rotation errors are radians times this weight.
constexpr double turnWeight = 0.25;
constexpr double tolerance = 1e-11;
constexpr double closeEnough = 1e-7; ///< Counts as reached, where a singular pose slows the last digits.

/// One rotational degree of freedom of one bone.
struct Freedom {
    int bone;
    int axis;
};

class Solver {
public:
    Solver(const Bones& bones, std::span<const Effector> effectors, bool planar)
        : m_effectors(effectors)
        , m_placement(bones)
        , m_length(std::max(m_placement.length(bones), 1e-100))
    {
        for (int index = 0; index < std::ssize(bones); ++index) {
            m_firstOf.push_back(static_cast<int>(m_freedoms.size()));
            for (int axis = planar ? 2 : 0; axis < 3 && bones[index].freedom > 0; ++axis) {
                if (!bones[index].limits.isLocked(axis)) {
                    m_freedoms.push_back({index, axis});
                }
            }
        }
        m_firstOf.push_back(static_cast<int>(m_freedoms.size()));
        const auto turned = std::ranges::count_if(effectors, [](const Effector& e) { return e.rotation.has_value(); });
        m_error.resize(3 * (std::ssize(effectors) + turned));
        m_slopes.resize(m_error.size(), std::ssize(m_freedoms));
        m_shares.resize(m_slopes.cols());
    }

    /// Stops once three steps in a row each gain less than `leastGain` of the error. Returns the error.
    double run(Bones& bones, double leastGain, int mostSteps)
    {
        // Damping in proportion to the error (Fan and Yuan 2005) still converges quadratically, and near a straight
        // limb it bounds a step by the square root of the error, which is the size that the step needs.
        constexpr double gentlest = 0.02;
        double damping = 0.3;
        double error = measure(bones);
        for (int step = 0, idle = 0; step < mostSteps && idle < 3 && error > tolerance; ++step) {
            differentiate(bones);
            for (int tries = 0;; ++tries) {
                findStep(bones, damping * error, tries == 0);
                m_trial = bones;
                apply(m_trial);
                if (const double now = measure(m_trial); now < error) {
                    idle = now > (1 - leastGain) * error ? idle + 1 : 0;
                    error = now;
                    damping = std::max(damping / 2, gentlest);
                    bones.swap(m_trial);
                    break;
                }
                if (tries == 5) {
                    return error;
                }
                damping *= 6;
                m_error = m_lastError;
            }
        }
        return error;
    }

    /// One step that corrects the error and, in the null space, moves the fraction `share` of the way toward `home`.
    void stepToward(Bones& bones, const Bones& home, double share)
    {
        measure(bones);
        differentiate(bones);
        Eigen::VectorXd pull(m_slopes.cols());
        for (int column = 0; const auto& [bone, axis] : m_freedoms) {
            const Quat back = alignedWith(home[bone].turn * bones[bone].turn.conjugate(), Quat::Identity());
            pull[column++] = 2 * share * back.w() * back.vec()[axis]; // A sine, so that nothing jumps at half a turn.
        }
        m_error -= m_slopes * pull;
        findStep(bones, 1e-4, false);
        m_step += pull;
        apply(bones);
    }

    void scatter(Bones& bones, std::minstd_rand& random) const
    {
        for (const auto& [index, axis] : m_freedoms) {
            Bone& bone = bones[index];
            const double share = static_cast<double>(random()) / std::minstd_rand::max();
            if (bone.limits.any()) {
                bone.angles[axis] = std::lerp(bone.limits.min[axis], bone.limits.max[axis], share);
                bone.setAngles(bone.angles);
            } else {
                bone.setTurn(turnAbout(Vec3::Unit(axis), 180 * share - 90) * bone.turn);
            }
        }
    }

private:
    double measure(const Bones& bones)
    {
        m_placement.update(bones);
        for (int row = 0; const Effector& effector : m_effectors) {
            m_error.segment<3>(row) = (effector.position - m_placement.origin(effector.bone)) / m_length;
            row += 3;
            if (effector.rotation) {
                const Quat now = m_placement.turns[effector.bone] * bones[effector.bone].turn;
                m_error.segment<3>(row) = toRadians(turnWeight)
                    * toRotationVector(alignedWith(*effector.rotation * now.conjugate(), Quat::Identity()));
                row += 3;
            }
        }
        return m_error.norm();
    }

    /// The axis of a degree of freedom, in the space in which the bone rotates. An Euler angle's axis is rotated by the
    /// angles that are applied after it.
    static Vec3 axisOf(const Bone& bone, int axis)
    {
        const auto order = axesOf(bone.order);
        if (!bone.limits.any() || axis == order[2]) {
            return Vec3::Unit(axis);
        }
        const double last = bone.angles[order[2]];
        if (axis == order[1] && last == 0) {
            return Vec3::Unit(axis);
        }
        return (axis == order[0] ? bone.turn : turnAbout(Vec3::Unit(order[2]), last)) * Vec3::Unit(axis);
    }

    void differentiate(const Bones& bones)
    {
        m_lastError = m_error;
        m_slopes.setZero();
        for (int row = 0; const Effector& effector : m_effectors) {
            Vec3 lever =
                Vec3::Zero(); // From the bone to the effector, in the bone's space, so any scale is allowed for.
            for (int index = effector.bone; index >= 0; index = bones[index].parent) {
                const Bone& bone = bones[index];
                lever = bone.turn * lever;
                for (int column = m_firstOf[index]; column < m_firstOf[index + 1]; ++column) {
                    const Vec3 axis = axisOf(bone, m_freedoms[column].axis);
                    m_slopes.block<3, 1>(row, column) =
                        m_placement.spaces[index].linear() * axis.cross(lever) / m_length;
                    if (effector.rotation) {
                        m_slopes.block<3, 1>(row + 3, column) = turnWeight * (m_placement.turns[index] * axis);
                    }
                }
                lever = bone.offset * lever;
            }
            row += effector.rotation ? 6 : 3;
        }
    }

    /// Takes out of the solve each angle that stands on a limit and that `step` would push past it.
    bool blockAtLimits(const Bones& bones, const Eigen::VectorXd& step)
    {
        bool blocked = false;
        for (int column = 0; column < step.size(); ++column) {
            const auto [index, axis] = m_freedoms[column];
            const Bone& bone = bones[index];
            const bool stopped = step[column] > 0 ? bone.angles[axis] >= bone.limits.max[axis]
                                                  : bone.angles[axis] <= bone.limits.min[axis];
            if (stopped && m_shares[column] > 0 && !bone.limits.isFree(axis)) {
                m_shares[column] = 0;
                blocked = true;
            }
        }
        return blocked;
    }

    /// A `bold` step also drops the angles that are pushed past a limit only once the joints are solved together.
    void findStep(const Bones& bones, double damping, bool bold)
    {
        for (int column = 0; const Freedom& freedom : m_freedoms) {
            m_shares[column++] = bones[freedom.bone].freedom;
        }
        m_step.noalias() = m_slopes.transpose().lazyProduct(m_error);
        blockAtLimits(bones, m_step);
        do {
            m_weighted.noalias() = m_slopes * m_shares.asDiagonal();
            m_normal.noalias() = m_weighted.lazyProduct(m_slopes.transpose());
            m_normal.diagonal().array() += damping;
            m_forces = m_factors.compute(m_normal).solve(m_error);
            m_step.noalias() = m_weighted.transpose().lazyProduct(m_forces);
        } while (bold && blockAtLimits(bones, m_step));
    }

    void apply(Bones& bones) const
    {
        for (std::size_t index = 0; index < bones.size(); ++index) {
            Vec3 degrees = Vec3::Zero();
            for (int column = m_firstOf[index]; column < m_firstOf[index + 1]; ++column) {
                degrees[m_freedoms[column].axis] = toDegrees(m_step[column]);
            }
            if (Bone& bone = bones[index]; !degrees.isZero(0)) {
                bone.limits.any() ? bone.setAngles(bone.angles + degrees)
                                  : bone.setTurn(fromRotationVector(degrees) * bone.turn);
            }
        }
    }

    std::span<const Effector> m_effectors;
    PlacedBones m_placement;
    double m_length;
    std::vector<Freedom> m_freedoms; ///< One for each column of the Jacobian, m_slopes.
    std::vector<int> m_firstOf;      ///< The index of each bone's first freedom, followed by the total.
    // Kept from step to step, so that a step allocates nothing.
    Bones m_trial;
    Eigen::VectorXd m_error, m_lastError, m_shares, m_forces, m_step;
    Eigen::MatrixXd m_slopes, m_weighted, m_normal;
    Eigen::LLT<Eigen::MatrixXd> m_factors;
};

} // namespace

Descent descend(Bones& bones, std::span<const Effector> effectors, bool planar, int restarts)
{
    Solver solver(bones, effectors, planar);
    const Bones start = bones;
    double least = solver.run(bones, 0.003, 200);
    Descent best;
    std::minstd_rand random;
    Bones other;
    for (int seed = 1; seed <= restarts && least > closeEnough; ++seed) {
        solver.scatter(other = start, random);
        double error = solver.run(other, 0.1, 60);
        error = error < 1e-3 ? solver.run(other, 0.01, 200) : error;
        // A restart makes the pose jump, so it is used only if it is much nearer the goal.
        if (error <= closeEnough || error < 0.5 * least) {
            least = error;
            best.seed = seed;
            bones = other;
        }
    }
    best.reached = (least > closeEnough ? solver.run(bones, 1e-9, 200) : least) <= closeEnough;
    return best;
}

void relax(Bones& bones, const Bones& home, std::span<const Effector> effectors, bool planar, double amount)
{
    // A fixed count of steps is a smooth function of the target, which a search to convergence would not be.
    Solver solver(bones, effectors, planar);
    for (int step = 0; step < 12; ++step) {
        solver.stepToward(bones, home, 0.15 * amount);
    }
}

} // namespace keyarc

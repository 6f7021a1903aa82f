#include "core/eval/physics/FreeSpin.h"

namespace keyarc {
namespace {

Vec3 radiansOf(const Quat& turn)
{
    return toRotationVector(turn) * toRadians(1);
}

Quat turnBy(const Vec3& radians)
{
    // A step's turn is small, and the series is then exact to 1e-11, and much quicker.
    const double squared = radians.squaredNorm() / 4;
    const bool small = squared < 0.01;
    const double half = small ? 0 : std::sqrt(squared);
    const Vec3 part =
        radians / 2 * (small ? 1 - squared / 6 * (1 - squared / 20 * (1 - squared / 42)) : std::sin(half) / half);
    return {small ? 1 - squared / 2 * (1 - squared / 12 * (1 - squared / 30)) : std::cos(half), part.x(), part.y(),
            part.z()};
}

/// The inverse of a symmetric matrix, which fades to zero along the directions in which that is nearly singular.
Mat3 softInverse(const Mat3& matrix)
{
    const double scale = matrix.trace();
    if (scale <= 0) {
        return Mat3::Zero();
    }
    const Mat3 unit = matrix / scale;
    return Mat3(unit * unit + 1e-10 * Mat3::Identity()).inverse() * unit / scale;
}

/// Integrates the body's turning for a guess at its momentum. A guess is scaled to be about the whole turn that it
/// causes, in radians, so that the solver's numbers are near 1 for any body.
class Shooter {
public:
    Shooter(std::span<const SpinSample> samples, bool planar)
        : m_keyed{samples.front().turn}
    {
        Mat3 response = Mat3::Zero();
        for (std::size_t index = 1; index < samples.size(); ++index) {
            const Quat before = m_keyed.back();
            const Quat after = m_keyed.emplace_back(alignedWith(samples[index].turn, before));
            const Eigen::Matrix3Xd& from = samples[index - 1].arms;
            const Eigen::Matrix3Xd& to = samples[index].arms;
            // The second moment is averaged along the straight line between the two shapes.
            const Mat3 mixed = from.lazyProduct(to.transpose());
            const Mat3 moment = (from.lazyProduct(from.transpose()) + to.lazyProduct(to.transpose())) / 3
                + (mixed + mixed.transpose()) / 6;
            const Mat3 inertia = moment.trace() * Mat3::Identity() - moment;
            const Vec3 inner(mixed(1, 2) - mixed(2, 1), mixed(2, 0) - mixed(0, 2), mixed(0, 1) - mixed(1, 0));
            const Vec3 keyedRate = radiansOf(before.conjugate() * after);
            const Mat3 ease = softInverse(inertia);
            const Vec3 owed = ease * (inertia * keyedRate + inner);
            m_steps.push_back({ease, keyedRate - owed});
            const Mat3 axes = Quat((before.coeffs() + after.coeffs()).normalized()).toRotationMatrix();
            response += axes * ease * axes.transpose();
            m_likeliest += axes * owed;
        }
        const Vec3 free(planar ? 0 : 1, planar ? 0 : 1, 1);
        m_toMomentum = free.asDiagonal() * softInverse(response) * free.asDiagonal();
    }

    [[nodiscard]] const Vec3& likeliest() const { return m_likeliest; }

    /// The turn, in world space, that the guess leaves to be made at the end.
    Vec3 missOf(const Vec3& guess, std::vector<Quat>* turns = nullptr) const
    {
        const Vec3 momentum = m_toMomentum * guess;
        Quat turn = m_keyed.front();
        for (const auto& [ease, bias] : m_steps) {
            turns ? turns->push_back(turn) : void();
            const Vec3 own = turn.conjugate() * momentum;
            turn *= turnBy(ease * (own + own.cross(ease * own + bias) / 2) + bias);
        }
        turns ? turns->push_back(turn) : void();
        return radiansOf(m_keyed.back() * turn.conjugate());
    }

    /// Levenberg-Marquardt on the miss, with `pull` holding the guess near the likeliest.
    [[nodiscard]] Vec3 refined(Vec3 guess, double pull, int iterations) const
    {
        const auto costOf = [&](const Vec3& at, const Vec3& miss) {
            return miss.squaredNorm() + pull * (at - m_likeliest).squaredNorm();
        };
        Vec3 miss = missOf(guess);
        double damping = 1e-4;
        for (int iteration = 0; iteration < iterations && miss.norm() > 1e-9; ++iteration) {
            constexpr double nudge = 1e-6;
            Mat3 slope;
            for (int axis = 0; axis < 3; ++axis) {
                slope.col(axis) = (missOf(guess + nudge * Vec3::Unit(axis)) - miss) / nudge;
            }
            for (;; damping *= 10) {
                const Mat3 normal = slope.transpose() * slope + (pull + damping) * Mat3::Identity();
                Vec3 tried = guess - normal.inverse() * (slope.transpose() * miss + pull * (guess - m_likeliest));
                if (damping > 100 || (tried - guess).norm() < 1e-10) {
                    return guess;
                }
                if (const Vec3 missed = missOf(tried); costOf(tried, missed) < costOf(guess, miss)) {
                    // It has come to rest on a near miss.
                    if (costOf(tried, missed) > 0.97 * costOf(guess, miss) && iteration > 1) {
                        return tried;
                    }
                    guess = tried;
                    miss = missed;
                    damping = std::max(damping / 10, 1e-9);
                    break;
                }
            }
        }
        return guess;
    }

    [[nodiscard]] FreeSpin spinOf(const Vec3& guess) const
    {
        FreeSpin spin{.keyed = m_keyed};
        const Vec3 miss = missOf(guess, &spin.turns);
        spin.leftOver = toDegrees(miss.norm());
        for (std::size_t index = 0; index < spin.turns.size(); ++index) {
            spin.turns[index] =
                (turnBy(miss * double(index) / double(m_steps.size())) * spin.turns[index]).normalized();
        }
        return spin;
    }

private:
    /// In the body's axes, its turn over a step is `ease` times its momentum, plus `bias`.
    struct Step {
        Mat3 ease;
        Vec3 bias;
    };

    std::vector<Quat> m_keyed;
    std::vector<Step> m_steps;
    Vec3 m_likeliest = Vec3::Zero();
    Mat3 m_toMomentum;
};

/// The root mean square of the angle from the keys, in degrees.
double strayOf(const FreeSpin& spin)
{
    double sum = 0;
    for (std::size_t index = 0; index < spin.turns.size(); ++index) {
        sum += std::pow(2 * std::acos(std::clamp(spin.turns[index].dot(spin.keyed[index]), -1.0, 1.0)), 2);
    }
    return toDegrees(std::sqrt(sum / double(spin.turns.size())));
}

} // namespace

FreeSpin freeSpinOf(std::span<const SpinSample> samples, bool planar)
{
    constexpr double exact = 1e-3; // Degrees, as are the next two.
    constexpr double near = 25;    // How much farther from the keys an exact motion may be than the compromise.
    constexpr double close = 5;    // No other is looked for once one is this near.
    const Shooter shooter(samples, planar);
    const Vec3 compromise = shooter.refined(shooter.likeliest(), 0.05, 4);
    FreeSpin best = shooter.spinOf(compromise);
    const double usual = strayOf(best);
    double least = usual + near;
    for (int start = 0; start < (planar ? 1 : 7) && least > usual + close; ++start) {
        const Vec3 aside = start == 0 ? Vec3::Zero() : Vec3((start % 2 == 0 ? 0.7 : -0.7) * Vec3::Unit(start % 3));
        FreeSpin spin = shooter.spinOf(shooter.refined(compromise + aside, 0, start == 0 ? 20 : 8));
        if (const double stray = strayOf(spin); spin.leftOver < exact && stray < least) {
            least = stray;
            best = std::move(spin);
        }
    }
    return best;
}

} // namespace keyarc

#pragma once

#include "core/curve/Segment.h"

#include <ranges>

/// Segment arithmetic that both single curves and Bundles use, so that they agree to the last bit.
namespace keyarc {

/// Evaluates a cubic. The columns of `powers` are the coefficients of 1, t, t² and t³, as numbers or as arrays.
template <class Powers>
auto cubicAt(const Powers& powers, double t)
{
    return powers.col(0) + t * (powers.col(1) + t * (powers.col(2) + t * powers.col(3)));
}

/// Slerps between pairs of rotation keys along the shorter arc, all at the same fraction.
class ShortArc {
public:
    explicit ShortArc(double share)
        : m_shares(1 - share, share)
    {
        for (int term = 1; term <= std::ssize(m_ratios); ++term) {
            m_ratios[term - 1] = (m_shares.square() - term * term) * (1.0 / (term * (2 * term + 1)));
        }
    }

    [[nodiscard]] Value between(const Value& from, const Value& to) const
    {
        const Eigen::Array2d shrinks = Eigen::Array2d(from.squaredNorm(), to.squaredNorm()).sqrt().inverse();
        const double dot = from.dot(to);
        const double gap = std::abs(dot) * shrinks.prod() - 1;
        if (!(std::abs(gap) < 0.005)) {
            return advanced(CurveKind::Rotation, from, m_shares[1] * difference(CurveKind::Rotation, from, to));
        }
        // sin(tθ) / sin(θ) as a series in cos(θ) − 1 (Eberly 2011). Within 11°, six terms reach a double's precision.
        Eigen::Array2d weights = Eigen::Array2d::Ones();
        for (const Eigen::Array2d& ratio : std::views::reverse(m_ratios)) {
            weights = 1 + ratio * gap * weights;
        }
        weights *= m_shares * shrinks;
        return weights[0] * from + (dot < 0 ? -weights[1] : weights[1]) * to;
    }

private:
    Eigen::Array2d m_shares;
    std::array<Eigen::Array2d, 6> m_ratios;
};

} // namespace keyarc

#pragma once

#include "core/base/Limits.h"
#include "core/geometry/Types.h"

#include <span>
#include <vector>

namespace keyarc {

/// The functions that blend a row of control points, over a parameter from 0 to 1. Each kind starts on the first
/// point and ends on the last.
class SplineBasis {
public:
    using Row = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::ColMajor, limits::gridSide>;

    /// The basis functions that are non-zero at one parameter, starting with that of control point `first`.
    struct Span {
        int first = 0;
        Row weights;
        Row slopes; ///< Derivatives of the weights with respect to the parameter.
    };

    /// A B-spline with clamped ends, of degree count − 1 − the number of these knots, which lie strictly inside 0..1.
    SplineBasis(int count, std::vector<double> innerKnots);
    /// Equal Bézier regions that share their end points. `regions` must divide count − 1.
    [[nodiscard]] static SplineBasis bezier(int count, int regions);
    [[nodiscard]] static SplineBasis linear(int count) { return bezier(count, std::max(count - 1, 1)); }
    /// The uniform cubic B-spline, with a phantom point extrapolated past each end. Evenly spaced points then give a
    /// linear function, so an affine transform of a lattice's points applies the same transform to the mesh inside.
    [[nodiscard]] static SplineBasis natural(int count);

    [[nodiscard]] int count() const { return m_count; }
    /// How many control points affect any one parameter.
    [[nodiscard]] int order() const { return std::min(m_degree + 1, m_count); }
    /// The parameters at which polynomial pieces meet, together with 0 and 1.
    [[nodiscard]] std::vector<double> breaks() const;
    /// The parameter is clamped. On a break, the slopes are those of the later piece.
    [[nodiscard]] Span at(double parameter) const;
    /// A row for each parameter and a column for each point.
    [[nodiscard]] Eigen::MatrixXd table(const Eigen::VectorXd& parameters, Row Span::* part = &Span::weights) const;

private:
    [[nodiscard]] Span withoutPhantoms(const Span& padded) const;

    int m_count;
    int m_degree;
    bool m_natural = false; ///< The knots are those of a row with one more point at each end.
    std::vector<double> m_knots;
};

/// The inner knots that make equal pieces.
[[nodiscard]] std::vector<double> evenKnots(int count, int degree);

} // namespace keyarc

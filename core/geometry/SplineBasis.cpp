#include "core/geometry/SplineBasis.h"

#include <algorithm>

namespace keyarc {

SplineBasis::SplineBasis(int count, std::vector<double> innerKnots)
    : m_count(count)
    , m_degree(count - 1 - static_cast<int>(innerKnots.size()))
    , m_knots(std::move(innerKnots))
{
    std::ranges::sort(m_knots);
    m_knots.insert(m_knots.begin(), m_degree + 1, 0);
    m_knots.insert(m_knots.end(), m_degree + 1, 1);
}

SplineBasis SplineBasis::bezier(int count, int regions)
{
    std::vector<double> knots;
    for (int join = 1; join < regions; ++join) {
        knots.insert(knots.end(), (count - 1) / regions, double(join) / regions);
    }
    return {count, knots};
}

SplineBasis SplineBasis::natural(int count)
{
    SplineBasis basis = linear(count);
    if (count > 2) {
        basis.m_degree = 3;
        basis.m_natural = true;
        basis.m_knots.clear();
        for (int knot = -3; knot < count + 3; ++knot) {
            basis.m_knots.push_back(knot / (count - 1.0));
        }
    }
    return basis;
}

std::vector<double> SplineBasis::breaks() const
{
    std::vector<double> all;
    std::unique_copy(m_knots.begin() + m_degree, m_knots.end() - m_degree, std::back_inserter(all));
    return all;
}

SplineBasis::Span SplineBasis::at(double parameter) const
{
    const double s = std::clamp(parameter, 0.0, 1.0);
    const auto piece = std::upper_bound(m_knots.begin() + m_degree + 1, m_knots.end() - m_degree - 1, s) - 1;
    Span span{static_cast<int>(piece - m_knots.begin()) - m_degree, Row::Unit(m_degree + 1, 0),
              Row::Zero(m_degree + 1)};
    // Cox and de Boor: each function of one degree is shared between two of the next.
    for (int degree = 1; degree <= m_degree; ++degree) {
        for (int index = degree - 1; index >= 0; --index) {
            const double low = piece[index + 1 - degree];
            const double high = piece[index + 1];
            const double share = span.weights[index] / (high - low);
            span.weights[index + 1] += (s - low) * share;
            span.weights[index] = (high - s) * share;
            if (degree == m_degree) {
                span.slopes[index + 1] += degree * share;
                span.slopes[index] -= degree * share;
            }
        }
    }
    return m_natural ? withoutPhantoms(span) : span;
}

SplineBasis::Span SplineBasis::withoutPhantoms(const Span& padded) const
{
    Span span{std::clamp(padded.first - 1, 0, m_count - order()), Row::Zero(order()), Row::Zero(order())};
    for (int index = 0; index < 4; ++index) {
        // A phantom point is twice the end point minus that point's neighbour.
        const int point = padded.first - 1 + index;
        const int end = std::clamp(point, 0, m_count - 1);
        for (const auto& [real, factor] : {std::pair(end, 2), std::pair(2 * end - point, -1)}) {
            span.weights[real - span.first] += factor * padded.weights[index];
            span.slopes[real - span.first] += factor * padded.slopes[index];
        }
    }
    return span;
}

Eigen::MatrixXd SplineBasis::table(const Eigen::VectorXd& parameters, Row Span::* part) const
{
    Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(parameters.size(), m_count);
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
        const Span span = at(parameters[row]);
        rows.row(row).segment(span.first, order()) = span.*part;
    }
    return rows;
}

std::vector<double> evenKnots(int count, int degree)
{
    std::vector<double> knots;
    for (int knot = 1; knot < count - degree; ++knot) {
        knots.push_back(double(knot) / (count - degree));
    }
    return knots;
}

} // namespace keyarc

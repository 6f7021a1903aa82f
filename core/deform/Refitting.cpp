#include "core/deform/Refitting.h"

#include "core/geometry/Solvers.h"

namespace keyarc {
namespace {

Eigen::MatrixXd refitRow(const SplineBasis& from, const SplineBasis& to, bool keepsBoundary)
{
    const Eigen::VectorXd samples = Eigen::VectorXd::LinSpaced(8 * std::max({from.count(), to.count(), 8}) + 1, 0, 1);
    Eigen::VectorXd weights = Eigen::VectorXd::Ones(samples.size());
    weights[0] = weights[samples.size() - 1] = keepsBoundary ? 1e6 : 1;
    // A slight pull toward the old control polygon regularises the fit, which is ill-conditioned for Béziers of high
    // degree.
    constexpr double pull = 1e-7;
    Eigen::MatrixXd left(samples.size() + to.count(), to.count());
    Eigen::MatrixXd right(left.rows(), from.count());
    left << weights.asDiagonal() * to.table(samples), pull * Eigen::MatrixXd::Identity(to.count(), to.count());
    right << weights.asDiagonal() * from.table(samples),
        pull * SplineBasis::linear(from.count()).table(Eigen::VectorXd::LinSpaced(to.count(), 0, 1));
    return solveLeastSquares(left, right);
}

} // namespace

GridPoints alongAxes(GridPoints points, const std::array<Eigen::MatrixXd, 3>& matrices)
{
    // Each pass transforms the fastest-varying axis and makes it the slowest, so three passes restore the order.
    Eigen::MatrixXd numbers = points.transpose();
    for (const Eigen::MatrixXd& matrix : matrices) {
        Eigen::MatrixXd next(numbers.rows() / matrix.cols() * matrix.rows(), 4);
        for (int part = 0; part < 4; ++part) {
            const Eigen::MatrixXd rows = numbers.col(part).reshaped(matrix.cols(), Eigen::AutoSize);
            next.col(part) = Eigen::MatrixXd(rows.transpose() * matrix.transpose()).reshaped();
        }
        numbers = std::move(next);
    }
    points = numbers.transpose();
    return points;
}

Refit::Refit(const ControlGrid& from, const ControlGrid& to, bool keepsBoundary)
{
    for (int axis = 0; axis < 3; ++axis) {
        m_matrices[axis] = refitRow(from.basisAlong(axis), to.basisAlong(axis), keepsBoundary);
    }
}

GridPoints Refit::operator()(const GridPoints& points) const
{
    GridPoints fitted = alongAxes(weighted(points), m_matrices);
    fitted.row(3) = fitted.row(3).cwiseMax(infoOf(Property::PointWeights).minimum);
    return unweighted(fitted);
}

} // namespace keyarc

#pragma once

#include <Eigen/Core>

/// Eigen's dense decompositions are slow to compile, so they are instantiated once, behind these functions.
namespace keyarc {

/// The least-squares solution x of left · x = right. The columns of `left` must be independent.
[[nodiscard]] Eigen::MatrixXd solveLeastSquares(const Eigen::MatrixXd& left, const Eigen::MatrixXd& right);
/// Of a symmetric matrix, as columns, in ascending order of their eigenvalues.
[[nodiscard]] Eigen::MatrixXd eigenvectorsOf(const Eigen::MatrixXd& symmetric);
[[nodiscard]] Eigen::Matrix3d pseudoInverse(const Eigen::Matrix3d& matrix);

} // namespace keyarc

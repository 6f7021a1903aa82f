#include "core/geometry/Solvers.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <Eigen/SVD>

namespace keyarc {

Eigen::MatrixXd solveLeastSquares(const Eigen::MatrixXd& left, const Eigen::MatrixXd& right)
{
    return left.householderQr().solve(right);
}

Eigen::MatrixXd eigenvectorsOf(const Eigen::MatrixXd& symmetric)
{
    return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(symmetric).eigenvectors();
}

Eigen::Matrix3d pseudoInverse(const Eigen::Matrix3d& matrix)
{
    const Eigen::JacobiSVD<Eigen::Matrix3d> parts(matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
    Eigen::Matrix3d inverse = Eigen::Matrix3d::Zero();
    for (Eigen::Index axis = 0; parts.info() == Eigen::Success && axis < parts.rank(); ++axis) {
        inverse += parts.matrixV().col(axis) * parts.matrixU().col(axis).transpose() / parts.singularValues()[axis];
    }
    return inverse;
}

} // namespace keyarc

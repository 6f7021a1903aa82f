#include "core/deform/Patch.h"

namespace keyarc {
namespace {

Eigen::VectorXd linesAlong(const SplineBasis& basis, int cells)
{
    Eigen::VectorXd lines = Eigen::VectorXd::LinSpaced(cells + 1, 0, 1);
    for (const double knot : basis.breaks()) {
        if (const auto nearest = std::lround(knot * cells); nearest > 0 && nearest < cells) {
            lines[nearest] = knot;
        }
    }
    return lines;
}

} // namespace

PatchSamples samplePatch(const ControlGrid& controlGrid, const GridPoints& points, const Eigen::VectorXd& us,
                         const Eigen::VectorXd& vs)
{
    using Span = SplineBasis::Span;
    const GridPoints control = weighted(points);
    const auto blend = [&](auto uPart, auto vPart) {
        const Eigen::MatrixXd u = controlGrid.basisAlong(0).table(us, uPart);
        const Eigen::MatrixXd v = controlGrid.basisAlong(1).table(vs, vPart);
        GridPoints all(4, us.size() * vs.size());
        for (int row = 0; row < 4; ++row) {
            const Eigen::MatrixXd grid = control.row(row).reshaped(controlGrid.counts.x(), controlGrid.counts.y());
            all.row(row) = Eigen::MatrixXd(u * grid * v.transpose()).reshaped().transpose();
        }
        return all;
    };
    const GridPoints surface = unweighted(blend(&Span::weights, &Span::weights));
    const auto byQuotientRule = [&](const GridPoints& slope) -> Eigen::Matrix3Xd {
        return (slope.topRows<3>().array() - surface.topRows<3>().array().rowwise() * slope.row(3).array()).rowwise()
            / surface.row(3).array();
    };
    return {surface.topRows<3>(), byQuotientRule(blend(&Span::slopes, &Span::weights)),
            byQuotientRule(blend(&Span::weights, &Span::slopes))};
}

Vertices patchVertices(const ControlGrid& controlGrid, const GridPoints& points, int cells)
{
    const PatchSamples samples = samplePatch(controlGrid, points, linesAlong(controlGrid.basisAlong(0), cells),
                                             linesAlong(controlGrid.basisAlong(1), cells));
    Vertices vertices{samples.places.cast<float>(), Points(3, samples.places.cols())};
    for (Eigen::Index vertex = 0; vertex < samples.places.cols(); ++vertex) {
        vertices.normals.col(vertex) = samples.byU.col(vertex).cross(samples.byV.col(vertex)).cast<float>();
    }
    return vertices;
}

} // namespace keyarc

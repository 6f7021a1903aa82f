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

PatchSamples samplePatch(const Net& net, const NetPoints& points, const Eigen::VectorXd& us, const Eigen::VectorXd& vs)
{
    using Span = SplineBasis::Span;
    const NetPoints control = weighted(points);
    const auto blend = [&](auto uPart, auto vPart) {
        const Eigen::MatrixXd u = net.basisAlong(0).table(us, uPart);
        const Eigen::MatrixXd v = net.basisAlong(1).table(vs, vPart);
        NetPoints all(4, us.size() * vs.size());
        for (int row = 0; row < 4; ++row) {
            const Eigen::MatrixXd grid = control.row(row).reshaped(net.counts.x(), net.counts.y());
            all.row(row) = Eigen::MatrixXd(u * grid * v.transpose()).reshaped().transpose();
        }
        return all;
    };
    const NetPoints surface = unweighted(blend(&Span::weights, &Span::weights));
    const auto byQuotientRule = [&](const NetPoints& slope) -> Eigen::Matrix3Xd {
        return (slope.topRows<3>().array() - surface.topRows<3>().array().rowwise() * slope.row(3).array()).rowwise()
            / surface.row(3).array();
    };
    return {surface.topRows<3>(), byQuotientRule(blend(&Span::slopes, &Span::weights)),
            byQuotientRule(blend(&Span::weights, &Span::slopes))};
}

Vertices patchVertices(const Net& net, const NetPoints& points, int cells)
{
    const PatchSamples samples =
        samplePatch(net, points, linesAlong(net.basisAlong(0), cells), linesAlong(net.basisAlong(1), cells));
    Vertices vertices{samples.places.cast<float>(), Points(3, samples.places.cols())};
    for (Eigen::Index vertex = 0; vertex < samples.places.cols(); ++vertex) {
        vertices.normals.col(vertex) = samples.byU.col(vertex).cross(samples.byV.col(vertex)).cast<float>();
    }
    return vertices;
}

} // namespace keyarc

#include "core/eval/art/MeshWarp.h"

#include "core/eval/deformers/Deformer.h"

namespace keyarc {

Affine2 planeSeenBy(const ViewMatrix& view, const Affine& toWorld)
{
    const ViewMatrix own = view * toWorld.matrix();
    const double w = std::max(own(2, 3), 1e-12);
    Affine2 map(Eigen::Translation2d(own.col(3).head<2>() / w));
    map.linear() = (own.topLeftCorner<2, 2>() - map.translation() * own.block<1, 2>(2, 0)) / w;
    return map;
}

ViewMatrix pixelView(const Mat4& worldToClip, const Vec2& size)
{
    ViewMatrix view;
    view << size.x() / 2 * (worldToClip.row(3) + worldToClip.row(0)),
        size.y() / 2 * (worldToClip.row(3) - worldToClip.row(1)), worldToClip.row(3);
    return view;
}

MeshWarp::MeshWarp(const Surface& surface, const ViewMatrix& view)
    : m_mesh(FlatMesh::of(surface.mesh))
    , m_vertices(2, surface.positions().cols())
{
    const ViewMatrix own = view * surface.toWorld.matrix();
    const Vec2 middle = surface.mesh->positions.topRows<2>().rowwise().mean().cast<double>();
    Mat2 spread = Mat2::Zero();
    Mat2 carried = Mat2::Zero();
    for (Eigen::Index index = 0; index < m_vertices.cols(); ++index) {
        const Vec3 seen = own * Vec3(surface.positions().col(index).cast<double>()).homogeneous();
        const Vec2 rest = surface.mesh->positions.col(index).head<2>().cast<double>() - middle;
        m_vertices.col(index) = seen.head<2>() / std::max(seen.z(), 1e-12);
        spread += rest * rest.transpose();
        carried += (m_vertices.col(index) - m_vertices.col(0)) * rest.transpose();
    }
    m_fit.linear() = carried * (spread + (1e-12 * spread.trace() + 1e-100) * Mat2::Identity()).inverse();
    m_fit.translation() = m_vertices.rowwise().mean() - m_fit.linear() * middle;
}

Vec2 MeshWarp::operator()(const Vec2& point) const
{
    const TriangleTree::Hit hit = m_mesh->nearest(point);
    Vec2 moved = m_fit.linear() * (point - hit.point.head<2>());
    for (int corner = 0; corner < 3; ++corner) {
        moved += hit.shares[corner] * m_vertices.col(m_mesh->indices()[hit.first + corner]);
    }
    return moved;
}

bool mayBend(const Node& node)
{
    return (node.mesh && !node.mesh->morphs.empty())
        || std::ranges::any_of(deformers(), [&](const Deformer& deformer) { return deformer.isOn(node); });
}

} // namespace keyarc

#pragma once

#include "core/eval/surface/Surface.h"
#include "core/geometry/Figure.h"
#include "core/geometry/FlatMesh.h"

namespace keyarc {

/// The XY plane of a space, as a map from the world, such as a camera's, shows it. `view` gives x·w, y·w and w. The
/// result is exact where w is the same all over the plane.
using ViewMatrix = Eigen::Matrix<double, 3, 4>;
[[nodiscard]] Affine2 planeSeenBy(const ViewMatrix& view, const Affine& toWorld);

/// The view of a picture of this size, whose pixels count right and down, from the matrix to OpenGL's clip space.
[[nodiscard]] ViewMatrix pixelView(const Mat4& worldToClip, const Vec2& size);

/// Carries any point of a flat mesh's space to where its deformers put it, so that curves and pictures bend as the mesh
/// does.
class MeshWarp {
public:
    /// The surface must have a triangle.
    MeshWarp(const Surface& surface, const ViewMatrix& view);

    [[nodiscard]] Vec2 operator()(const Vec2& point) const;
    /// The affine map that comes nearest.
    [[nodiscard]] const Affine2& fit() const { return m_fit; }
    [[nodiscard]] const Eigen::Matrix2Xd& vertices() const { return m_vertices; }
    [[nodiscard]] const FlatMesh& mesh() const { return *m_mesh; }

private:
    std::shared_ptr<const FlatMesh> m_mesh;
    Eigen::Matrix2Xd m_vertices;
    Affine2 m_fit = Affine2::Identity();
};

/// Whether a skin, a shape key, a lattice or a smear may move the node's vertices.
[[nodiscard]] bool mayBend(const Node& node);

} // namespace keyarc

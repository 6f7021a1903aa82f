#pragma once

#include "widgets/render/DrawList.h"

namespace keyarc {

/// The triangles, lines or points of one part of one node.
struct Item {
    Batch batch; ///< Without instances.
    Instance instance;
    bool opaque = true;
    double depth = 0;
    int plane = -1; ///< For a flat shape, the index of its plane.
    double order = 0;
    std::size_t node = 0;
    double transmission = 0;
    double coverage = 1;                     ///< See coverageOf().
    std::shared_ptr<const Paint> depthPaint; ///< For Pass::Depth. Only translucent items of the scene have one.

    QRect pixels; ///< See Batch::pixels.

    [[nodiscard]] bool blends() const { return instance.style.y() < 0; }
};

/// Items whose batches have equal identities can be drawn as instances of one batch.
[[nodiscard]] inline auto identityOf(const Batch& batch)
{
    return std::tuple(batch.paint->number, batch.surface.mesh.get(), batch.surface.deformed.get(), batch.part,
                      batch.primitive, batch.winding, batch.pass, batch.ghost, batch.writesDepth, batch.ends[0].get(),
                      batch.ends[1].get(), batch.mostTriangles);
}

/// Opaque items come first, grouped for instancing, and then the rest from back to front. Flat shapes in the same plane
/// stay together, in stacking order.
void sortItems(std::vector<Item>& items);

/// The pixels of the picture that a surface may colour, as the scene or as a ghost.
[[nodiscard]] QRect pixelsOf(const Surface& surface, const Picture& picture);

/// Turns the nodes of one picture into items.
class ItemMaker {
public:
    explicit ItemMaker(const Picture& picture);

    /// `ghost` is counted from 1, and 0 is the present pose. A `fade` below 1 draws a translucent copy, which
    /// lies under the node itself if both are flat.
    void addNode(std::vector<Item>& items, const Pose& pose, std::size_t nodeIndex, const Surface& surface, Pass pass,
                 int ghost = 0, double fade = 1);
    /// In each plane whose art needs painting, replaces that art's items by one sheet.
    void paintSheets(std::vector<Item>& items);
    /// A white, alpha-blended instance with this transform.
    [[nodiscard]] Instance placed(const Affine& toWorld) const;
    [[nodiscard]] std::shared_ptr<const Paint> paintFor(const Look& look, unsigned features, int ghost = 0);

    /// The index of this plane. Coplanar flat shapes share an index, so they all write the depth of one plane equation.
    /// They are drawn in stacking order, and so never z-fight.
    int planeThrough(const Vec3& point, const Vec3& normal);
    [[nodiscard]] Eigen::Vector4f depthEquation(int plane) const;

private:
    void dress(Item& item, const Look& look, bool mirrored);

    const Picture& m_picture;
    Affine m_toCamera;
    Mat4 m_fromClip;
    std::vector<Vec4> m_planes;
    std::map<std::tuple<MaterialId, const Image*, unsigned, int>, std::shared_ptr<const Paint>> m_paints;
};

} // namespace keyarc

#include "widgets/render/flat/PlacedArt.h"

namespace keyarc {

PlacedArt::PlacedArt(const NodePose& node, const Surface& surface, const ArtView& view)
    : meshToCanvas(planeSeenBy(view.matrix, surface.toWorld))
    , mesh(surface.mesh ? surface.mesh : node.node->geometry())
{
    const bool isFigure = infoOf(node.node->type).figure;
    Box2 own;
    if (isFigure) {
        figure = figureOf(*node.node, node.values);
        toMesh = figureToMesh(node.node->type, node.values);
        own = boundsOf(figure);
        const double reach = strokeStyleOf({}, node.values).reach();
        own = own.isEmpty() ? own : Box2(own.min().array() - reach, own.max().array() + reach).transformed(toMesh);
    } else if (mesh->positions.cols() > 0) {
        const auto flat = mesh->positions.topRows<2>();
        own = Box2(flat.rowwise().minCoeff().cast<double>(), flat.rowwise().maxCoeff().cast<double>());
    }
    if (own.isEmpty()) {
        return;
    }
    Box2 seen = own.transformed(meshToCanvas);
    if (surface.deformed && !mesh->indices.empty() && mayBend(*node.node)) {
        warp.emplace(surface, view.matrix);
        meshToCanvas = warp->fit();
        seen = Box2(warp->vertices().rowwise().minCoeff(), warp->vertices().rowwise().maxCoeff());
        // Curves bulge past the mesh, and a bound shape may have grown since it was bound.
        isFigure ? void(seen.extend(own.transformed(meshToCanvas))) : void();
        const Vec2 room = Vec2::Constant(isFigure ? 0.1 * seen.sizes().maxCoeff() : 0);
        seen = Box2(seen.min() - room, seen.max() + room);
    }
    if (seen.sizes().allFinite() && meshToCanvas.matrix().allFinite()) {
        const QRectF whole(QPointF(seen.min().x() - 1, seen.min().y() - 1),
                           QPointF(seen.max().x() + 1, seen.max().y() + 1));
        box = (whole & QRectF(view.pixels)).toAlignedRect();
    }
}

} // namespace keyarc

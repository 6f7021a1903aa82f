#include "widgets/render/flat/ArtThumbnail.h"

#include "widgets/render/flat/FlatPicture.h"

namespace keyarc {

std::vector<QImage> artThumbnails(const Pose& pose, std::span<const NodeId> nodes, int side)
{
    std::vector<std::vector<ShownArt>> drawings;
    Box2 box;
    for (const NodeId top : nodes) {
        std::vector<int> shapes;
        for (const NodeId id : pose.document->branches({&top, 1})) {
            if (const NodePose& node = pose.of(id);
                isPaintable(node) && node.matte < 0 && node.values.flag(Property::Visible)) {
                shapes.push_back(pose.document->indexOf(id));
                const Box3 bounds = vertexBounds(pose, node);
                bounds.isEmpty() ? void() : void(box.extend(Box2(bounds.min().head<2>(), bounds.max().head<2>())));
            }
        }
        drawings.push_back(stackedArt(pose, shapes, {}, [](const Surface&) { return 0.0; }));
    }
    const double scale = box.isEmpty() ? 1 : 0.9 * side / std::max(box.sizes().maxCoeff(), 1e-9);
    const Vec2 centre = box.isEmpty() ? Vec2::Zero() : Vec2(box.center());
    const ArtView view{ViewMatrix{{scale, 0, 0, side / 2.0 - scale * centre.x()},
                                  {0, -scale, 0, side / 2.0 + scale * centre.y()},
                                  {0, 0, 0, 1}},
                       {0, 0, side, side}};
    std::vector<QImage> pictures;
    for (const std::vector<ShownArt>& art : drawings) {
        Patch2d patch(view.pixels);
        patch.pixels.fill(QColor(0x8c, 0x90, 0x99)); // Both pale and dark art show on it.
        paintArt(contextOn(patch, view.antialiasing).get(), pose, art, view);
        pictures.push_back(patch.pixels);
    }
    return pictures;
}

} // namespace keyarc

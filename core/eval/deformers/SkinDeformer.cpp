#include "core/eval/art/Figures.h"
#include "core/eval/deformers/Deformer.h"

namespace keyarc {
namespace {

void applySkin(const Pose& pose, const NodePose& node, Surface& surface)
{
    const Skin& skin = *node.node->skin;
    const auto worldOf = [&](NodeId id) { return id == noNode ? Affine::Identity() : pose.of(id).world; };
    // Vertices are floats, so they are kept relative to a joint, which may be far from the origin.
    const Eigen::Translation3d anchor(worldOf(skin.joints.front()).translation());
    const Affine geometry = meshToNode(node.node->type, node.values);
    std::vector<Affine> palette;
    palette.reserve(skin.joints.size());
    for (std::size_t index = 0; index < skin.joints.size(); ++index) {
        palette.push_back(
            chained(chained(anchor.inverse() * worldOf(skin.joints[index]), skin.inverseBinds[index]), geometry));
    }
    const auto method = node.values.flag(Property::Skinning) ? dualQuaternionSkinned : skinned;
    surface.deformed =
        std::make_shared<Vertices>(method(surface.positions(), surface.normals(), *surface.mesh, palette));
    surface.toWorld = anchor;
}

} // namespace

Deformer skinDeformer()
{
    return {.isOn = [](const Node& node) { return node.skin != nullptr; }, .apply = applySkin};
}

} // namespace keyarc

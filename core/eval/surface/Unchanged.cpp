#include "core/eval/surface/Unchanged.h"

namespace keyarc {

bool isUnchanged(const NodePose& before, const NodePose& after)
{
    const auto inherited = [](const NodePose& node) {
        return std::tie(node.node, node.opacity, node.visible, node.hidden, node.renders, node.matte, node.sway);
    };
    return inherited(before) == inherited(after) && before.world.matrix() == after.world.matrix()
        && before.values == after.values;
}

bool hasSameSurface(const Pose& before, const Pose& after, std::size_t index)
{
    if (before.nodes.size() != after.nodes.size() || !isUnchanged(before.nodes[index], after.nodes[index])
        || after.nodes[index].values.flag(Property::SmearLength)) {
        return false;
    }
    const auto stays = [&](NodeId id) {
        const int at = after.document->indexOf(id);
        return at < 0 || isUnchanged(before.nodes[at], after.nodes[at]);
    };
    const Node& node = *after.nodes[index].node;
    return std::ranges::all_of(node.lattices, stays) && (!node.skin || std::ranges::all_of(node.skin->joints, stays));
}

} // namespace keyarc

#include "core/edit/keys/Staggering.h"

#include <random>

namespace keyarc {

std::vector<int> staggerSteps(const Pose& pose, std::span<const NodeId> nodes, StaggerOrder order, bool reversed)
{
    Box3 box;
    std::ranges::for_each(nodes, [&](NodeId id) { box.extend(pose.of(id).origin()); });
    std::minstd_rand random(static_cast<unsigned>(nodes.size())); // The same nodes always get the same order.
    std::vector<double> ranks;
    for (const NodeId id : nodes) {
        const Vec3 place = (pose.of(id).origin() - box.center()) / std::max(box.sizes().norm(), 1e-300);
        const std::array measures{double(ranks.size()), place.x(), -place.y(), place.norm(), double(random())};
        ranks.push_back(std::round(1e6 * measures[static_cast<int>(order)]) * (reversed ? -1 : 1));
    }
    const std::set<double> distinct(ranks.begin(), ranks.end());
    const std::vector<double> sorted(distinct.begin(), distinct.end());
    std::vector<int> steps;
    std::ranges::transform(ranks, std::back_inserter(steps),
                           [&](double rank) { return int(std::ranges::lower_bound(sorted, rank) - sorted.begin()); });
    return steps;
}

KeySelection stagger(Document& document, int clip, std::span<const NodeId> nodes, std::span<const int> steps,
                     double frames, const KeySelection& keys)
{
    QHash<NodeId, int> stepOf;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        stepOf[nodes[index]] = steps[index];
    }
    std::vector<NodeId> movers;
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        if (stepOf.contains(node.id) || stepOf.contains(node.parent)) {
            stepOf.insert(node.id, stepOf.value(node.id, stepOf.value(node.parent)));
            movers.push_back(node.id);
        }
    }
    KeySelection moving = keysBetween(*document.clips[clip], channelsOf(*document.clips[clip], movers));
    moving = keys.isEmpty() ? moving : without(moving, without(moving, keys));
    retimeEach(document, clip, moving, [&](int owner) { return TimeMap{.shift = stepOf.value(owner) * frames}; });
    return moving;
}

} // namespace keyarc

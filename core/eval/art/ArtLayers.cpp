#include "core/eval/art/ArtLayers.h"

#include "core/base/Limits.h"

namespace keyarc {
namespace {

bool isIsolated(const Pose& pose, int node, const Isolation& isolates)
{
    return infoOf(pose.nodes[node].node->type).groups && isolates(node);
}

int aboveInLayers(const Pose& pose, int node, int top)
{
    return node == top ? -1 : pose.nodes[node].parent;
}

} // namespace

bool hasEffects(const NodePose& node)
{
    return node.values.number(Property::Opacity) < 1 || node.values.flag(Property::Compositing)
        || node.values.flag(Property::MatteSource);
}

std::vector<ArtLayer> layersOf(const Pose& pose, std::span<const int> shapes, const Isolation& isolates, int top)
{
    std::vector<ArtLayer> layers;
    std::vector<int> groups;
    for (int item = 0; const int shape : shapes) {
        groups.clear();
        for (int at = aboveInLayers(pose, shape, top); at >= 0 && std::ssize(groups) < limits::artNesting;
             at = aboveInLayers(pose, at, top)) {
            isIsolated(pose, at, isolates) ? groups.push_back(at) : void();
        }
        std::vector<ArtLayer>* home = &layers;
        for (const int group : groups | std::views::reverse) {
            home = &(!home->empty() && home->back().node == group ? home->back() : home->emplace_back(ArtLayer{group}))
                        .members;
        }
        home->push_back({shape, item++});
    }
    return layers;
}

double opacityInLayer(const Pose& pose, int node, const Isolation& isolates, int top)
{
    double opacity = pose.nodes[node].values.number(Property::Opacity);
    for (int at = aboveInLayers(pose, node, top); at >= 0 && !isIsolated(pose, at, isolates);
         at = aboveInLayers(pose, at, top)) {
        opacity *= pose.nodes[at].values.number(Property::Opacity);
    }
    return opacity;
}

int matteOf(const Pose& pose, const NodePose& node)
{
    const NodePose* source = pose.linked(node, Property::MatteSource);
    return source ? static_cast<int>(source - pose.nodes.data()) : -1;
}

std::vector<int> shapesOfMatte(const Pose& pose, int source)
{
    const NodePose& top = pose.nodes[source];
    if (infoOf(top.node->type).flat) {
        return {source};
    }
    std::vector<int> shapes;
    for (int index = 0; const NodePose& node : pose.nodes) {
        if (node.matte == top.matte && infoOf(node.node->type).flat
            && (top.matte == source || pose.document->isWithin(node.node->id, top.node->id))) {
            shapes.push_back(index);
        }
        ++index;
    }
    return shapes;
}

void stackShapes(const Pose& pose, std::vector<int>& shapes, const std::function<double(int node)>& depthOf)
{
    std::vector<std::tuple<double, double, int>> ranks;
    for (const int shape : shapes) {
        const double depth = depthOf(shape);
        ranks.emplace_back(std::isfinite(depth) ? -depth : 0, pose.nodes[shape].values.number(Property::Order), shape);
    }
    std::ranges::sort(ranks);
    // Depths that differ only by rounding are one.
    for (std::size_t index = 1; index < ranks.size(); ++index) {
        const double below = std::get<0>(ranks[index - 1]);
        double& own = std::get<0>(ranks[index]);
        own = own - below < 1e-7 * std::max(1.0, std::abs(below)) ? below : own;
    }
    std::ranges::sort(ranks);
    std::ranges::transform(ranks, shapes.begin(), [](const auto& rank) { return std::get<2>(rank); });
}

} // namespace keyarc

#include "core/motion/Ghosts.h"

namespace keyarc {
namespace {

/// Also marks each mesh that a marked joint skins, or a marked lattice deforms.
std::vector<bool> withDeformed(const Document& document, const std::vector<bool>& marked)
{
    const auto isMarked = [&](NodeId id) { return id != noNode && marked[document.indexOf(id)]; };
    std::vector<bool> all = marked;
    for (std::size_t index = 0; index < marked.size(); ++index) {
        const Node& node = *document.nodes[index];
        all[index] = marked[index] || std::ranges::any_of(node.lattices, isMarked)
            || (node.skin && std::ranges::any_of(node.skin->joints, isMarked));
    }
    return all;
}

bool standsElsewhere(const NodePose& a, const NodePose& b)
{
    using enum Property;
    const auto differs = [&](Property shape) {
        return !std::ranges::equal(a.values.numbers(shape), b.values.numbers(shape));
    };
    return !(a.world * a.values.geometry()).isApprox(b.world * b.values.geometry(), 1e-9)
        || std::ranges::any_of(std::array{Points, HandlesIn, HandlesOut, PointWeights, StrokeWidth, Weights, Offsets,
                                          Shear, Influence, Falloff},
                               differs)
        || (a.sway && b.sway ? !(*a.sway - *b.sway).isZero(1e-5) : a.sway != b.sway);
}

} // namespace

std::vector<Ghost> ghostsAround(const Plan& plan, const Pose& now, const GhostSettings& settings,
                                std::span<const NodeId> selection)
{
    if (!settings.shown) {
        return {};
    }
    const Document& document = plan.document();
    std::vector<bool> wanted(now.nodes.size(), !settings.selectionOnly);
    if (settings.selectionOnly) {
        for (const NodeId id : document.branches(selection)) {
            wanted[document.indexOf(id)] = true;
        }
        wanted = withDeformed(document, wanted);
    }

    std::vector<Ghost> ghosts;
    for (int distance = 1; distance <= std::max(settings.before, settings.after); ++distance) {
        for (const bool future : {false, true}) {
            const int count = future ? settings.after : settings.before;
            if (distance > count) {
                continue;
            }
            Ghost ghost{plan.evaluate(now.frame + (future ? distance : -distance) * settings.step), future,
                        settings.opacity * (1 - (distance - 1.0) / (count + 0.5))};
            for (std::size_t index = 0; index < wanted.size(); ++index) {
                ghost.drawn.push_back(standsElsewhere(ghost.pose.nodes[index], now.nodes[index]));
            }
            ghost.drawn = withDeformed(document, ghost.drawn);
            for (std::size_t index = 0; index < wanted.size(); ++index) {
                ghost.drawn[index] = ghost.drawn[index] && wanted[index] && ghost.pose.nodes[index].isShown();
            }
            ghosts.push_back(std::move(ghost));
        }
    }
    return ghosts;
}

} // namespace keyarc

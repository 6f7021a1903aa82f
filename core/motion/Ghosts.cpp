#include "core/motion/Ghosts.h"

namespace keyarc {
namespace {

/// Also marks each mesh that a marked joint skins.
std::vector<bool> withSkins(const Document& document, std::vector<bool> marked)
{
    for (std::size_t index = 0; index < marked.size(); ++index) {
        if (const auto& skin = document.nodes[index]->skin) {
            marked[index] = marked[index] || std::ranges::any_of(skin->joints, [&](NodeId joint) {
                                return joint != noNode && marked[document.indexOf(joint)];
                            });
        }
    }
    return marked;
}

bool standsElsewhere(const NodePose& a, const NodePose& b)
{
    return !std::ranges::equal(a.values.numbers(Property::Points), b.values.numbers(Property::Points))
        || !(a.world * a.values.geometry()).isApprox(b.world * b.values.geometry(), 1e-9)
        || !std::ranges::equal(a.values.numbers(Property::Weights), b.values.numbers(Property::Weights));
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
        wanted = withSkins(document, wanted);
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
            ghost.drawn = withSkins(document, ghost.drawn);
            for (std::size_t index = 0; index < wanted.size(); ++index) {
                ghost.drawn[index] = ghost.drawn[index] && wanted[index] && ghost.pose.nodes[index].isShown();
            }
            ghosts.push_back(std::move(ghost));
        }
    }
    return ghosts;
}

} // namespace keyarc

#include "core/rig/Solver.h"

#include "core/rig/LeastSquares.h"

#include <climits>
#include <map>
#include <ranges>
#include <set>
#include <utility>

namespace keyarc {
namespace {

/// From the top down to the tip.
std::vector<int> pathTo(const Bones& bones, int tip, int length)
{
    std::vector<int> path{tip};
    while (std::ssize(path) <= length && bones[path.front()].parent >= 0) {
        path.insert(path.begin(), bones[path.front()].parent);
    }
    return path;
}

/// Calls `change` on the bones of a path as a chain of their own, with the goal in its space.
template <class Change>
void onChain(Bones& bones, const std::vector<int>& path, LimbGoal goal, Change change)
{
    const PlacedBones placement(bones);
    if (!isInvertible(placement.spaces[path.front()].linear())) {
        return;
    }
    const Affine inward = placement.spaces[path.front()].inverse();
    goal.bearing.goal = inward * goal.bearing.goal;
    if (goal.bearing.pole) {
        goal.bearing.pole = inward * *goal.bearing.pole;
    }
    if (goal.rotation) {
        goal.rotation = placement.turns[path.front()].conjugate() * *goal.rotation;
    }
    Bones chain;
    for (const int index : path) {
        chain.push_back(bones[index]);
        chain.back().parent = static_cast<int>(chain.size()) - 2;
    }
    chain.front().offset.setIdentity();
    chain.front().offsetTurn.setIdentity();
    change(chain, goal);
    for (std::size_t at = 0; at < path.size(); ++at) {
        bones[path[at]].turn = chain[at].turn;
        bones[path[at]].angles = chain[at].angles;
        bones[path[at]].offset = at == 0 ? bones[path[at]].offset : chain[at].offset;
    }
}

int solveAlone(Bones& bones, const std::vector<int>& path, const LimbGoal& wanted, bool planar)
{
    LimbResult result;
    onChain(bones, path, wanted, [&](Bones& chain, const LimbGoal& goal) {
        result = solveLimb(chain, goal, planar);
        std::ranges::for_each(chain, [&](Bone& bone) { bone.offset.translation() *= result.stretch; });
    });
    return result.seed;
}

/// One solve for all the goals whose blend is at least `level` places the bones that they share. Each limb is then
/// solved on its own, with its pole and softness.
void solveTogether(Bones& bones, std::span<const TipGoal> goals, bool planar, double level, std::vector<int>& seeds)
{
    std::map<std::size_t, std::vector<int>> paths;
    std::vector<int> users(bones.size());
    for (std::size_t index = 0; index < goals.size(); ++index) {
        if (goals[index].blend >= level) {
            paths[index] = pathTo(bones, goals[index].tip, goals[index].chain);
            std::ranges::for_each(pathTo(bones, goals[index].tip, INT_MAX), [&](int bone) { ++users[bone]; });
        }
    }
    if (paths.size() == 1) {
        const auto& [index, path] = *paths.begin();
        seeds[index] += solveAlone(bones, path, goals[index].limb, planar);
        return;
    }
    Bones shared = bones;
    std::ranges::for_each(shared, [](Bone& bone) { bone.freedom = 0; });
    std::vector<Effector> effectors;
    bool bound = false;
    for (auto& [index, path] : paths) {
        effectors.push_back({goals[index].tip, goals[index].limb.bearing.goal});
        for (const int bone : path | std::views::take(path.size() - 1)) {
            shared[bone].freedom = bones[bone].freedom;
            shared[bone].setTurn(shared[bone].turn);
            bound = bound || bones[bone].limits.any();
        }
        std::erase_if(path, [&](int bone) { return users[bone] > 1; });
        if (path.size() > 2) {
            // The limb first reaches as far as it can alone, so that shared joints such as the spine supply only the
            // rest.
            const LimbGoal plain{.bearing = goals[index].limb.bearing, .bend = goals[index].limb.bend};
            onChain(shared, path, plain, [&](Bones& chain, const LimbGoal& goal) { solveLimb(chain, goal, planar); });
        }
    }
    const int seed = descend(shared, effectors, planar, bound ? mostRestarts / 10 : 0).seed;
    for (const std::vector<int>& path : paths | std::views::values) {
        for (const int bone : path.size() > 2 ? path : std::vector<int>()) {
            shared[bone] = bones[bone];
        }
    }
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        shared[bone].freedom = bones[bone].freedom;
    }
    bones = shared;
    for (const auto& [index, path] : paths) {
        seeds[index] += seed + (path.size() > 2 ? solveAlone(bones, path, goals[index].limb, planar) : 0);
    }
}

} // namespace

std::vector<int> solveTree(Bones& bones, std::span<const TipGoal> goals, bool planar)
{
    // For each distinct blend value, solve all the tips with at least that blend and mix the result in, so that a tip
    // fades in smoothly.
    std::set<double> levels;
    std::ranges::transform(goals, std::inserter(levels, levels.end()), &TipGoal::blend);
    levels.erase(0);
    const Bones keyed = bones;
    std::vector<int> seeds(goals.size());
    double total = levels.empty() ? 1 : 1 - *levels.rbegin();
    for (double below = 0; const double level : levels) {
        Bones solved = keyed;
        solveTogether(solved, goals, planar, level, seeds);
        total += level - below;
        const double share = (level - std::exchange(below, level)) / total;
        for (std::size_t index = 0; index < bones.size(); ++index) {
            bones[index].turn = bones[index].turn.slerp(share, solved[index].turn);
            bones[index].offset.translation() +=
                share * (solved[index].offset.translation() - bones[index].offset.translation());
        }
    }
    return seeds;
}

} // namespace keyarc

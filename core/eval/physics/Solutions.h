#pragma once

#include "core/scene/Body.h"

#include <mutex>

namespace keyarc {

/// Whether two excerpts move alike. Unlike their equality, this takes in their strips and the bodies of their flights.
[[nodiscard]] inline bool moveAlike(const Document& a, const Document& b)
{
    const Clip& first = *a.clips.front();
    const Clip& second = *b.clips.front();
    const auto haveOneBody = [](const Flight& x, const Flight& y) { return *x.linked.body == *y.linked.body; };
    return first.strips.motion == second.strips.motion && first.flights == second.flights
        && std::ranges::equal(first.flights, second.flights, haveOneBody) && a == b;
}

/// The solution of a `Problem`, which has an excerpt called `part` and can be compared. The pose, each trail and each
/// exported node have evaluators of their own, so those that pose the same problem share one solution while any of them
/// lives. Constructing a Solution must be quick; it does its work when it is first used.
template <class Solution, class Problem>
[[nodiscard]] std::shared_ptr<const Solution> sharedSolution(Problem problem)
{
    static std::mutex mutex;
    static std::multimap<NodeId, std::weak_ptr<const Solution>> living; // By the last node of the part.
    static std::size_t added = 0;
    const std::scoped_lock lock(mutex);
    const NodeId key = problem.part.nextId();
    for (auto [known, end] = living.equal_range(key); known != end; ++known) {
        if (auto solution = known->second.lock(); solution && solution->problem() == problem) {
            return solution;
        }
    }
    if (++added > living.size() / 4) {
        std::erase_if(living, [](const auto& entry) { return entry.second.expired(); });
        added = 0;
    }
    auto solution = std::make_shared<const Solution>(std::move(problem));
    living.emplace(key, solution);
    return solution;
}

} // namespace keyarc

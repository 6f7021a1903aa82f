#include "core/base/Parallel.h"

#include <QScopeGuard>
#include <atomic>
#include <optional>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace keyarc {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

} // namespace

void inParallel(std::ptrdiff_t count, std::ptrdiff_t grain,
                const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& work)
{
    if (count < 2 * grain || tbb::global_control::active_value(parallelism) == 1) {
        work(0, count);
        return;
    }
    using Grains = tbb::blocked_range<std::ptrdiff_t>;
    // The same thread takes the same share each time, so its vertices are still in its own cache.
    // Isolation keeps a waiting thread from taking up an outer task, which might need a lock that the thread holds.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(
            Grains(0, (count + grain - 1) / grain),
            [&](const Grains& grains) { work(grains.begin() * grain, std::min(grains.end() * grain, count)); },
            tbb::static_partitioner());
    });
}

void eachInParallel(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& work)
{
    std::atomic<std::ptrdiff_t> next = 0;
    inParallel(count, 1, [&](std::ptrdiff_t, std::ptrdiff_t) {
        const auto stopOthers = qScopeGuard([&] { next = count; });
        for (std::ptrdiff_t index = next++; index < count; index = next++) {
            work(index);
        }
    });
}

void limitThreads(int most)
{
    static std::optional<tbb::global_control> limit;
    limit.emplace(parallelism, most);
}

} // namespace keyarc

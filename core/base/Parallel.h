#pragma once

#include <cstddef>
#include <functional>

namespace keyarc {

/// Cuts 0..count into ranges that start on multiples of `grain`, and works through them on all processors. `grain` is
/// the least that is worth waking a thread for. What `work` throws is passed on.
void inParallel(std::ptrdiff_t count, std::ptrdiff_t grain,
                const std::function<void(std::ptrdiff_t first, std::ptrdiff_t end)>& work);

/// For the rest of the process, or until the next call.
void limitThreads(int most);

} // namespace keyarc

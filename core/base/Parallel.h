#pragma once

#include <cstddef>
#include <functional>

namespace keyarc {

/// Cuts 0..count into ranges that start on multiples of `grain`, and runs `work` on them on all processors. `grain` is
/// the smallest count that is worth waking a thread for. Exceptions from `work` reach the caller.
///
/// Callers divide vertices or times among the threads and never split a sum, so that results do not depend on the
/// number of threads.
void inParallel(std::ptrdiff_t count, std::ptrdiff_t grain,
                const std::function<void(std::ptrdiff_t first, std::ptrdiff_t end)>& work);

/// Runs `work` on each of 0..count, for a few long jobs of unequal length. A thread takes the next when it is free.
void eachInParallel(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t index)>& work);

/// Limits the number of threads for the rest of the process, or until the next call.
void limitThreads(int most);

} // namespace keyarc

#pragma once

#include <cstdint>
#include <malloc.h>
#include <sys/mman.h>

namespace keyarc {

/// Tells the allocator to keep freed memory. Every frame frees megabytes of vertices and allocates as many again, and
/// getting them back from the system costs more than the skinning. Call it once, at the start of a program.
inline void keepFreedMemory()
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

/// Asks for huge pages for a large buffer that is about to be filled, since faulting it in 4 KiB at a time costs more
/// than filling it.
inline void preferHugePages(void* buffer, std::size_t bytes)
{
    constexpr std::size_t hugePage = 2 << 20;
    if (const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(buffer) % hugePage;
        bytes > skipped + 8 * hugePage) {
        madvise(static_cast<char*>(buffer) + skipped, (bytes - skipped) / hugePage * hugePage, MADV_HUGEPAGE);
    }
}

} // namespace keyarc

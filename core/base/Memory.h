#pragma once

#include <malloc.h>

namespace keyarc {

/// Every frame frees megabytes of vertices and asks for as many again. Left alone, the allocator hands them back to the
/// system, and taking them anew costs more than the skinning. Call it once, at the start of a program.
inline void keepFreedMemory()
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

} // namespace keyarc

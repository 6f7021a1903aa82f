#include "core/base/System.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace keyarc {

void keepFreedMemory()
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

void preferHugePages(void* buffer, std::size_t bytes)
{
    constexpr std::size_t hugePage = 2 << 20;
    if (const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(buffer) % hugePage;
        bytes > skipped + 8 * hugePage) {
        madvise(static_cast<char*>(buffer) + skipped, (bytes - skipped) / hugePage * hugePage, MADV_HUGEPAGE);
    }
}

void startWritingBack(int descriptor)
{
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void lowerOwnPriority()
{
    std::ignore = nice(10);
}

QString pathOfOpenFile(int descriptor)
{
    return QString("/proc/%1/fd/%2").arg(getpid()).arg(descriptor);
}

bool hasDisplay()
{
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
}

} // namespace keyarc

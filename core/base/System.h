#pragma once

#include <QString>

// All that Keyarc asks of the operating system beyond Qt. Linux.cpp answers it, and a port supplies a file like that.
namespace keyarc {

/// Tells the allocator to keep freed memory. Every frame frees megabytes of vertices and allocates as many again, and
/// getting them back from the system costs more than the skinning. Call it once, at the start of a program.
void keepFreedMemory();

/// Asks for huge pages for a large buffer that is about to be filled, since faulting it in 4 KiB at a time costs more
/// than filling it.
void preferHugePages(void* buffer, std::size_t bytes);

/// Starts sending what has been written of a file to the disk, so that less is left to wait for when it is closed.
void startWritingBack(int descriptor);

/// Lets other programs run before this one. It is safe between the fork and the start of a child program.
void lowerOwnPriority();

/// A path by which other programs can open a file that this one holds open, even once it is in no folder.
[[nodiscard]] QString pathOfOpenFile(int descriptor);

/// Whether there is a desktop to open a window on.
[[nodiscard]] bool hasDisplay();

} // namespace keyarc

#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/Keying.h"

/// An entry of a pose library is a small scene: a character without its meshes, one clip of FK keys, and a set that
/// names the nodes that the entry poses.
namespace keyarc {

constexpr int longestLibraryMotion = 300; ///< Frames.

/// An entry for these nodes or, with none or only the top of one, their whole character. A range of one frame is a
/// pose, as it is shown. Throws Error if there is no character or the range is too long.
[[nodiscard]] Document libraryEntryOf(const Document& document, int clip, std::span<const NodeId> nodes,
                                      const FrameRange& range, Progress& progress);

struct PoseUse {
    double amount = 1;
    bool mirrored = false;
};

struct UsedPose {
    int nodes = 0;
    double frames = 0; ///< 0 for a pose.
    bool retargeted = false;
};

/// Keys the entry from the context's frame on, where the character stands and as it faces. It acts on those of its
/// nodes that are among `nodes` or their limbs or, if there are none or only the top of a character, on all. Limbs stay
/// in FK or in IK. Another humanoid's entry is retargeted. Throws Error if the entry fits nothing there.
UsedPose applyLibraryEntry(Document& document, const EditContext& context, const Document& entry,
                           std::span<const NodeId> nodes, const PoseUse& use, Progress& progress);

} // namespace keyarc

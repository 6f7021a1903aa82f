#pragma once

#include "core/sequence/LocalPose.h"

namespace keyarc {

/// What shows that a clip is meant to loop, though it is not marked as a cycle, as few imported ones are. It must end
/// as it begins, but so does a gesture.
enum class LoopSign {
    None,
    Passes, ///< It goes through that pose at speed. A quick gesture may too.
    Steps,  ///< It steps with each foot in turn.
};

[[nodiscard]] LoopSign loopSignOf(const Document& document, const Clip& clip, const Cast& cast,
                                  const std::function<LocalPose(double frame)>& poseAt);

} // namespace keyarc

#pragma once

#include "core/humanoid/WorldMotion.h"

namespace keyarc {

/// Which pose shows a character standing at ease. Automatic is the rest pose, or else the pose in which its skin was
/// bound, or else that of zero rotations: the first of these that is symmetric. Failing those, it is the frame of its
/// motion on which it stands straightest.
enum class ReferenceChoice { Automatic, Rest, Frame };

struct ReferencePose {
    WorldMotion pose;   ///< One sample, turned to stand along Y if it is a humanoid's.
    bool isRest = true; ///< It is the rest pose, and was not turned.
    bool isFrame = false;
    bool standing = false; ///< It has two arms, and stands on two legs.
};

/// `motion` is the character's own, set upright, and `sample` is read only for ReferenceChoice::Frame.
[[nodiscard]] ReferencePose referencePoseOf(const Document& document, const Humanoid& map, const WorldMotion& motion,
                                            ReferenceChoice choice = ReferenceChoice::Automatic, int sample = 0);

/// The rotation that sets a captured motion upright, where its file has another axis than Y pointing up.
[[nodiscard]] Quat uprightTurnOf(const Document& document, const Humanoid& map, const WorldMotion& motion);

/// The mean length of thigh plus shin or, without legs, the character's size.
[[nodiscard]] double legLengthOf(const WorldMotion& motion, const Humanoid& map);

} // namespace keyarc

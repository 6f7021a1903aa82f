#pragma once

#include "core/edit/motion/CharacterKeys.h"
#include "core/humanoid/Transfer.h"
#include "core/scene/Units.h"

namespace keyarc {

struct RetargetSettings {
    std::optional<UpAxis> up; ///< Empty to find it from the motion.
    ReferenceChoice reference = ReferenceChoice::Automatic;
    double referenceFrame = 0; ///< Counted from the start of the source's clip, in its own frames.
    TransferSettings transfer;
    bool contacts = true;
    double tolerance = captureTolerance;
};

struct Retargeted {
    int clip = 0;
    Performance source;
    bool uprighted = false;
    std::optional<Vec2> limbError; ///< See limbErrorOf(). Measured on the keys as they play.
    double slide = 0;              ///< See slideOf(). Likewise.
    KeyedCharacter keyed;
    int touches = 0;
    int bakedKeys = 0; ///< A key on every frame of each mapped joint's rotation, and of the hips' position.
};

/// Adds, as the last clip, a clip of `from` on the target. Throws Error if the two maps share no bone but the hips.
Retargeted retarget(Document& document, const Physique& target, const Document& from, const Humanoid& source, int clip,
                    const RetargetSettings& settings, Progress& progress);

/// Adds a skeleton that plays the source beside the result, at the same size. It is for previews.
void showSourceBeside(Document& document, const Physique& target, const Retargeted& result);

/// Whether keys could be copied between the two as they are: each mapped joint has the other's name, and its bone the
/// same direction and length in its own axes.
[[nodiscard]] bool areOneSkeleton(const Document& a, const Humanoid& first, const Document& b, const Humanoid& second);

} // namespace keyarc

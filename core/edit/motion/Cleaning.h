#pragma once

#include "core/edit/motion/CharacterKeys.h"
#include "core/humanoid/Denoising.h"
#include "core/humanoid/Loops.h"

/// Repairs of a character's own clip. The keys that they rewrite take in their layers.
namespace keyarc {

/// The document with the clip's range widened to all of the character's keys, unless it is a cycle. An edit that keys
/// the character again reads this, so that what was trimmed off is not lost.
[[nodiscard]] Document overAllKeys(Document document, int clip, const Humanoid& map);

/// A clip's character, read for an edit that keys it again.
struct CharacterEdit {
    Physique physique;
    WorldMotion motion;
    KeyingPlan plan;
    std::vector<NodeId> movers; ///< See bodyMovers().
    bool uprighted = false;

    /// With `grounds`, a humanoid is stood upright on y = 0. `tolerance` is in legs. See sampleMotion() for `rate`.
    CharacterEdit(const Document& document, int clip, const Humanoid& map, double tolerance, bool grounds,
                  std::optional<double> rate = {});

    /// Finds the footfalls, plants them and keys the result. Without any, it keys only the plan. See findFootfalls()
    /// for `skating`.
    KeyedCharacter plantAndKey(Document& document, int clip, Progress& progress, double skating = 0) const;
};

struct CleanedFeet {
    KeyedCharacter keyed;
    double slideBefore = 0; ///< See slideOf().
    double slideAfter = 0;
    bool uprighted = false;
};

/// Throws Error if the feet never stand.
CleanedFeet cleanFeet(Document& document, int clip, const Humanoid& map, double tolerance, Progress& progress);

/// The frames of the footfall that the foot is in at this frame, or is about to begin.
[[nodiscard]] std::optional<FrameRange> footfallAt(const Document& document, int clip, const Humanoid& map, int side,
                                                   double frame);
/// Plants one more footfall as cleanFeet() would, beside the plants that the feet have.
void plantFootfall(Document& document, int clip, const Humanoid& map, int side, const FrameRange& range,
                   Progress& progress);

struct Denoised {
    int spikes = 0;
    int keys = 0;
    double farthest = 0; ///< The most that a joint moved, in legs.
};

/// Acts on the keyed nodes among `only` or, if that is empty, on the whole character. Throws Error if there are none.
Denoised denoiseClip(Document& document, int clip, const Humanoid& map, std::span<const NodeId> only,
                     const DenoiseSettings& settings, double tolerance, Progress& progress);

struct MadeLoop {
    KeyedCharacter keyed;
    double travel = 0;
};

/// Makes this range of the clip a seamless cycle, which keeps its travel. A humanoid's feet are planted.
MadeLoop makeLoop(Document& document, int clip, const Humanoid& map, const FrameRange& range, double tolerance,
                  Progress& progress);

} // namespace keyarc

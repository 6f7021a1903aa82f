#pragma once

#include "core/eval/Links.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// The limb's joints and then its tip.
[[nodiscard]] std::vector<NodeId> chainOf(const Limb& limb);

/// The joints that IK on a tip should turn.
struct ChainGuess {
    int bones = 2;
    std::vector<NodeId> stiff; ///< Those that should not bend, such as a wrist before a hand.
};

/// A limb is taken to be two long bones. If short bones lie below or between them at rest, or twist joints split them,
/// the chain includes those too.
[[nodiscard]] ChainGuess guessChain(const Document& document, const Clip& clip, NodeId tip);

/// Where the knee or elbow points in this pose, in the first joint's own axes; empty if it is within `degrees` of
/// straight.
[[nodiscard]] std::optional<Vec3> bendIn(const Pose& pose, const Limb& limb, double degrees);

struct BendGuess {
    Vec3 bend;            ///< As from bendIn().
    bool certain = false; ///< Some pose showed the limb bent.
};

/// Guesses the bend direction from the limb's most bent pose: `pose`, which must be of the whole scene, the rest pose,
/// or one in any clip. A limb that is always straight bends toward its toes; without toes, a leg bends forward and an
/// arm back.
[[nodiscard]] BendGuess guessBend(const Document& document, const Pose& pose, const Limb& limb);

} // namespace keyarc

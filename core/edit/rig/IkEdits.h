#pragma once

#include "core/edit/keys/Keying.h"
#include "core/edit/rig/Baking.h"
#include "core/eval/Links.h"

namespace keyarc {

// Each edit here leaves the other clips playing as they did, and throws Error if the nodes cannot be changed.

struct IkOptions {
    std::optional<int> bones; ///< Empty for guessChain().
    bool bakes = false;       ///< Keys the target and the pole so that the limb keeps its motion.
    bool flips = false;       ///< Bends a limb that is always straight the other way from the guess.
};

struct AddedIk {
    Limb limb;
    RouteError error;               ///< For a bake, the most that any joint changes.
    std::optional<double> bentBack; ///< A frame that the bake could not follow, since the limb bends the wrong way.
};

/// Gives the tip an IK target and a pole that keep the pose of the context's frame. Clips made later get them too,
/// fitted to the rest pose. If a foot is not its shin's child (see shinOver()), adds an ankle joint to the shin, makes
/// that the tip, and constrains the foot to it.
AddedIk addIk(Document& document, const EditContext& context, NodeId tip, const IkOptions& options, Progress& progress);

/// Also removes the limb's plants. A target and a pole that nothing else uses are deleted.
void removeIk(Document& document, int clip, const Limb& limb);

/// As removeNodes(). A limb that loses its tip or its target also loses the controls that nothing else uses.
void removeNodesAndControls(Document& document, int clip, const Pose& pose, std::span<const NodeId> nodes);

} // namespace keyarc

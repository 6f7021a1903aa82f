#pragma once

#include "core/edit/keys/Keying.h"
#include "core/edit/rig/Baking.h"
#include "core/eval/Links.h"

namespace keyarc {

// Each leaves the other clips playing as they did, and throws Error if the nodes cannot be changed.

struct IkOptions {
    std::optional<int> bones; ///< Empty for guessChain().
    bool bakes = false;       ///< Keys the target and the pole so that the limb keeps its motion.
    bool flips = false;       ///< Bends a limb that is always straight the other way from the guess.
};

struct AddedIk {
    Limb limb;
    RouteError error;               ///< Of a bake: the most that any joint changes.
    std::optional<double> bentBack; ///< A frame that the bake could not follow, since the limb bends the wrong way.
};

/// Gives the tip a target and a pole that hold the pose of the context's frame. Clips made later get them too, fitted
/// to the rest pose. A foot that has a shinOver() it is held to a new ankle there, which becomes the tip.
AddedIk addIk(Document& document, const EditContext& context, NodeId tip, const IkOptions& options, Progress& progress);

/// With the limb's plants. A target and a pole that nothing else uses are deleted.
void removeIk(Document& document, int clip, const Limb& limb);

/// As removeNodes(). A limb that loses its tip or its target also loses the controls that nothing else uses.
void removeNodesAndControls(Document& document, int clip, const Pose& pose, std::span<const NodeId> nodes);

/// Replaces the IK of these limbs, and of any that share joints with them, and the constraints of these nodes, by keys.
RouteError bakeRig(Document& document, int clip, std::span<const Limb> limbs, std::span<const NodeId> nodes,
                   const BakeSettings& settings, Progress& progress);

} // namespace keyarc

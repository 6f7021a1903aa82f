#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// A flat shape or picture, or a run of a group's members that are composited as one picture. Nodes are indices into
/// Pose::nodes.
struct ArtLayer {
    int node = -1;
    int item = -1;                 ///< For a shape or a picture, its place in the list that the layers were made from.
    std::vector<ArtLayer> members; ///< From the bottom up.
};

/// Whether a group needs to be composited by itself.
using Isolation = std::function<bool(int group)>;

/// True if it is faded, blended or matted in this pose.
[[nodiscard]] bool hasEffects(const NodePose& node);

/// Nests shapes, which are given from the bottom up, in their groups. Stacking goes by `order` alone, so a group whose
/// members have another shape between them makes a layer for each run. Groups above `top` are ignored.
[[nodiscard]] std::vector<ArtLayer> layersOf(const Pose& pose, std::span<const int> shapes, const Isolation& isolates,
                                             int top = -1);

/// The node's opacity, with that of the nodes above it as far as an isolated group, or up to and with `top`.
[[nodiscard]] double opacityInLayer(const Pose& pose, int node, const Isolation& isolates, int top = -1);

/// The index of the node's matte, or -1.
[[nodiscard]] int matteOf(const Pose& pose, const NodePose& node);

/// The flat shapes that a matte is made of, whether or not they are visible now.
[[nodiscard]] std::vector<int> shapesOfMatte(const Pose& pose, int source);

/// Sorts shapes from the bottom up: the farthest first, and those at one depth by their order.
void stackShapes(const Pose& pose, std::vector<int>& shapes, const std::function<double(int node)>& depthOf);

} // namespace keyarc

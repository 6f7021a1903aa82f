#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

// These change one clip. `pose` is the one that is shown. Each throws Error if the node cannot be changed, or if the
// constraint would make nodes depend on each other in a loop.

/// `forward` is in the node's own axes; without it, the node keeps its pose and its sight line becomes the axis.
void addAim(Document& document, int clip, const Pose& pose, NodeId node, NodeId target,
            const std::optional<Vec3>& forward);
/// With `keeps`, an offset leaves the node as it is.
void addPositionConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps);
void addRotationConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps);
/// From the context's frame on, `parent` takes the parent's place; noNode gives it back.
void changeParent(Document& document, const EditContext& context, NodeId node, NodeId parent);

[[nodiscard]] bool hasConstraints(const Document& document, int clip, NodeId node);
void removeConstraints(Document& document, int clip, NodeId node);

} // namespace keyarc

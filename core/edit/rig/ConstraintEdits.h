#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

// These change one clip. `pose` is the one that is shown. Each throws Error if the node cannot be changed, or if the
// constraint would make nodes depend on each other in a loop.

/// Sets the constraint's link, `property`, to the target. `settings` are its other values, which lose any keys.
void addConstraint(Document& document, int clip, NodeId node, Property property, NodeId target,
                   const AddressValues& settings);
/// `forward` is in the node's local axes. Without it, the present direction to the target is used, so the node keeps
/// its pose.
void addAim(Document& document, int clip, const Pose& pose, NodeId node, NodeId target,
            const std::optional<Vec3>& forward);
/// With `keeps`, the constraint gets an offset that preserves the node's present pose.
void addPositionConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps);
void addRotationConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps);
/// Keys a parent constraint to `parent` from the context's frame on; noNode returns the node to its own parent.
void changeParent(Document& document, const EditContext& context, NodeId node, NodeId parent);

[[nodiscard]] bool hasConstraints(const Document& document, int clip, NodeId node);
void removeConstraints(Document& document, int clip, NodeId node);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

/// Springs and colliders are stored on their nodes, so they apply to every clip.
namespace keyarc {

/// Each pair is for the top of a chain and for its tip. The joints between take values between them.
struct SpringChain {
    Vec2 frequency{3, 2};
    Vec2 damping{0.7, 0.55};
    double gravity = 0;
    double drag = 0;
    double angle = 180;
    bool collides = false;
};

/// The nodes at and below `tops` that a spring can turn, each with its place from 0 at the top of its chain to 1 at the
/// tip. A last joint that no mesh follows only marks the end of a bone, and is left out.
[[nodiscard]] std::map<NodeId, double> chainJointsOf(const Document& document, std::span<const NodeId> tops);
void addSprings(Document& document, const std::map<NodeId, double>& joints, const SpringChain& chain);
/// In every clip.
void resetTopic(Document& document, std::span<const NodeId> nodes, Topic topic);

/// Gives a capsule to each large part of the body below `top` that is not on a spring. They lie within its surface, and
/// clear of the sprung bones at rest. A bare skeleton gets them along its bones. Returns how many there are.
int fitColliders(Document& document, NodeId top);

} // namespace keyarc

#pragma once

#include "core/humanoid/Signals.h"
#include "core/humanoid/WorldMotion.h"

/// Turns sampled motion into few, smooth keys. Each node's error is measured in the world, under its parent as that
/// was keyed, so a child makes up for its parent and errors do not add up along a chain.
namespace keyarc {

struct KeyTolerance {
    double distance = 0; ///< For any joint's place in the world.
    double degrees = 0;  ///< For any joint's rotation in the world.
};

/// How one node is to be keyed.
struct NodeKeying {
    bool turns = true;             ///< Otherwise its rotation keeps the keys that it has.
    bool moves = false;            ///< Its position is fitted even if it holds still on its parent.
    double slack = 1;              ///< A factor on the tolerance.
    double angleSlack = 1;         ///< A further one, for its rotation alone.
    std::vector<SampleSpan> holds; ///< Each has a key at both ends.
    /// A further measure of the error in its transform in the world. Up to 1 is allowed.
    std::function<double(int sample, const Rigid& played)> check;
};

struct KeyingPlan {
    KeyTolerance tolerance;
    std::map<NodeId, NodeKeying> nodes;
    std::set<NodeId> solved; ///< Nodes that IK or a constraint will place as the motion has them.
    bool cyclic = false;     ///< The first and last keys get one slope.
};

/// Replaces the nodes' keys on every layer that plays with keys on the base layer, and returns how many it made. Throws
/// Error if one of them is locked.
int keyMotion(Document& document, int clip, const WorldMotion& motion, const KeyingPlan& plan, Progress& progress);

/// Likewise for one number whose sign matters, given at each of the motion's samples. Up to 1 of `error` is allowed.
int keyNumbers(Document& document, int clip, const Address& address, const WorldMotion& motion,
               const std::vector<double>& numbers, const std::function<double(int sample, double number)>& error,
               bool cyclic);

/// Gives the addresses these values for the whole clip, in place of any keys.
void holdInClip(Document& document, int clip, const AddressValues& values);

} // namespace keyarc

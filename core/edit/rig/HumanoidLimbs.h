#pragma once

#include "core/eval/Links.h"
#include "core/humanoid/Physique.h"

namespace keyarc {

/// The IK of an arm or a leg in this clip, which is added if it has none. Empty if its joints do not form a chain.
std::optional<Limb> ensureLimb(Document& document, int clip, const Physique& physique, HumanBone upper, int side);

/// The values of a leg's IK that make a target with the character's rest heading lay the foot flat, and roll it over
/// its own heel and toe.
[[nodiscard]] std::map<Property, Vec3> footSettings(const Document& document, const Physique& physique, int side,
                                                    const Limb& limb);

/// Makes an unparented IK control a child of the root. It keeps its place while the root is at rest.
void hangFromRoot(Document& document, NodeId control, NodeId root);

/// Has the twist joints that hang from each forearm share their wrist's turn, in this clip and in those made later.
/// Returns how many there are.
int shareWristTwist(Document& document, int clip, const Physique& physique);

} // namespace keyarc

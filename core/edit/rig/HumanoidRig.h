#pragma once

#include "core/humanoid/Physique.h"

namespace keyarc {

/// The character as it stands at rest. A skeleton whose rest pose does not show that is measured in this clip too.
[[nodiscard]] Physique measureCharacter(const Document& document, int clip, const Humanoid& map);

/// Gives the skeleton a root joint on the floor, above its top, unless it has one. No pose changes. The map is updated
/// and stored. Returns whether a joint was added.
bool ensureRootJoint(Document& document, Humanoid& map);

struct RiggedHumanoid {
    int limbs = 0;
    int fingers = 0;
    int twists = 0;
    int clipsInFk = 0; ///< Those that pose the character, and so keep their limbs in FK.
    bool addedRoot = false;
};

/// Adds a root, control shapes, IK on each limb, finger curls and forearm twist, and hides the helper joints. No pose
/// changes in any clip. Throws Error unless it is a humanoid that stands on two legs.
RiggedHumanoid rigHumanoid(Document& document, int clip, Humanoid map, Progress& progress);

void showBoneGroup(Document& document, const Humanoid& map, BoneGroup group, bool shown);

} // namespace keyarc

#pragma once

#include "core/edit/motion/CharacterKeys.h"
#include "core/eval/Links.h"
#include "core/humanoid/Grounding.h"

namespace keyarc {

/// Hands a leg's motion to its IK. It keys the foot's roll and pivot and makes its plants, and adds the target and the
/// pole to `motion` and to `plan`, in place of the leg's joints.
KeyedCharacter keyLeg(Document& document, int clip, const Physique& physique, int side, const Limb& limb,
                      const GroundedFoot& foot, WorldMotion& motion, KeyingPlan& plan);

} // namespace keyarc

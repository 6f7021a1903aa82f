#pragma once

#include "core/eval/rig/FootRoll.h"
#include "core/humanoid/ReferencePose.h"

namespace keyarc {

/// Points are relative to the ankle, in the foot's anatomical axes.
struct FootShape {
    Sole sole; ///< Its toe is the joint of the toes if they bend, so that they stay put as the heel lifts.
    Vec3 tip = Vec3::Zero(); ///< Where the end of the toes meets the floor.
    double height = 0;       ///< Of the ankle, when the foot is flat on the floor.
    bool bends = false;
    Vec2 mostRoll{-400, 400}; ///< Degrees. It is less where the foot reaches past its sole's pivots.
    Vec3 back = Vec3::Zero(); ///< Where the back of the foot meets the floor.
};

/// A character, measured so that its motion can be compared with another's.
///
/// A bone's anatomical axes are the world's when the character stands in a T-pose facing +Z, with its palms down. They
/// do not depend on its joints' own axes or on its rest pose, so two characters whose bones have the same anatomical
/// axes are in the same pose.
struct Physique {
    Humanoid map;
    ReferencePose reference;
    double leg = 1;                 ///< See legLengthOf().
    Quat facing = Quat::Identity(); ///< Takes +Z to the way that it faces in its reference pose.
    std::map<NodeId, Quat> axes;    ///< A node's turn in the world, times this, gives its anatomical axes.
    std::array<FootShape, 2> feet;
    bool restsOnFloor = false; ///< Its rest pose stands on y = 0, which shows how high its ankles are.

    [[nodiscard]] bool isHuman() const { return reference.standing; }
    [[nodiscard]] Quat anatomical(const WorldMotion& motion, NodeId id, int sample) const
    {
        return motion[id][sample].turn * axes.at(id);
    }
    /// The foot's anatomical axes, at its ankle.
    [[nodiscard]] Rigid foot(const WorldMotion& motion, int side, int sample) const;
    /// The height of the lowest point of the foot, with its toes straight unless they can bend.
    [[nodiscard]] double soleHeight(const Rigid& foot, int side) const;
};

/// `motion` is the character's own, set upright. Where the skeleton has no mesh, that shows how its feet lie flat.
[[nodiscard]] Physique physiqueOf(const Document& document, const Humanoid& map, const WorldMotion& motion,
                                  ReferenceChoice choice = ReferenceChoice::Automatic, int sample = 0);

/// The direction of an arm in a T-pose.
[[nodiscard]] Vec3 outward(int side);
/// `axes` turned by the shortest arc that takes its `own` direction to `direction`.
[[nodiscard]] Quat aimedAlong(const Quat& axes, const Vec3& own, const Vec3& direction);

/// The height of the floor on which the motion's feet stand.
[[nodiscard]] double floorLevelOf(const Physique& physique, const WorldMotion& motion);

} // namespace keyarc

#pragma once

#include "core/eval/physics/SpringSet.h"

#include <QVarLengthArray>

namespace keyarc {

/// The directions in which one sprung bone may point at one time. Each limit is a cone of directions to keep out of.
/// A joint that is itself inside a collider, or under the floor, only keeps its bone from going deeper.
class BoneRoom {
public:
    /// `origin` and `tip` are where the joints above leave the keyed bone. `drive` must outlive this object.
    BoneRoom(const SpringSet::Drive& drive, int bone, const Vec3& origin, const Vec3& tip);

    /// The allowed direction nearest this one; both are unit vectors. Collisions take priority over the limit on the
    /// angle.
    [[nodiscard]] Vec3 nearest(Vec3 direction) const;

private:
    /// Turns the direction out of each obstacle in turn. False if it was in none.
    bool pushOut(Vec3& direction) const;
    /// Turns the direction away from `axis`, if need be, until the cosine between them is at most `cosine`.
    bool leaveCone(Vec3& direction, const Vec3& axis, double cosine) const;
    [[nodiscard]] Vec3 acrossOf(const Vec3& direction) const;
    /// For a bone that is wedged between obstacles, tries ever wider rings of directions.
    [[nodiscard]] Vec3 searchRound(const Vec3& direction) const;

    const SpringSet::Drive::Place& m_bone;
    bool m_flat;
    Vec3 m_origin;
    double m_length;
    Vec3 m_keyed;
    double m_steepest = 1;                   ///< The greatest cosine with straight down that the floor allows.
    QVarLengthArray<Capsule, 16> m_capsules; ///< Those in reach, grown by the bone's thickness.
};

} // namespace keyarc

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
    /// The directions whose cosine with the unit `axis` is more than `cosine`. By default there are none.
    struct Cone {
        Vec3 axis = Vec3::UnitY();
        double cosine = 1;

        [[nodiscard]] bool holds(const Vec3& direction) const { return direction.dot(axis) > cosine + 1e-12; }
    };

    /// Turns the direction out of each obstacle in turn. False if it was in none. `last` is as below.
    bool pushOut(Vec3& direction, Cone& last) const;
    /// Turns the direction to the cone's rim, if it is inside. `last` is the cone that it left before, and is updated.
    bool leave(Vec3& direction, const Cone& cone, Cone& last) const;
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

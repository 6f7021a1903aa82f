#pragma once

#include "core/geometry/Rotation.h"

#include <optional>
#include <vector>

namespace keyarc {

/// Bounds on Euler angles, in degrees. Equal bounds lock an axis, and a span of a whole turn frees it.
struct JointLimits {
    Vec3 min = Vec3::Constant(-180);
    Vec3 max = Vec3::Constant(180);

    [[nodiscard]] bool isLocked(int axis) const { return max[axis] <= min[axis]; }
    [[nodiscard]] bool isFree(int axis) const { return max[axis] - min[axis] >= 360; }
    [[nodiscard]] bool any() const { return !isFree(0) || !isFree(1) || !isFree(2); }
    [[nodiscard]] Vec3 clamped(Vec3 degrees) const;
    /// Converts `turn` to Euler angles, choosing the solution that needs the least clamping, and clamps them.
    [[nodiscard]] Vec3 anglesOf(const Quat& turn, EulerOrder order) const;
    /// If only one axis is unlocked, that axis, with the sign of the larger side of its range.
    [[nodiscard]] std::optional<Vec3> hinge() const;
};

/// A joint as the solvers see it. Its transform is offset · turn.
struct Bone {
    int parent = -1;
    Affine offset = Affine::Identity(); ///< The identity on the first bone, in whose space a solve works.
    Quat offsetTurn = Quat::Identity(); ///< properTurn() of the offset.
    Quat turn = Quat::Identity();
    JointLimits limits;
    EulerOrder order = EulerOrder::Xyz;
    Vec3 angles = Vec3::Zero(); ///< The Euler angles of `turn`; maintained only if there are limits.
    double freedom = 1;         ///< The joint's weight in a solve, from 0, which locks it, to 1.

    /// Both setters clamp to the limits.
    void setTurn(const Quat& wanted);
    void setAngles(const Vec3& degrees);
};

/// Each bone comes after its parent. In a chain, each is the child of the one before, and the last is the tip.
using Bones = std::vector<Bone>;

/// The forward kinematics of some bones, in the space of the first.
struct PlacedBones {
    std::vector<Affine> spaces; ///< The space in which each bone rotates.
    std::vector<Quat> turns;    ///< The rotation of each of those spaces.

    explicit PlacedBones(const Bones& bones) { update(bones); }
    void update(const Bones& bones);
    [[nodiscard]] Vec3 origin(int bone) const { return spaces[bone].translation(); }
    [[nodiscard]] Vec3 tip() const { return spaces.back().translation(); }
    /// The sum of the distances from each bone to its parent.
    [[nodiscard]] double length(const Bones& bones) const;
};

} // namespace keyarc

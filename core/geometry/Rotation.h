#pragma once

#include "core/geometry/Types.h"

#include <array>
#include <span>

namespace keyarc {

/// The first letter is the axis applied first: Xyz is Rz·Ry·Rx. Angles are degrees, always stored as (x, y, z).
enum class EulerOrder { Xyz, Xzy, Yxz, Yzx, Zxy, Zyx };
constexpr int eulerOrderCount = 6;

/// Axis indices in the order in which their rotations are applied.
[[nodiscard]] std::array<int, 3> axesOf(EulerOrder order);

[[nodiscard]] Quat fromEuler(const Vec3& degrees, EulerOrder order);

/// Of all the angles that give `rotation`, whole turns included, those nearest `near`.
[[nodiscard]] Vec3 toEuler(const Quat& rotation, EulerOrder order, const Vec3& near = Vec3::Zero());

[[nodiscard]] bool makesTurn(const Vec3& degrees, EulerOrder order, const Quat& rotation);
/// Returns `degrees` if toEuler() would not recover them from their rotation, as with extra whole turns. Otherwise
/// zero.
[[nodiscard]] Vec3 unusualAngles(const Vec3& degrees, EulerOrder order);

/// The Euler angles after a further rotation by `angle` degrees about an axis in parent space. Whole turns are kept.
[[nodiscard]] Vec3 turnEuler(const Vec3& degrees, EulerOrder order, const Vec3& axis, double angle);

/// Maps rates of the three angles to angular velocity in the rotated object's own axes.
[[nodiscard]] Mat3 eulerRatesToVelocity(const Vec3& degrees, EulerOrder order);

/// Degrees, 0 to 90, from gimbal lock.
[[nodiscard]] double gimbalMargin(const Quat& rotation, EulerOrder order);

/// Xyz if it stays well clear of gimbal lock on all these rotations, or else the order that stays farthest.
[[nodiscard]] EulerOrder safestOrder(std::span<const Quat> rotations);

/// Axis times degrees, up to 360: the sign of the quaternion chooses the way round.
[[nodiscard]] Vec3 toRotationVector(const Quat& rotation);
[[nodiscard]] Quat fromRotationVector(const Vec3& degrees);

/// The axis, of any length, is in xyz and the angle, in degrees, in w. A zero axis gives the identity.
[[nodiscard]] Quat fromAxisAngle(const Vec4& axisAngle);
/// Of all the unit axes and angles that give `rotation`, those nearest `near`.
[[nodiscard]] Vec4 toAxisAngle(const Quat& rotation, const Vec4& near);

/// `rotation` or its negative, whichever is in the same hemisphere as `reference`.
[[nodiscard]] Quat alignedWith(const Quat& rotation, const Quat& reference);

/// Slerps between unit quaternions without flipping signs, so it may go the long way. `t` may be outside 0..1.
[[nodiscard]] Quat slerp(const Quat& from, const Quat& to, double t);

[[nodiscard]] Quat turnAbout(const Vec3& unitAxis, double degrees);
[[nodiscard]] double degreesBetween(const Quat& a, const Quat& b);

/// The proper rotation nearest a matrix that may scale, shear or mirror.
[[nodiscard]] Mat3 rotationPart(const Mat3& linear);

/// As rotationPart(), but a mirror counts as negating all three axes, so that the rotations of matrices compose.
[[nodiscard]] Quat properTurn(const Mat3& linear);
/// Whether the matrix only rotates, mirrors and scales uniformly, to within a relative `tolerance`.
[[nodiscard]] bool keepsAngles(const Mat3& linear, double tolerance);
/// The shortest rotation from one unit vector to another. Between opposite vectors it is 180° about `axis`, which must
/// be perpendicular to them.
[[nodiscard]] Quat swingBetween(const Vec3& from, const Vec3& to, const Vec3& axis);
/// Radians, signed about a unit axis, between two vectors as seen along it.
[[nodiscard]] double angleAbout(const Vec3& axis, const Vec3& from, const Vec3& to);
/// Blends translation, rotation and stretch separately, by polar decomposition. If either matrix is singular, or only
/// one is mirrored, there is no rotation to follow, and they are blended element by element.
[[nodiscard]] Affine blended(const Affine& from, const Affine& to, double t);
/// If the Z axis is scaled to zero, as a flat shape's may be, replaces it with the unit normal of the XY plane.
[[nodiscard]] Affine withDepth(Affine transform);

/// The matrix that transforms normals. Unlike the inverse transpose, it is defined for a singular matrix too.
[[nodiscard]] Mat3 cofactorsOf(const Mat3& linear);

/// False if the matrix is singular or nearly so. The test does not depend on its overall scale.
[[nodiscard]] bool isInvertible(const Mat3& linear);

} // namespace keyarc

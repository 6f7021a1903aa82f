#pragma once

#include "core/geometry/Types.h"

#include <array>
#include <span>

namespace keyarc {

/// The first letter turns first: Xyz is Rz·Ry·Rx. Angles are degrees, always stored as (x, y, z).
enum class EulerOrder { Xyz, Xzy, Yxz, Yzx, Zxy, Zyx };
constexpr int eulerOrderCount = 6;

/// Axis indices in the order in which they turn.
[[nodiscard]] std::array<int, 3> axesOf(EulerOrder order);

[[nodiscard]] Quat fromEuler(const Vec3& degrees, EulerOrder order);

/// Of all the angles that give `rotation`, whole turns included, those nearest `near`.
[[nodiscard]] Vec3 toEuler(const Quat& rotation, EulerOrder order, const Vec3& near = Vec3::Zero());

[[nodiscard]] bool makesTurn(const Vec3& degrees, EulerOrder order, const Quat& rotation);
/// `degrees`, or zero if their rotation would give them back by itself.
[[nodiscard]] Vec3 unusualAngles(const Vec3& degrees, EulerOrder order);

/// `degrees` after a further turn about an axis of the parent's space, with every revolution kept.
[[nodiscard]] Vec3 turnEuler(const Vec3& degrees, EulerOrder order, const Vec3& axis, double angle);

/// Maps rates of the three angles to angular velocity in the turned object's own axes.
[[nodiscard]] Mat3 eulerRatesToVelocity(const Vec3& degrees, EulerOrder order);

/// Degrees, 0 to 90, from gimbal lock.
[[nodiscard]] double gimbalMargin(const Quat& rotation, EulerOrder order);

/// Xyz if it stays well clear of gimbal lock on all these rotations, or else the order that stays farthest.
[[nodiscard]] EulerOrder safestOrder(std::span<const Quat> rotations);

/// Axis times degrees, up to 360: the sign of the quaternion chooses the way round.
[[nodiscard]] Vec3 toRotationVector(const Quat& rotation);
[[nodiscard]] Quat fromRotationVector(const Vec3& degrees);

/// An axis of any length, with degrees in w. Without an axis there is no turn.
[[nodiscard]] Quat fromAxisAngle(const Vec4& axisAngle);
/// Of all the unit axes and angles that give `rotation`, those nearest `near`.
[[nodiscard]] Vec4 toAxisAngle(const Quat& rotation, const Vec4& near);

/// `rotation` or its negative, whichever `reference` reaches the short way.
[[nodiscard]] Quat alignedWith(const Quat& rotation, const Quat& reference);

/// Along the great arc between unit quaternions as they are signed; `t` may leave 0..1.
[[nodiscard]] Quat slerp(const Quat& from, const Quat& to, double t);

[[nodiscard]] Quat turnAbout(const Vec3& unitAxis, double degrees);
[[nodiscard]] double degreesBetween(const Quat& a, const Quat& b);

/// The proper rotation nearest a matrix that may scale, shear or mirror.
[[nodiscard]] Mat3 rotationPart(const Mat3& linear);

/// As rotationPart(), but a mirror counts as reversing all three axes, so that the turns of a product multiply.
[[nodiscard]] Quat properTurn(const Mat3& linear);
/// Whether it only turns, mirrors and scales evenly, to within this share.
[[nodiscard]] bool keepsAngles(const Mat3& linear, double tolerance);
/// The least turn from one unit vector to another; between opposites, half a turn about `axis`, which is square to
/// them.
[[nodiscard]] Quat swingBetween(const Vec3& from, const Vec3& to, const Vec3& axis);
/// Radians, signed about a unit axis, between two vectors as seen along it.
[[nodiscard]] double angleAbout(const Vec3& axis, const Vec3& from, const Vec3& to);
/// Translation, rotation and stretch, by polar decomposition, each blended on its own. What collapses or turns inside
/// out on the way has no rotation to follow, and is blended element by element.
[[nodiscard]] Affine blended(const Affine& from, const Affine& to, double t);
/// What is flat may be scaled to no depth. This gives it a unit Z again, across its plane.
[[nodiscard]] Affine withDepth(Affine transform);

/// Takes normals where `linear` takes their surface. Unlike the inverse, it is defined for a flat matrix too.
[[nodiscard]] Mat3 cofactorsOf(const Mat3& linear);

/// False where the matrix flattens space, whatever its overall scale.
[[nodiscard]] bool isInvertible(const Mat3& linear);

} // namespace keyarc

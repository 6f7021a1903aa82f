#include "core/geometry/Rotation.h"

#include <algorithm>
#include <cmath>

namespace keyarc {
namespace {

Vec3 withNearestTurns(const Vec3& degrees, const Vec3& near)
{
    return degrees + 360 * ((near - degrees) / 360).array().round().matrix();
}

/// The absolute cosine between the first and last Euler axes, which is 1 in gimbal lock.
double lockedness(const Quat& rotation, EulerOrder order)
{
    const auto [first, middle, last] = axesOf(order);
    const Vec4& parts = rotation.coeffs();
    const double parity = middle == (first + 1) % 3 ? 1 : -1;
    return 2 * std::abs(parts[first] * parts[last] - parity * parts[middle] * parts.w());
}

} // namespace

std::array<int, 3> axesOf(EulerOrder order)
{
    constexpr std::array<std::array<int, 3>, eulerOrderCount> axes{
        {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
    return axes[static_cast<int>(order)];
}

Quat turnAbout(const Vec3& unitAxis, double degrees)
{
    return Quat(Eigen::AngleAxisd(toRadians(degrees), unitAxis));
}

Quat fromEuler(const Vec3& degrees, EulerOrder order)
{
    Quat rotation = Quat::Identity();
    for (const int axis : axesOf(order)) {
        if (degrees[axis] != 0) {
            rotation = turnAbout(Vec3::Unit(axis), degrees[axis]) * rotation;
        }
    }
    return rotation;
}

Vec3 toEuler(const Quat& rotation, EulerOrder order, const Vec3& near)
{
    const auto [i, j, k] = axesOf(order);
    const double parity = j == (i + 1) % 3 ? 1 : -1;
    const Mat3 whole = rotation.toRotationMatrix();

    // In gimbal lock the last angle is free, so it stays where it was.
    const bool locked = std::hypot(whole(j, i), whole(i, i)) < 1e-7;
    const double last = locked ? toRadians(near[k]) : std::atan2(parity * whole(j, i), whole(i, i));
    const Mat3 firstTwo = Eigen::AngleAxisd(-last, Vec3::Unit(k)).toRotationMatrix() * whole;

    Vec3 angles;
    angles[i] = toDegrees(std::atan2(-parity * firstTwo(j, k), firstTwo(j, j)));
    angles[j] = toDegrees(std::atan2(-parity * firstTwo(k, i), firstTwo(i, i)));
    angles[k] = toDegrees(last);
    Vec3 twin = angles.array() + 180;
    twin[j] = 180 - angles[j];

    angles = withNearestTurns(angles, near);
    twin = withNearestTurns(twin, near);
    return (twin - near).squaredNorm() < (angles - near).squaredNorm() ? twin : angles;
}

bool makesTurn(const Vec3& degrees, EulerOrder order, const Quat& rotation)
{
    return degreesBetween(fromEuler(degrees, order), rotation) < 1e-7;
}

Vec3 unusualAngles(const Vec3& degrees, EulerOrder order)
{
    return (toEuler(fromEuler(degrees, order), order) - degrees).norm() > 1e-6 ? degrees : Vec3::Zero();
}

Vec3 turnEuler(const Vec3& degrees, EulerOrder order, const Vec3& axis, double angle)
{
    const Quat start = fromEuler(degrees, order);
    const int steps = static_cast<int>(std::clamp(std::ceil(std::abs(angle) / 10), 1.0, 1e5));
    Vec3 turned = degrees;
    for (int step = 1; step <= steps; ++step) {
        turned = toEuler(turnAbout(axis, angle * step / steps) * start, order, turned);
    }
    // Rounding noise must not count as a change, or auto-key would key all three angles.
    return degrees + ((turned - degrees) * 1e9).array().round().matrix() / 1e9;
}

Mat3 eulerRatesToVelocity(const Vec3& degrees, EulerOrder order)
{
    Mat3 rates;
    Quat undo = Quat::Identity();
    for (const int axis : axesOf(order)) {
        rates.col(axis) = undo * Vec3::Unit(axis);
        undo = undo * turnAbout(Vec3::Unit(axis), -degrees[axis]);
    }
    return rates;
}

double gimbalMargin(const Quat& rotation, EulerOrder order)
{
    return toDegrees(std::acos(std::min(1.0, lockedness(rotation, order))));
}

EulerOrder safestOrder(std::span<const Quat> rotations)
{
    constexpr double wellClear = 30;
    EulerOrder best = EulerOrder::Xyz;
    double bestMargin = -1;
    for (int index = 0; index < eulerOrderCount; ++index) {
        const auto order = static_cast<EulerOrder>(index);
        const auto lockOf = [&](const Quat& rotation) { return lockedness(rotation, order); };
        const double margin =
            rotations.empty() ? 90 : gimbalMargin(*std::ranges::max_element(rotations, {}, lockOf), order);
        if (order == EulerOrder::Xyz && margin >= wellClear) {
            return order;
        }
        if (margin > bestMargin) {
            best = order;
            bestMargin = margin;
        }
    }
    return best;
}

Vec3 toRotationVector(const Quat& rotation)
{
    const double sine = rotation.vec().norm();
    if (sine < 1e-300) {
        return Vec3::Zero();
    }
    return rotation.vec() * (toDegrees(2 * std::atan2(sine, rotation.w())) / sine);
}

Quat fromRotationVector(const Vec3& degrees)
{
    const double angle = degrees.norm();
    return angle < 1e-300 ? Quat::Identity() : turnAbout(degrees / angle, angle);
}

Quat fromAxisAngle(const Vec4& axisAngle)
{
    return fromRotationVector(axisAngle.head<3>().normalized() * axisAngle.w());
}

Vec4 toAxisAngle(const Quat& rotation, const Vec4& near)
{
    const Vec3 vector = toRotationVector(alignedWith(rotation, Quat::Identity()));
    const Vec3 old = near.head<3>().isZero() ? Vec3::Zero() : near.head<3>().normalized();
    // With no rotation the axis is arbitrary, so the previous axis is kept.
    const Vec3 free = old.isZero() ? Vec3::UnitZ() : old;
    const Vec3 axis = vector.norm() < 1e-7 ? free : Vec3((vector.dot(old) < 0 ? -1 : 1) * vector.normalized());
    const double angle = vector.dot(axis);
    return {axis.x(), axis.y(), axis.z(), angle + 360 * std::round((near.w() - angle) / 360)};
}

Quat alignedWith(const Quat& rotation, const Quat& reference)
{
    return rotation.dot(reference) < 0 ? Quat(-rotation.coeffs()) : rotation;
}

Quat slerp(const Quat& from, const Quat& to, double t)
{
    return from * fromRotationVector(t * toRotationVector(from.conjugate() * to));
}

double degreesBetween(const Quat& a, const Quat& b)
{
    return toDegrees(a.angularDistance(b));
}

Mat3 rotationPart(const Mat3& linear)
{
    Affine transform = Affine::Identity();
    transform.linear() = linear;
    return linear.allFinite() ? Mat3(transform.rotation()) : Mat3::Identity();
}

bool keepsAngles(const Mat3& linear, double tolerance)
{
    const Mat3 squares = linear.transpose() * linear;
    const double size = squares.trace() / 3;
    return size > 0 && (squares - size * Mat3::Identity()).cwiseAbs().maxCoeff() <= tolerance * size;
}

Quat properTurn(const Mat3& linear)
{
    const Mat3 proper = linear.determinant() < 0 ? Mat3(-linear) : linear;
    return Quat(keepsAngles(proper, 1e-14) ? Mat3(proper / proper.col(0).norm()) : rotationPart(proper)).normalized();
}

Quat swingBetween(const Vec3& from, const Vec3& to, const Vec3& axis)
{
    const Vec3 middle = from + to;
    const Vec3 across = middle.squaredNorm() < 1e-20 ? axis : from.cross(middle);
    return Quat(middle.squaredNorm() / 2, across.x(), across.y(), across.z()).normalized();
}

double angleAbout(const Vec3& axis, const Vec3& from, const Vec3& to)
{
    return std::atan2(from.cross(to).dot(axis), from.dot(to) - from.dot(axis) * to.dot(axis));
}

Affine blended(const Affine& from, const Affine& to, double t)
{
    const Mat3 early = withDepth(from).linear();
    const Mat3 late = withDepth(to).linear();
    if (!isInvertible(early) || !isInvertible(late) || (early.determinant() < 0) != (late.determinant() < 0)) {
        return Affine(Mat4((1 - t) * from.matrix() + t * to.matrix()));
    }
    const Quat first = properTurn(early);
    const Quat last = properTurn(late);
    Affine result(Eigen::Translation3d((1 - t) * from.translation() + t * to.translation()));
    result.linear() = first.slerp(t, last)
        * Mat3((1 - t) * (first.conjugate() * from.linear()) + t * (last.conjugate() * to.linear()));
    return result;
}

Affine withDepth(Affine transform)
{
    if (auto axes = transform.linear(); axes.col(2).isZero(0)) {
        axes.col(2) = axes.col(0).cross(axes.col(1)).normalized();
    }
    return transform;
}

Mat3 cofactorsOf(const Mat3& linear)
{
    Mat3 cofactors;
    cofactors << linear.col(1).cross(linear.col(2)), linear.col(2).cross(linear.col(0)),
        linear.col(0).cross(linear.col(1));
    return cofactors;
}

bool isInvertible(const Mat3& linear)
{
    return std::abs(linear.determinant()) > 1e-12 * linear.colwise().norm().prod();
}

} // namespace keyarc

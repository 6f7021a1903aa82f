#pragma once

#include <Eigen/Geometry>

#include <numbers>

namespace keyarc {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Vec4 = Eigen::Vector4d;
using Mat3 = Eigen::Matrix3d;
using Mat4 = Eigen::Matrix4d;
using Quat = Eigen::Quaterniond;
using Affine = Eigen::Affine3d;
using Box2 = Eigen::AlignedBox2d;
using Box3 = Eigen::AlignedBox3d;

constexpr double toRadians(double degrees)
{
    return degrees * (std::numbers::pi / 180);
}

constexpr double toDegrees(double radians)
{
    return radians * (180 / std::numbers::pi);
}

} // namespace keyarc

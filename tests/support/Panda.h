#pragma once

#include "core/rig/Solver.h"

namespace keyarc::test {

/// One hinge of the Franka Emika Panda, by its maker's modified Denavit-Hartenberg table. Metres and radians.
struct PandaJoint {
    double a, d, alpha, min, max;
};

constexpr double quarterTurn = std::numbers::pi / 2;
constexpr std::array<PandaJoint, 7> pandaJoints{{{0, 0.333, 0, -2.8973, 2.8973},
                                                 {0, 0, -quarterTurn, -1.7628, 1.7628},
                                                 {0, 0.316, quarterTurn, -2.8973, 2.8973},
                                                 {0.0825, 0, quarterTurn, -3.0718, -0.0698},
                                                 {-0.0825, 0.384, -quarterTurn, -2.8973, 2.8973},
                                                 {0, 0, quarterTurn, -0.0175, 3.7525},
                                                 {0.088, 0, quarterTurn, -2.8973, 2.8973}}};
constexpr double pandaFlange = 0.107;

/// The arm at mid-range, with its flange as a locked tip. Its space has the shoulder at the origin.
inline Bones pandaBones()
{
    Bones bones;
    for (const PandaJoint& joint : pandaJoints) {
        Bone bone{.parent = static_cast<int>(bones.size()) - 1,
                  .limits = {{0, 0, toDegrees(joint.min)}, {0, 0, toDegrees(joint.max)}}};
        if (bone.parent >= 0) {
            bone.offsetTurn = Eigen::AngleAxisd(joint.alpha, Vec3::UnitX());
            bone.offset = bone.offsetTurn * Eigen::Translation3d(joint.a, 0, joint.d);
        }
        bone.setAngles((bone.limits.min + bone.limits.max) / 2);
        bones.push_back(bone);
    }
    bones.push_back({.parent = 6,
                     .offset = Affine(Eigen::Translation3d(0, 0, pandaFlange)),
                     .limits = {Vec3::Zero(), Vec3::Zero()}});
    return bones;
}

using PandaAngles = Eigen::Matrix<double, 7, 1>;

/// Forward kinematics straight from the Denavit-Hartenberg table, independent of the solver's.
inline Affine pandaFlangeAt(const PandaAngles& radians)
{
    Affine at(Eigen::Translation3d(0, 0, -pandaJoints[0].d));
    for (int index = 0; const PandaJoint& joint : pandaJoints) {
        at = at * Eigen::AngleAxisd(joint.alpha, Vec3::UnitX()) * Eigen::Translation3d(joint.a, 0, joint.d)
            * Eigen::AngleAxisd(radians[index++], Vec3::UnitZ());
    }
    return at * Eigen::Translation3d(0, 0, pandaFlange);
}

inline PandaAngles solvePanda(Bones bones, const Affine& goal)
{
    const TipGoal tip{7, 7, 1, {.bearing = {goal.translation()}, .rotation = Quat(goal.linear())}};
    solveTree(bones, {&tip, 1}, false);
    PandaAngles radians;
    for (int index = 0; index < 7; ++index) {
        radians[index] = toRadians(bones[index].limits.anglesOf(bones[index].turn, EulerOrder::Xyz).z());
    }
    return radians;
}

/// Whether the angles are within the joint limits and put the flange within 1e-5 metres and radians of `goal`.
inline bool solvesPanda(const PandaAngles& radians, const Affine& goal)
{
    for (int index = 0; index < 7; ++index) {
        if (radians[index] < pandaJoints[index].min - 1e-9 || radians[index] > pandaJoints[index].max + 1e-9) {
            return false;
        }
    }
    const Affine at = pandaFlangeAt(radians);
    return (at.translation() - goal.translation()).norm() <= 1e-5
        && Quat(at.linear()).angularDistance(Quat(goal.linear())) <= 1e-5;
}

template <class Between>
Affine reachablePandaPose(Between between)
{
    PandaAngles radians;
    for (int index = 0; index < 7; ++index) {
        radians[index] = between(pandaJoints[index].min, pandaJoints[index].max);
    }
    return pandaFlangeAt(radians);
}

} // namespace keyarc::test

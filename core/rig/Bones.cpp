#include "core/rig/Bones.h"

namespace keyarc {

Vec3 JointLimits::clamped(Vec3 degrees) const
{
    for (int axis = 0; axis < 3; ++axis) {
        degrees[axis] = isFree(axis) ? degrees[axis] : std::max(min[axis], std::min(degrees[axis], max[axis]));
    }
    return degrees;
}

Vec3 JointLimits::anglesOf(const Quat& turn, EulerOrder order) const
{
    const Vec3 middle = (min + max) / 2;
    const Vec3 first = toEuler(turn, order, middle);
    Vec3 twin = first.array() + 180;
    twin[axesOf(order)[1]] = 180 - first[axesOf(order)[1]];
    twin += 360 * ((middle - twin) / 360).array().round().matrix();
    const auto missOf = [&](const Vec3& angles) { return degreesBetween(fromEuler(clamped(angles), order), turn); };
    return clamped(missOf(twin) < missOf(first) - 1e-9 ? twin : first);
}

std::optional<Vec3> JointLimits::hinge() const
{
    for (int axis = 0; axis < 3; ++axis) {
        if (!isLocked(axis) && isLocked((axis + 1) % 3) && isLocked((axis + 2) % 3)) {
            return std::copysign(1, min[axis] + max[axis]) * Vec3::Unit(axis);
        }
    }
    return {};
}

void Bone::setTurn(const Quat& wanted)
{
    if (limits.any()) {
        setAngles(limits.anglesOf(wanted, order));
    } else {
        turn = wanted.normalized();
    }
}

void Bone::setAngles(const Vec3& degrees)
{
    angles = limits.clamped(degrees);
    turn = fromEuler(angles, order);
}

void PlacedBones::update(const Bones& bones)
{
    spaces.resize(bones.size());
    turns.resize(bones.size());
    for (std::size_t index = 0; index < bones.size(); ++index) {
        const Bone& bone = bones[index];
        if (bone.parent < 0) {
            spaces[index] = bone.offset;
            turns[index] = bone.offsetTurn;
            continue;
        }
        const Quat& above = bones[bone.parent].turn;
        const Mat3 turned = spaces[bone.parent].linear() * above.toRotationMatrix();
        spaces[index].linear() = turned * bone.offset.linear();
        spaces[index].translation() = origin(bone.parent) + turned * bone.offset.translation();
        spaces[index].makeAffine();
        turns[index] = turns[bone.parent] * above * bone.offsetTurn;
    }
}

double PlacedBones::length(const Bones& bones) const
{
    double sum = 0;
    for (int index = 1; index < std::ssize(bones); ++index) {
        sum += (origin(index) - origin(bones[index].parent)).norm();
    }
    return sum;
}

} // namespace keyarc

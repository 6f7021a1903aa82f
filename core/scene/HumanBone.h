#pragma once

#include <QStringList>

namespace keyarc {

/// The part that a joint plays in a character. Up to `Root`, these are the bones of VRM 1.0.
enum class HumanBone {
    None,
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    // The left side. The right side follows in the same order; see sided().
    Eye,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    FirstFinger, ///< Three joints for each of five fingers, from the thumb; see fingerBone().
    RightEye = FirstFinger + 15,
    Root = RightEye + (RightEye - Eye),
    FirstChain, ///< The top and the tip of each further chain, such as a tail; see chainBone().
};

/// Sides are numbers, so that they can index a pair.
inline constexpr std::array bothSides{0, 1};
constexpr int leftSide = 0;
constexpr int rightSide = 1;
constexpr int fingerCount = 5;
constexpr int fingerJoints = 3;
constexpr int extraChains = 8;
constexpr int humanBoneCount = static_cast<int>(HumanBone::FirstChain) + 2 * extraChains;

constexpr HumanBone operator+(HumanBone bone, int later)
{
    return static_cast<HumanBone>(static_cast<int>(bone) + later);
}

constexpr HumanBone sided(HumanBone left, int side)
{
    return left + side * (static_cast<int>(HumanBone::RightEye) - static_cast<int>(HumanBone::Eye));
}

constexpr HumanBone fingerBone(int side, int finger, int joint)
{
    return sided(HumanBone::FirstFinger + (fingerJoints * finger + joint), side);
}

constexpr HumanBone chainBone(int chain, bool tip)
{
    return HumanBone::FirstChain + (2 * chain + (tip ? 1 : 0));
}

/// In the order of the enumeration: "none", "hips", "leftUpperArm", "tailTip".
[[nodiscard]] const QStringList& humanBoneNames();
[[nodiscard]] const QString& nameOf(HumanBone bone);
/// "Left upper arm".
[[nodiscard]] QString labelOf(HumanBone bone);

} // namespace keyarc

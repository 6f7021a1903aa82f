#pragma once

#include "core/scene/PropertyValues.h"

#include <string_view>

/// The codes and conventions of FBX that its reader and its writer share.
namespace keyarc::fbx {

constexpr std::string_view binaryMagic{"Kaydara FBX Binary  \0\x1A", 22};
constexpr std::int64_t usualTicksPerSecond = 46'186'158'000;

/// Frame rates, by TimeMode. The custom mode takes its rate from another property.
inline constexpr std::array<double, 19> timeModeRates{30,
                                                      120,
                                                      100,
                                                      60,
                                                      50,
                                                      48,
                                                      30,
                                                      30,
                                                      30000.0 / 1001,
                                                      30000.0 / 1001,
                                                      25,
                                                      24,
                                                      1000,
                                                      24000.0 / 1001,
                                                      0,
                                                      96,
                                                      72,
                                                      60000.0 / 1001,
                                                      120000.0 / 1001};
constexpr int customTimeMode = 14;

/// By RotationOrder.
inline constexpr std::array rotationOrders{EulerOrder::Xyz, EulerOrder::Xzy, EulerOrder::Yzx,
                                           EulerOrder::Yxz, EulerOrder::Zxy, EulerOrder::Zyx};
/// By InheritType.
inline constexpr std::array inheritTypes{InheritScale::Aligned, InheritScale::Full, InheritScale::None};
/// By LightType.
inline constexpr std::array lightTypes{LightType::Point, LightType::Sun, LightType::Spot};
/// By Extrapolation.
constexpr std::string_view extrapolationLetters = "CKRAM";

/// The bits of a key's KeyAttrFlags.
namespace keyFlag {
constexpr int constant = 0x2;
constexpr int linear = 0x4;
constexpr int cubic = 0x8;
constexpr int takesNext = 0x100; ///< On a constant key: it jumps at the start of its segment.
constexpr int tcb = 0x200;
constexpr int user = 0x400;
constexpr int broken = 0x800;
constexpr int clamped = 0x1000; ///< Flat beside a key of the same value.
constexpr int timeIndependent = 0x2000;
constexpr int progressive = 0x4000; ///< Flattened so as not to overshoot.
constexpr int weightedOut = 0x100'0000;
constexpr int weightedNextIn = 0x200'0000;
} // namespace keyFlag

/// A handle's length is stored in this many parts of its segment.
constexpr double weightSteps = 9999;
constexpr double millimetresPerInch = 25.4;
/// An orthographic camera sees this many units for each of its OrthoZoom.
constexpr double unitsPerOrthoZoom = 30;

/// A string property of this prefix and a take's name holds that take's events, as JSON.
constexpr std::string_view eventsPrefix = "events:";

/// From Keyarc's axes for a node of this type to FBX's, where a camera looks along +X and a light shines down −Y.
[[nodiscard]] inline Mat3 aimTurn(NodeType type)
{
    return type == NodeType::Camera ? Mat3{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}
        : type == NodeType::Light   ? Mat3{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}
                                    : Mat3(Mat3::Identity());
}

} // namespace keyarc::fbx

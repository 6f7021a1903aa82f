#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

/// A template is the values of a lattice. Its control grid, shape, falloff, wave and spring are applied; its position
/// and size are not.
namespace keyarc {

enum class Shipped { Bulge, Bend, Twist, Taper };

/// A built-in template, fitted to this lattice along one of its axes. At an amount of 1, Bulge swells by half, Bend and
/// Twist turn by 90°, and Taper narrows by half. Throws Error if the lattice has no depth along the axis.
[[nodiscard]] PropertyValues shippedTemplate(Shipped kind, const NodePose& lattice, int axis, double amount);

/// A scene that holds only this lattice, as it is posed, for saving.
[[nodiscard]] Document templateScene(const NodePose& lattice);
/// The first lattice of a scene, with its offsets times `amount`. Throws Error if it has none.
[[nodiscard]] PropertyValues templateIn(const Document& scene, double amount);

/// Keys that the lattice has are kept, and the new shape is a change at the context's frame like any other.
void applyTemplate(Document& document, const EditContext& context, NodeId lattice, const PropertyValues& model);

} // namespace keyarc

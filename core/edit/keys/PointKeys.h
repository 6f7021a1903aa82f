#pragma once

#include "core/edit/keys/Keying.h"

/// The points of a lattice, a patch or an outline make one shape, which is keyed as a pose is.
namespace keyarc {

/// The addresses to key for the `chosen` control points. On a path, only those points are keyed. On anything else every
/// point is or, with more than 512, the chosen ones and any that are animated or away from rest.
[[nodiscard]] std::vector<Address> pointAddresses(const Document& document, const EditContext& context, NodeId node,
                                                  std::span<const int> chosen = {});

/// Adds the three numbers of one element of a list. The index of `element` counts points.
void addVector(AddressValues& values, const Address& element, const Vec3& vector);

/// As setValue(), for numbers of one node's points. If the shape has keys, a number that had none is first keyed with
/// its old value on their frames, so that the poses there do not change. A shape's first auto-key does the same on the
/// neighbouring key frames of the node and of what it deforms.
void setPointValues(Document& document, const EditContext& context, const AddressValues& values);
/// As in setPointValues(), the first auto-key also keys the old value on the neighbouring key frames.
void setSquash(Document& document, const EditContext& context, NodeId node, double amount);

} // namespace keyarc

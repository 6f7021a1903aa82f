#pragma once

#include "core/edit/keys/Keying.h"

/// The points of a lattice, a patch or an outline make one shape, which is keyed as a pose is.
namespace keyarc {

/// What a key on these control points keys. On a path that is those alone. On anything else it is every point or, in
/// a grid of more than 512, also those that are animated or away from their rest.
[[nodiscard]] std::vector<Address> pointAddresses(const Document& document, const EditContext& context, NodeId node,
                                                  std::span<const int> chosen = {});

/// Adds the three numbers of one element of a list. The index of `element` counts points.
void addVector(AddressValues& values, const Address& element, const Vec3& vector);

/// As setValue(), for numbers of one node's points. Where its shape has keys, a number that had none is first held
/// on their frames, so that the poses keyed there do not change. A shape's first auto-key spares the poses either side
/// likewise.
void setPointValues(Document& document, const EditContext& context, const AddressValues& values);
/// Its first auto-key spares the poses either side too.
void setSquash(Document& document, const EditContext& context, NodeId node, double amount);

} // namespace keyarc

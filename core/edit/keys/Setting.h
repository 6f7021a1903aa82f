#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

// Helpers for edits that compute whole vectors, rotations and switches of a node.

/// Throws Error if the node is locked or hidden, or has a locked channel in the clip.
void requireEditable(const Document& document, int clip, NodeId node);

[[nodiscard]] AddressValues vectorValues(NodeId node, Property property, const Vec3& vector);
/// The values that give the node this rotation in its own rotation mode, nearest to those at the context's frame.
[[nodiscard]] AddressValues turnValues(const Document& document, const EditContext& context, NodeId node,
                                       const Quat& turn);

void setValues(Document& document, const EditContext& context, const AddressValues& values);
/// Keys the values that belong to their node's keyingSet(), and any others that change.
void keyValues(Document& document, const EditContext& context, const AddressValues& values);
/// Keys a value that takes over at once: the old one holds up to this frame, from the clip's start if it had no keys.
void keySwitch(Document& document, const EditContext& context, const Address& address, double value);

/// Resets the property to its default in this clip, and removes its keys.
void resetInClip(Document& document, int clip, NodeId node, Property property);
/// Stores a value for this clip and for those made later. Each other clip keeps what it had.
void storeFromNowOn(Document& document, int clip, const Address& address, const Value& value);

} // namespace keyarc

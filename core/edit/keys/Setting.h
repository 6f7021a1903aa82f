#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

// Whole values of a node, for the edits that work them out.

/// Throws Error if the node is locked or hidden, or has a locked channel in the clip.
void requireEditable(const Document& document, int clip, NodeId node);

[[nodiscard]] AddressValues vectorValues(NodeId node, Property property, const Vec3& vector);
/// In the node's own rotation mode, and nearest what it shows at the context's frame.
[[nodiscard]] AddressValues turnValues(const Document& document, const EditContext& context, NodeId node,
                                       const Quat& turn);

void setValues(Document& document, const EditContext& context, const AddressValues& values);
/// Keys those that belong to their node's keyingSet(), and any others that change.
void keyValues(Document& document, const EditContext& context, const AddressValues& values);
/// Keys a value that takes over at once: the old one holds up to this frame, from the clip's start if it had no keys.
void keySwitch(Document& document, const EditContext& context, const Address& address, double value);

/// Back to its default in this clip, without keys.
void resetInClip(Document& document, int clip, NodeId node, Property property);
/// Stores a value for this clip and for those made later. Each other clip keeps what it had.
void storeFromNowOn(Document& document, int clip, const Address& address, const Value& value);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Where and how an edit lands.
struct EditContext {
    int clip = 0;
    double frame = 0;
    bool autoKey = false;
    int layer = baseLayer;
};

enum class KeyState { Fixed, Animated, Keyed, Changed };

/// Over several addresses, the last state in the enumeration that any of them has.
[[nodiscard]] KeyState keyState(const Document& document, const EditContext& context,
                                std::span<const Address> addresses);

/// Makes the address show `value` at the context's frame: by a key under auto-key, as an unkeyed change if it is
/// animated, and otherwise as its fixed value. Does nothing if it shows that already, or is locked or hidden.
void setValue(Document& document, const EditContext& context, const Address& address, Value value);
void setVector(Document& document, const EditContext& context, int owner, Property property, const Vec3& value);

/// Keys what the addresses show now, which takes up any unkeyed change to them.
void setKeys(Document& document, const EditContext& context, std::span<const Address> addresses);
void removeKeys(Document& document, const EditContext& context, std::span<const Address> addresses);
/// Removes the addresses' channels from the clip, and keeps what they show now.
void removeAnimation(Document& document, const EditContext& context, std::span<const Address> addresses);

/// What "Set key" keys on a node: its transform, and whatever else the clip already animates.
[[nodiscard]] std::vector<Address> keyingSet(const Document& document, const EditContext& context, NodeId node);

/// Keys every change that waits at the context's frame.
void keyUnkeyed(Document& document, const EditContext& context);

/// Whether the clip holds its own fixed value for the addresses, so that editing them leaves other clips alone.
void setOwnValues(Document& document, int clip, std::span<const Address> addresses, bool own);

/// Replaces a channel's keys. Without any the channel goes, and the clip keeps the value of its first key.
void replaceKeys(Document& document, int clip, const ChannelId& id, KeyList keys);

/// Adds to a number wherever it is held: the document's value, and every clip's values and keys.
void shiftEverywhere(Document& document, const Address& address, double amount);

} // namespace keyarc

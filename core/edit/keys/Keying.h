#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Where and how an edit lands.
struct EditContext {
    int clip = 0;
    double frame = 0;
    bool autoKey = false;
    int layer = baseLayer;
    bool stepped = false; ///< Keys that are set hold until the next.
    /// Set while the rest pose is edited. Changes to transforms are collected here, and leave the clip alone.
    AddressValues* restChanges = nullptr;
};

enum class KeyState { Fixed, Animated, Keyed, Changed };

/// Over several addresses, the last state in the enumeration that any of them has.
[[nodiscard]] KeyState keyState(const Document& document, const EditContext& context,
                                std::span<const Address> addresses);

/// The channel that takes the address's keys. Discrete properties, layer weights and curves of time are keyed on the
/// base layer, and all else on Clip::keyedLayer().
[[nodiscard]] ChannelId channelFor(const Clip& clip, int layer, const Address& address);
/// False where the node is locked or hidden, or that channel is locked, muted or outside its layer's mask.
[[nodiscard]] bool acceptsEdits(const Document& document, const EditContext& context, const Address& address);
/// Whether the channel exists and its keys may be changed.
[[nodiscard]] bool isEditable(const Document& document, int clip, const ChannelId& id);

/// Makes the address show `value` at the context's frame: by a key under auto-key, as an unkeyed change if it is
/// animated, and otherwise as its fixed value. Does nothing if it shows that already, or accepts no edits.
void setValue(Document& document, const EditContext& context, const Address& address, Value value);
void setVector(Document& document, const EditContext& context, int owner, Property property, const Vec3& value);

/// Keys the context's layer so that the address shows `value`, whatever other layers and noise add. Throws Error if
/// the layer has no weight there.
void setKey(Document& document, const EditContext& context, const Address& address, const Value& value);
/// What a layer's channel must give for the layers up to it to come to `value`. Throws Error if it has no weight there.
[[nodiscard]] Value layerValueFor(const Layer& layer, const Address& address, const Value& below, const Value& value,
                                  double weight);
/// Gives one channel's own curve this value at a frame where it plays, making the channel if need be.
void keyChannel(Document& document, int clip, const ChannelId& id, double frame, Value value);
/// Keys the values that the addresses show now, including any unkeyed change to them.
void setKeys(Document& document, const EditContext& context, std::span<const Address> addresses);
void removeKeys(Document& document, const EditContext& context, std::span<const Address> addresses);
/// Removes the addresses' channels from the clip, and keeps what they show now.
void removeAnimation(Document& document, const EditContext& context, std::span<const Address> addresses);

/// What "Set key" keys on a node: its transform, any foot roll, its pointAddresses(), and all else that is animated.
[[nodiscard]] std::vector<Address> keyingSet(const Document& document, const EditContext& context, NodeId node);

/// Keys every unkeyed change at the context's frame.
void keyUnkeyed(Document& document, const EditContext& context);

/// Stores a value for one clip, and in the document itself where no other clip could notice.
void storeForClip(Document& document, int clip, const Address& address, const Value& value);

/// Whether the clip holds its own fixed value for the addresses, so that editing them leaves other clips alone.
void setOwnValues(Document& document, int clip, std::span<const Address> addresses, bool own);

/// Replaces the keys of a channel's playedCurve(). Without any the channel goes, and the clip keeps the value of its
/// first key.
void replaceKeys(Document& document, int clip, const ChannelId& id, const KeyList& keys);

/// Stores the node's last typed Euler angles on its quaternion key at the context's frame, if they give that rotation.
void rememberAngles(Document& document, const EditContext& context, NodeId node);

/// Adds to a number wherever it is stored: the document's value, and every clip's values and keys.
void shiftEverywhere(Document& document, const Address& address, double amount);

} // namespace keyarc

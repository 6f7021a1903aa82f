#pragma once

#include "core/edit/Keying.h"

#include <functional>

/// Edits of selected keys in one clip. Keys of locked and hidden things are left alone.
namespace keyarc {

/// For each channel, the ascending frames of its selected keys; never none.
using KeySelection = QMap<ChannelId, QList<double>>;

[[nodiscard]] bool contains(const KeySelection& selection, const ChannelId& id, double frame);
[[nodiscard]] KeySelection united(KeySelection selection, const KeySelection& more);
[[nodiscard]] KeySelection without(KeySelection selection, const KeySelection& less);
/// Only the keys that the clip has.
[[nodiscard]] KeySelection existing(const Clip& clip, KeySelection selection);

[[nodiscard]] bool isEditable(const Document& document, int clip, const ChannelId& id);

/// Gives the key that should stand in place of key `index` of `curve`.
using KeyChange = std::function<Key(const ChannelId& id, const Curve& curve, int index)>;

/// Replaces each selected key. One that lands on another key replaces it. The selection follows.
void changeKeys(Document& document, int clip, KeySelection& selection, const KeyChange& change);
void changeShapes(Document& document, int clip, KeySelection& selection, const std::function<void(KeyShape&)>& change);
void deleteKeys(Document& document, int clip, const KeySelection& selection);

/// Free keeps the curve as it is, with handles where the old tangent had them.
void setTangent(Document& document, int clip, KeySelection& selection, Tangent tangent);
void setInterpolation(Document& document, int clip, KeySelection& selection, Interpolation interpolation);

/// Adds a key to each channel without changing its motion, and returns the keys.
KeySelection insertKeys(Document& document, int clip, std::span<const ChannelId> channels, double frame);

void setExtrapolation(Document& document, int clip, std::span<const ChannelId> channels, Side side, Extrapolation mode);

/// The ascending frames on which any of the channels has a key.
[[nodiscard]] std::vector<double> keyFrames(const Clip& clip, std::span<const ChannelId> channels);
/// The channels of these nodes or, with none, all of the clip's.
[[nodiscard]] std::vector<ChannelId> channelsOf(const Clip& clip, std::span<const NodeId> nodes);

} // namespace keyarc

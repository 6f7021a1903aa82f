#pragma once

#include "core/scene/Clip.h"

/// Between a channel's stored keys and those that its clip plays. Editors show and edit the played ones.
namespace keyarc {

/// The channel's keys where they play: delayed by its offset and, in a cyclic clip, cut to one period and closed by a
/// copy of the first key. That copy is a stride on from the first, or on an angle as many whole turns as were keyed.
[[nodiscard]] Curve playedCurve(const Clip& clip, const ChannelId& id, const Channel& channel);
/// The channel must exist.
[[nodiscard]] Curve playedCurve(const Clip& clip, const ChannelId& id);

/// What the channel must store so as to play `edited`, a changed playedCurve(). In a cycle, keys wrap into the period,
/// and a change to either end key reaches the other. Keys that the cycle does not play are kept.
[[nodiscard]] KeyList storedKeys(const Clip& clip, const ChannelId& id, const Channel& channel, const KeyList& edited);

/// The frame of a played curve that is keyed in order to change `frame`.
[[nodiscard]] double keyedFrame(const Clip& clip, const Curve& played, double frame);

} // namespace keyarc

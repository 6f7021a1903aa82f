#pragma once

#include "core/scene/Clip.h"

/// Conversions between a channel's stored keys and the keys that its clip plays. Editors show and edit the played keys,
/// so no tool has to know about offsets or cycles, and switching either off loses no key.
namespace keyarc {

/// The channel's keys where they play: delayed by its offset and, in a cyclic clip, cut to one period and closed by a
/// copy of the first key. The copy's value includes one cycle's root motion or, on an angle, the whole turns keyed.
[[nodiscard]] Curve playedCurve(const Clip& clip, const ChannelId& id, const Channel& channel);
/// The channel must exist.
[[nodiscard]] Curve playedCurve(const Clip& clip, const ChannelId& id);

/// What the channel must store so as to play `edited`, a changed playedCurve(). In a cycle, keys wrap into the period,
/// and a change to either end key reaches the other. Keys that the cycle does not play are kept.
[[nodiscard]] KeyList storedKeys(const Clip& clip, const ChannelId& id, const Channel& channel, const KeyList& edited);

/// The frame at which to key a played curve in order to change its value at `frame`. In a cycle, it wraps into the
/// keyed period.
[[nodiscard]] double keyedFrame(const Clip& clip, const Curve& played, double frame);

/// For keys that were fitted over one period of a cycle. The first key stands for the last as well, so it takes that
/// one's arriving handle.
[[nodiscard]] KeyList withSeamHandle(const KeyList& keys);

/// The frames on which the clip's flights and their eases start and end, in no order. In a cycle they are wrapped into
/// its range.
[[nodiscard]] std::vector<double> flightEdgesOf(const Clip& clip);

/// The frames, ascending, on which the clip's motion may have a corner or a jump: its keys, the edges of its plants,
/// flights and strips. They are frames of its keys, before any time warp.
[[nodiscard]] std::vector<double> cornersOf(const Clip& clip);

} // namespace keyarc

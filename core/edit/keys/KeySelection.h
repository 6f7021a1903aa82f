#pragma once

#include "core/scene/Clip.h"

#include <QList>
#include <QMap>

namespace keyarc {

/// For each channel, the ascending frames at which its selected keys lie on its played curve; never none. Other frames
/// here are those where keys are shown, which differ on a retimed node.
using KeySelection = QMap<ChannelId, QList<double>>;

[[nodiscard]] inline std::span<const double> spanOf(const QList<double>& frames)
{
    return {frames.constData(), std::size_t(frames.size())};
}

[[nodiscard]] bool contains(const KeySelection& selection, const ChannelId& id, double frame);
[[nodiscard]] KeySelection united(KeySelection selection, const KeySelection& more);
[[nodiscard]] KeySelection without(KeySelection selection, const KeySelection& less);
[[nodiscard]] qsizetype countOf(const KeySelection& selection);
/// From the earliest key to the latest. The selection must not be empty.
[[nodiscard]] FrameRange rangeOf(const Clip& clip, const KeySelection& selection);

/// Only the keys that the clip has. In a cycle, each end key brings the other.
[[nodiscard]] KeySelection existing(const Clip& clip, KeySelection selection);

/// The channels' keys from `first` to `last`.
[[nodiscard]] KeySelection keysBetween(const Clip& clip, std::span<const ChannelId> channels, double first = -HUGE_VAL,
                                       double last = HUGE_VAL);
/// The channels' keys on every frame that has a selected key.
[[nodiscard]] KeySelection columnsOf(const Clip& clip, std::span<const ChannelId> channels,
                                     const KeySelection& selection);

/// The first and last index of each unbroken run of keys at these frames.
[[nodiscard]] std::vector<std::pair<int, int>> runsOf(const KeyList& keys, const QList<double>& frames);

/// The ascending frames on which any of the channels' played curves has a key, and those where these are shown.
[[nodiscard]] std::vector<double> keyFrames(const Clip& clip, std::span<const ChannelId> channels);
[[nodiscard]] std::vector<double> shownKeyFrames(const Clip& clip, std::span<const ChannelId> channels);

} // namespace keyarc

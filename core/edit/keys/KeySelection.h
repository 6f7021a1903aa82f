#pragma once

#include "core/scene/Clip.h"

#include <QList>
#include <QMap>

namespace keyarc {

/// For each channel, the ascending frames of its selected keys on its played curve; no list is empty. Other frames in
/// this file are displayed frames, which differ from these on a retimed node.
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

/// The selection without keys that the clip lacks. In a cycle, selecting either end key selects the other too.
[[nodiscard]] KeySelection existing(const Clip& clip, KeySelection selection);

/// The channels' keys from `first` to `last`.
[[nodiscard]] KeySelection keysBetween(const Clip& clip, std::span<const ChannelId> channels, double first = -HUGE_VAL,
                                       double last = HUGE_VAL);
/// The channels' keys on every frame that has a selected key.
[[nodiscard]] KeySelection columnsOf(const Clip& clip, std::span<const ChannelId> channels,
                                     const KeySelection& selection);

/// The first and last index of each unbroken run of keys at these frames.
[[nodiscard]] std::vector<std::pair<int, int>> runsOf(const KeyList& keys, const QList<double>& frames);

/// The ascending frames on which any of the channels has a key: on the played curves, and as displayed.
[[nodiscard]] std::vector<double> keyFrames(const Clip& clip, std::span<const ChannelId> channels);
[[nodiscard]] std::vector<double> shownKeyFrames(const Clip& clip, std::span<const ChannelId> channels);

} // namespace keyarc

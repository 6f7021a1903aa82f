#pragma once

#include "core/edit/keys/Keying.h"

#include <functional>

/// Settings of whole channels, which leave their keys alone. Locked channels, and those of locked or hidden nodes, are
/// skipped, except by setLocked() and setMuted().
namespace keyarc {

using ChannelSpan = std::span<const ChannelId>;

void changeChannels(Document& document, int clip, ChannelSpan channels,
                    const std::function<void(const ChannelId&, Channel&)>& change);

void setExtrapolation(Document& document, int clip, ChannelSpan channels, Side side, Extrapolation mode);
void setLocked(Document& document, int clip, ChannelSpan channels, bool locked);
/// A muted channel holds what it plays at the context's frame.
void setMuted(Document& document, const EditContext& context, ChannelSpan channels, bool muted);

void setOffset(Document& document, int clip, ChannelSpan channels, double frames);
/// Gives the channels of each node in these branches an offset of `frames` for each step below the branch's root.
void delayDownChains(Document& document, int clip, std::span<const NodeId> roots, double frames);

/// Each channel takes its own seed, counting up from the given one. An amount of zero removes the noise.
void setNoise(Document& document, int clip, ChannelSpan channels, Noise noise);

void freezeCurves(Document& document, int clip, ChannelSpan channels, bool frozen);
/// Exchanges each curve with its frozen copy.
void swapFrozen(Document& document, int clip, ChannelSpan channels);

} // namespace keyarc

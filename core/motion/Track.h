#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// A channel as its clip plays it.
struct Track {
    ChannelId id;
    /// In a cyclic clip: the keys of one period, closed by a copy of the first.
    Curve curve;

    [[nodiscard]] Value at(double frame) const;
};

[[nodiscard]] Track trackOf(const Clip& clip, const ChannelId& id, const Channel& channel);

/// `below` with a layer's value added at this weight. A rotation is added in the node's own axes.
[[nodiscard]] Value addLayer(CurveKind kind, const Value& below, const Value& layer, double weight);

/// The value that an address has in the clip where no channel gives it one.
[[nodiscard]] Value fixedValue(const Document& document, const Clip& clip, const Address& address);

/// What the keys play, on every layer under `belowLayer`. For single look-ups; a Plan is the way to a whole pose.
[[nodiscard]] Value playedValue(const Document& document, const Clip& clip, const Address& address, double frame,
                                int belowLayer = std::numeric_limits<int>::max());

/// What the editor shows: playedValue() unless an unkeyed change waits at this frame.
[[nodiscard]] Value shownValue(const Document& document, const Clip& clip, const Address& address, double frame);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// A channel as its clip plays it.
struct Track {
    ChannelId id;
    Curve curve; ///< From playedCurve().
    std::optional<Noise> noise;
    std::optional<double> mutedAt;
    double period = 0; ///< The clip's.

    [[nodiscard]] Value at(double frame) const { return at(frame, frame); }
    /// Without the jumps between `time` and `frame`.
    [[nodiscard]] Value at(double time, double frame) const;
};

[[nodiscard]] Track trackOf(const Clip& clip, const ChannelId& id, const Channel& channel);

/// The value with which a layer adds nothing.
[[nodiscard]] Value noChange(CurveKind kind);

/// `below` with a layer's value added at this weight. A rotation is added in the node's own axes.
[[nodiscard]] Value addLayer(CurveKind kind, const Value& below, const Value& layer, double weight);

/// The value that an address has in the clip where no channel gives it one.
[[nodiscard]] Value fixedValue(const Document& document, const Clip& clip, const Address& address);

/// What the keys of one address play, on every layer under `belowLayer`. An Evaluator is the way to a whole pose.
class Stack {
public:
    Stack(const Document& document, const Clip& clip, const Address& address,
          int belowLayer = std::numeric_limits<int>::max());

    [[nodiscard]] Value at(double frame) const { return at(frame, frame); }
    [[nodiscard]] Value at(double time, double frame) const;
    [[nodiscard]] const std::vector<Track>& tracks() const { return m_tracks; }

private:
    const PropertyInfo* m_info;
    Value m_fixed;
    std::vector<Track> m_tracks;
    std::vector<Stack> m_weights; ///< For each track above the base.
};

/// One look-up in the address's Stack, through any retiming.
[[nodiscard]] Value playedValue(const Document& document, const Clip& clip, const Address& address, double frame);

/// What the editor shows: playedValue() unless an unkeyed change waits at this frame.
[[nodiscard]] Value shownValue(const Document& document, const Clip& clip, const Address& address, double frame);

} // namespace keyarc

#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// A channel as its clip plays it.
struct Track {
    ChannelId id;
    Curve curve; ///< From playedCurve().
    std::optional<Noise> noise;
    std::optional<double> mutedAt;
    double period = 0; ///< The clip's period; zero unless it is cyclic.

    [[nodiscard]] Value at(double frame) const { return at(frame, frame); }
    /// The value at `time`, without the jumps between `time` and `frame`; see evaluateUnbroken().
    [[nodiscard]] Value at(double time, double frame) const;
};

[[nodiscard]] Track trackOf(const Clip& clip, const ChannelId& id, const Channel& channel);

/// The value with which a layer adds nothing.
[[nodiscard]] Value noChange(CurveKind kind);

/// `below` with a layer's value added at this weight. A rotation is added in the node's own axes.
[[nodiscard]] Value addLayer(CurveKind kind, const Value& below, const Value& layer, double weight);

/// The same for a layer that adds or one that overrides. `weight` includes the layer's mask.
[[nodiscard]] Value applyLayer(CurveKind kind, bool overrides, const Value& below, const Value& layer, double weight);

/// The value that an address has in the clip where no channel gives it one.
[[nodiscard]] Value fixedValue(const Document& document, const Clip& clip, const Address& address);

/// Evaluates one address, combining its strips and its channels on all the layers under `belowLayer`. Its frames are
/// those of the keys, before any Warp. For a whole pose, use Evaluator.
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
    std::vector<Stack> m_weights;                  ///< For each track above the base, as are the next.
    std::vector<std::pair<bool, double>> m_blends; ///< Whether its layer overrides, and the mask's weight.
    std::shared_ptr<const StripMotion> m_strips;   ///< Null unless they play the address.
    std::size_t m_stripIndex = 0;
};

/// Evaluates the address's Stack at one frame, through its Clip::shownWarpOf().
[[nodiscard]] Value playedValue(const Document& document, const Clip& clip, const Address& address, double frame);

/// The value that the editor shows: an unkeyed change at this frame if there is one, or else playedValue().
[[nodiscard]] Value shownValue(const Document& document, const Clip& clip, const Address& address, double frame);

} // namespace keyarc

#pragma once

#include "core/sequence/Repertoire.h"

#include <QVarLengthArray>

namespace keyarc {

/// Whether the second strip plays on from the first without any change, as the halves of a split strip do.
[[nodiscard]] bool continues(const Strip& first, const Strip& second);
/// The frames of the track over which the two blend. They are one frame if the strips touch.
[[nodiscard]] FrameRange joinRange(const Strip& first, const Strip& second);
/// The frame of its clip that a strip plays in its first repeat, or would if it were not trimmed.
[[nodiscard]] double sourceFrame(const Strip& strip, double frame);
/// The frame of its clip that it plays in whichever repeat. It holds its ends.
[[nodiscard]] double playedFrame(const Strip& strip, double frame);
/// The same motion with its repeats written out as one, if they are whole rounds of its clip's `period`.
[[nodiscard]] Strip writtenOut(Strip strip, double period);

/// One repeat of a strip, and its weight in a blend.
struct Share {
    int strip = 0;
    int lap = 0;
    double weight = 1;
    bool coasting = false; ///< It stands for the repeat's first pose, carried on at its first velocity.
};

/// The pose at `first` of a strip's clip, blended toward that at `second` by `mix`, which may be over 1.
struct SourceTimes {
    double first = 0;
    double second = 0;
    double mix = 0;
    double exposed = 0;
};

/// Which strips of a track play at each time, and with what weights.
///
/// Strips that overlap are cross-faded. Where they only touch, there is nothing to fade from, so the difference in pose
/// and velocity is added to the second and dies away (inertialisation). Across a gap, each coasts to a
/// stop.
class TrackTiming {
public:
    /// A track that `holds` plays at all times. Any other fades out in its gaps.
    TrackTiming(const Repertoire& repertoire, const StripTrack& track, bool holds);

    /// The track's own, but with seamless repeats written out as one.
    [[nodiscard]] const std::vector<Strip>& strips() const { return m_strips; }
    [[nodiscard]] int lapsOf(int strip) const;
    [[nodiscard]] FrameRange rangeOf(int strip, int lap) const;

    /// Their weights add up to 1, and so that each blends into the sum of those before it, no such sum is zero.
    [[nodiscard]] QVarLengthArray<Share, 6> sharesAt(double time, double frame) const;
    [[nodiscard]] SourceTimes timesOf(const Share& share, double time, double frame) const;
    /// How much of the track plays over those below, from 0 to 1.
    [[nodiscard]] double presenceAt(double time) const;
    /// The frames on which a repeat, a blend or a fade starts or ends.
    [[nodiscard]] std::vector<double> breaks() const;

private:
    [[nodiscard]] bool isJoined(int strip) const;
    [[nodiscard]] int stripAt(double time) const;
    void addShares(QVarLengthArray<Share, 6>& shares, int strip, double weight, double time, double frame) const;

    std::vector<Strip> m_strips;
    bool m_holds;
    double m_settling; ///< The frames that a difference takes to die away.
};

} // namespace keyarc

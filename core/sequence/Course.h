#pragma once

#include "core/sequence/Repertoire.h"
#include "core/sequence/SampledSignal.h"

namespace keyarc {

/// Where each strip of a character's lowest track stands in the world, so that it carries on from the one before.
class Course {
public:
    /// The timing and the repertoire, whose cast has a hub, must outlive it.
    Course(const TrackTiming& timing, const Repertoire& repertoire);

    [[nodiscard]] const TrackTiming& timing() const { return m_timing; }
    [[nodiscard]] const Gait& gaitOf(int strip) const { return *m_gaits[strip]; }
    /// From the world of a strip's clip to the sequence's.
    [[nodiscard]] const Rigid& placementOf(const Share& share) const { return m_placements[share.strip][share.lap]; }
    /// A further move of the whole character, which makes its velocity in an overlap a blend of the strips' velocities.
    [[nodiscard]] Rigid smoothingAt(double time) const { return {.place = m_smoothing.at(time).head<3>()}; }
    /// Of one share, and of their blend with smoothingAt().
    [[nodiscard]] Footing footingOf(const Share& share, double time) const;
    [[nodiscard]] Footing footingAt(double time) const;

private:
    [[nodiscard]] Footing ownFootingOf(const Share& share, double time) const;
    [[nodiscard]] double joinedHeading(const Share& before, const Share& after, std::span<const double> times) const;
    [[nodiscard]] Rigid joined(const Share& before, const Share& after, const FrameRange& range) const;

    void smoothTravel(const Share& before, const Share& after, const FrameRange& range);

    const TrackTiming& m_timing;
    SampledSignal m_smoothing;
    std::vector<const Gait*> m_gaits;
    std::vector<std::vector<Rigid>> m_placements; ///< By strip and repeat.
    bool m_hasHeading;                            ///< A ball that rolls has none, and nor has anything in 2D.
    double m_fps;
};

} // namespace keyarc

#pragma once

#include "core/sequence/Repertoire.h"
#include "core/sequence/TrackTiming.h"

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
    /// Of one share, and of their blend.
    [[nodiscard]] Footing footingOf(const Share& share, double time) const;
    [[nodiscard]] Footing footingAt(double time) const;

private:
    [[nodiscard]] Footing ownFootingOf(const Share& share, double time) const;
    [[nodiscard]] double joinedHeading(const Share& before, const Share& after, std::span<const double> times) const;
    [[nodiscard]] Rigid joined(const Share& before, const Share& after, const FrameRange& range) const;

    const TrackTiming& m_timing;
    std::vector<const Gait*> m_gaits;
    std::vector<std::vector<Rigid>> m_placements; ///< By strip and repeat.
    bool m_hasHeading;                            ///< A ball that rolls has none, and nor has anything in 2D.
    double m_fps;
};

/// Numbers at evenly spaced frames, joined by a Catmull-Rom spline. It holds its ends.
struct SampledSignal {
    static constexpr double step = 0.5; ///< Frames.
    double start = 0;
    std::vector<Vec4> samples;

    [[nodiscard]] double frame(int sample) const { return start + step * sample; }
    /// Zero if there are no samples.
    [[nodiscard]] Vec4 at(double frame) const;
};

/// Zeros, over all the strips of the track.
[[nodiscard]] SampledSignal signalOver(const TrackTiming& timing);

/// Lays a course along a path. The character keeps its pace and its sway, and goes straight on past an open path's end.
class PathBend {
public:
    /// It bends nothing.
    PathBend() = default;
    PathBend(const Course& course, const Document& document, NodeId path);

    /// From the course's world to the sequence's.
    [[nodiscard]] Rigid at(double frame) const;

private:
    SampledSignal m_own;  ///< The course on the floor, without the sway of the steps.
    SampledSignal m_laid; ///< Its place on the path and, in w, the degrees by which it is turned there.
};

} // namespace keyarc

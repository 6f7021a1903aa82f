#pragma once

#include "core/sequence/FootLocks.h"

namespace keyarc {

/// One track, compiled for evaluation.
class TrackPlayer {
public:
    /// The `lowest` of a character's tracks carries it about. The repertoire must outlive it.
    TrackPlayer(const StripTrack& track, const Repertoire& repertoire, bool lowest);
    TrackPlayer(const TrackPlayer&) = delete;
    TrackPlayer& operator=(const TrackPlayer&) = delete;

    /// Plays it over the pose of the tracks below, which is empty if there are none.
    void play(std::optional<LocalPose>& pose, double time, double frame) const;
    /// As StripMotion::breaks().
    [[nodiscard]] std::vector<double> breaks() const;

private:
    [[nodiscard]] LocalPose read(const Share& share, double time, double frame) const;
    [[nodiscard]] LocalPose carried(double time, double frame) const;
    void playOver(LocalPose& pose, double time, double frame) const;

    StripTrack m_track;
    const Cast& m_cast;
    bool m_lowest;
    TrackTiming m_timing;
    std::vector<const StripSource*> m_sources; ///< By strip.
    std::vector<Quat> m_openings;              ///< The hub's rotation as each strip starts, on an upper track in 3D.
    std::optional<Course> m_course;
    PathBend m_bend;
    std::optional<FootLocks> m_locks;
};

} // namespace keyarc

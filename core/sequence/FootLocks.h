#pragma once

#include "core/sequence/PathBend.h"

namespace keyarc {

/// Keeps a humanoid's standing feet still through a course's joins and along its path.
///
/// While a foot stands, it moves only as it does in the strips in which it stands, so a heel still strikes and a toe
/// still rolls. The difference from the plain blend is worked off in its swings, and the hips sink where a knee would
/// otherwise snap straight. All of it is worked out beforehand, so a pose depends on its own frame alone.
class FootLocks {
public:
    /// The first strip's Gait must have a physique. The course must outlive it.
    FootLocks(const Course& course, const PathBend& bend, const Cast& cast, double fps);

    using Feet = std::array<Rigid, 2>;
    [[nodiscard]] Feet feetOf(const LocalPose& pose) const;
    /// Whether any foot needs more than the blend of the joints' rotations gives it.
    [[nodiscard]] bool corrects(double frame) const;
    /// `feet` is the blend of the strips' feetOf(), in the world.
    void apply(LocalPose& pose, const Feet& feet, double frame) const;

private:
    void reach(LocalPose& pose, int side, const Rigid& foot) const;

    const Physique& m_physique;
    std::array<std::array<int, 3>, 2> m_legs{}; ///< Indices into Cast::nodes.
    std::array<bool, 2> m_loose{};              ///< The foot is not below the shin.
    std::array<SampledSignal, 2> m_offsets;     ///< Of each ankle and, in w, the degrees of a turn about Y there.
    SampledSignal m_drop;                       ///< Of the hips, in x.
};

} // namespace keyarc

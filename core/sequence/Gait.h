#pragma once

#include "core/humanoid/Physique.h"
#include "core/sequence/StripSource.h"

namespace keyarc {

/// Where a character's hips and legs are at one time.
struct Footing {
    struct Leg {
        Vec3 top = Vec3::Zero();
        Rigid foot; ///< Its joint's own axes. Anatomical ones are measured on each clip, and differ between them.
        double standing = 0; ///< 1 during a footfall, and 0 in a swing.
        double span = 0;     ///< From the top to the ankle, as its clip has it.
    };
    Rigid hub;
    std::array<Leg, 2> legs;

    void move(const Rigid& change);
    /// As LocalPose::blend().
    void blend(const Footing& other, double share);
};

/// A clip's motion, measured once on each frame, from which joins are worked out.
class Gait {
public:
    /// The cast must have a hub.
    Gait(const StripSource& source, const Cast& cast);

    /// Null unless the character stands on two legs. Without it, a Footing's legs mean nothing.
    [[nodiscard]] const Physique* physique() const { return m_physique ? &*m_physique : nullptr; }
    /// The length of a leg, or else the reach of the character's joints from its hub.
    [[nodiscard]] double size() const { return m_size; }
    /// On the clip's first frame, and on its last.
    [[nodiscard]] Footing opening() const { return at(m_range.start); }
    [[nodiscard]] Footing closing() const { return at(m_range.end); }
    /// Whether it starts where the character stands at rest, as a clip that was made for a game does.
    [[nodiscard]] bool startsAtHome() const { return m_startsAtHome; }

    /// A cycle goes on for ever. Any other clip holds its ends.
    [[nodiscard]] Footing at(double frame) const;
    /// The mean squared distance between the joints of two poses, in sizes, whatever their places and headings.
    [[nodiscard]] double mismatch(double frame, const Gait& other, double otherFrame) const;

private:
    struct Place {
        int sample;
        double share; ///< Toward the next sample.
        double rounds;
    };
    [[nodiscard]] Place placeOf(double frame) const;
    void findFeet(const Document& document, const Humanoid& map, WorldMotion motion, int first);

    FrameRange m_range;
    double m_start; ///< The frame of the first sample.
    double m_step = 1;
    bool m_cyclic;
    bool m_startsAtHome = false;
    double m_size = 1;
    std::optional<Physique> m_physique;
    std::vector<Footing> m_samples; ///< At least two.
    Eigen::MatrixXd m_shapes;       ///< A column for each sample.
};

} // namespace keyarc

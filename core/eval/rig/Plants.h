#pragma once

#include "core/eval/Pose.h"

#include <QVarLengthArray>

namespace keyarc {

/// The plants of one node, arranged so that those near a time are found without reading the rest.
class PlantList {
public:
    /// `indices` are into Clip::plants.
    PlantList(const Clip& clip, std::vector<int> indices);

    /// The ascending indices of all that may have weight at either time.
    [[nodiscard]] QVarLengthArray<int, 8> near(const KeyTime& at) const;

private:
    std::vector<int> m_indices;   ///< By the starts of their eases.
    std::vector<double> m_starts; ///< In a cycle, where any of them may come round, minus infinity.
    std::vector<double> m_reach;  ///< The latest end of an ease, up to each.
};

/// The number of whole cycles by which to shift the plant to bring it nearest `frame`; 0 if the clip is not cyclic.
[[nodiscard]] double roundsTo(const Clip& clip, const Plant& plant, double frame);

/// Moves an IK target that is already placed toward the plants of `tip`. `rootMotion` is per cycle, in world space.
void plantTarget(const Pose& pose, NodePose& target, const Clip& clip, NodeId tip, const PlantList& plants,
                 const Vec3& rootMotion);

/// Blends an IK setting, 0 to 1, toward 1 by the plant weight `planted`.
[[nodiscard]] constexpr double raisedByPlant(double setting, double planted)
{
    return planted >= 1 ? 1 : setting + (1 - setting) * planted;
}

} // namespace keyarc

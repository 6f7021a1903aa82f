#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

class Evaluator;
class Spring;
struct PoseLayout;

/// Off only places the nodes. It leaves out the deformation of control grids, and the effects that need the motion at
/// other times: flights, springs, smears, and squash along the direction of motion. Flights adds only those.
enum class Secondary { Off, Flights, On };

/// Squash, and the waves and springs of control grids. It runs on each node as soon as that is placed, because
/// squash goes into the world matrix, where children, skins and a fitted lattice inherit it.
class SecondaryMotion {
public:
    SecondaryMotion(const Document& document, int clip, const PoseLayout& layout, Secondary secondary);

    /// Whether a node with these unkeyed values can have any secondary motion.
    [[nodiscard]] static bool mayMove(const NodePose& fixed);

    /// `index` is into Pose::nodes.
    void apply(Pose& pose, int index) const;

private:
    Secondary m_secondary;
    std::map<int, std::shared_ptr<const Spring>> m_springs;     ///< By node index.
    std::map<int, std::shared_ptr<const Evaluator>> m_excerpts; ///< By node index, to find the direction of motion.
};

} // namespace keyarc

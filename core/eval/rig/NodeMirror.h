#pragma once

#include "core/eval/rig/Symmetry.h"

namespace keyarc {

/// Mirrors a position and a rotation from one node onto another. The two may have any local axes.
class NodeMirror {
public:
    NodeMirror(const Pose& rest, const Symmetry& symmetry, NodeId from, NodeId to);

    /// Mirrors the difference from the rest pose.
    [[nodiscard]] Rigging fromRest(const Rigging& posed) const;
    /// For an IK target or a pole, which has no meaningful rest pose.
    [[nodiscard]] Rigging directly(const Rigging& posed) const;

private:
    Affine m_across = Affine::Identity();
    Quat m_turn = Quat::Identity();
    Rigging m_home;
    Rigging m_other;
};

} // namespace keyarc

#pragma once

#include "core/eval/constraints/Constraint.h"
#include "core/eval/secondary/SecondaryMotion.h"

namespace keyarc {

/// The third stage of evaluation: it turns a pose's local values into world matrices, in the order of dependencies,
/// with constraints, plants and IK. A chain's first joint places and solves the whole chain, so IK is one step of that
/// order. The results go in a Rigging beside the keyed values, which matching and baking read.
class Placer {
public:
    /// The document, the clip and the layout must outlive it.
    Placer(const Document& document, const Clip& clip, const PoseLayout& layout);

    /// Evaluates the other frames that root motion and constraints depend on. Both sources may call place(), and the
    /// second leaves physics out.
    void prepare(const PoseSource& poseAt, const PoseSource& keyedAt);

    /// If Pose::layout is still set, only the nodes that can move are placed.
    void place(Pose& pose, const AddressValues* changes, const SecondaryMotion& secondary) const;

    /// Places one node again, after what it depends on has moved.
    void placeAgain(Pose& pose, int index, const AddressValues* changes, const SecondaryMotion& secondary) const;

    /// How far the clip's root moves in each cycle, in world space.
    [[nodiscard]] const Vec3& rootMotion() const { return m_rootMotion; }

private:
    struct Steps;

    void placeAlone(Pose& pose, int index, const AddressValues* changes) const;
    void placeFully(Pose& pose, int index, const AddressValues* changes, const SecondaryMotion& secondary) const;

    const Document* m_document;
    const Clip* m_clip;
    const PoseLayout* m_layout;
    std::vector<std::shared_ptr<Steps>> m_steps; ///< By node; null for most.
    Vec3 m_rootMotion = Vec3::Zero();
};

} // namespace keyarc

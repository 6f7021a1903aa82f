#include "core/eval/constraints/Constraint.h"

namespace keyarc {
namespace {

/// Gives a node another's rotation in the world, followed by an offset.
class RotationConstraint : public Constraint {
public:
    void apply(const Pose& pose, NodePose& node, const AddressValues*) const override
    {
        if (const NodePose* target = pose.linked(node, Property::RotationSource)) {
            Rigging rigging = node.rigged();
            turnToward(pose, node, rigging, pose.worldTurn(*target) * offsetOf(node.values, Property::RotationOffset),
                       node.values.number(Property::RotationWeight));
            pose.rig(node, rigging);
        }
    }
};

} // namespace

ConstraintType rotationConstraint()
{
    return {.links = {Property::RotationSource},
            .switches = {Property::RotationSource},
            .make = makeStateless<RotationConstraint>};
}

} // namespace keyarc

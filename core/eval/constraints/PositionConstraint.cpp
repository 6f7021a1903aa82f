#include "core/eval/constraints/Constraint.h"

namespace keyarc {
namespace {

/// Moves a node to another's origin, plus an offset along the world's axes.
class PositionConstraint : public Constraint {
public:
    void apply(const Pose& pose, NodePose& node, const AddressValues*) const override
    {
        if (const NodePose* target = pose.linked(node, Property::PositionSource)) {
            Rigging rigging = node.rigged();
            moveToward(pose, node, rigging, target->origin() + node.values.vector(Property::PositionOffset),
                       node.values.number(Property::PositionWeight));
            pose.rig(node, rigging);
        }
    }
};

} // namespace

ConstraintType positionConstraint()
{
    return {.links = {Property::PositionSource},
            .switches = {Property::PositionSource},
            .make = makeStateless<PositionConstraint>};
}

} // namespace keyarc

#include "core/eval/constraints/Constraint.h"

namespace keyarc {
namespace {

/// Adds a share of another joint's twist: the part of its turn from rest that is about the bone which leads to it.
class TwistConstraint : public Constraint {
public:
    void apply(const Pose& pose, NodePose& node, const AddressValues*) const override
    {
        const NodePose* source = pose.linked(node, Property::TwistSource);
        if (!source || source->parent < 0) {
            return;
        }
        const Vec3 bone = (source->origin() - pose.nodes[source->parent].origin()).normalized();
        const Quat space = properTurn(pose.rotationSpace(*source));
        const Quat turn =
            alignedWith(space * source->rigged().rotation * (space * source->node->values.rotation()).conjugate(),
                        Quat::Identity());
        const double degrees = toDegrees(2 * std::atan2(turn.vec().dot(bone), turn.w()));
        Rigging rigging = node.rigged();
        turnToward(pose, node, rigging,
                   turnAbout(bone, degrees * node.values.number(Property::TwistShare)) * pose.worldTurn(node), 1);
        pose.rig(node, rigging);
    }
};

} // namespace

ConstraintType twistConstraint()
{
    return {
        .links = {Property::TwistSource}, .switches = {Property::TwistSource}, .make = makeStateless<TwistConstraint>};
}

} // namespace keyarc

#include "core/eval/constraints/Constraint.h"

namespace keyarc {
namespace {

/// Bends a joint by its own curl plus that of the joints above it, so that one channel closes a finger or a hand.
class CurlConstraint : public Constraint {
public:
    void apply(const Pose& pose, NodePose& node, const AddressValues*) const override
    {
        constexpr int levels = 6; // From a finger's end to its hand, with a palm joint and one to spare.
        double degrees = 0;
        const NodePose* at = &node;
        for (int level = 0; at && level < levels; ++level) {
            degrees += at->values.number(Property::Curl);
            at = at->parent < 0 ? nullptr : &pose.nodes[at->parent];
        }
        const Vec3 axis = node.values.postRotation() * node.values.vector(Property::CurlAxis);
        if (degrees != 0 && !axis.isZero(0)) {
            Rigging rigging = node.rigged();
            rigging.rotation *= turnAbout(axis.normalized(), degrees * node.values.number(Property::CurlShare));
            pose.rig(node, rigging);
        }
    }
};

} // namespace

ConstraintType curlConstraint()
{
    return {.switches = {Property::CurlShare}, .make = makeStateless<CurlConstraint>};
}

} // namespace keyarc

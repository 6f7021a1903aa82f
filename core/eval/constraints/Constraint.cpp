#include "core/eval/constraints/Constraint.h"

#include "core/eval/Track.h"

namespace keyarc {

bool ConstraintType::isOn(const Clip& clip, const NodePose& fixed) const
{
    return std::ranges::any_of(switches, [&](Property property) { return fixed.values.flag(property); })
        || (keyed && clip.animates({fixed.node->id, *keyed}));
}

bool ConstraintType::isOn(const Document& document, const Clip& clip, NodeId node) const
{
    const auto isSet = [&](Property property) { return fixedValue(document, clip, {node, property}).x() != 0; };
    return std::ranges::any_of(switches, isSet) || (keyed && clip.animates({node, *keyed}));
}

Quat offsetOf(const PropertyValues& values, Property offset)
{
    return fromEuler(values.vector(offset), EulerOrder::Xyz);
}

void moveToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Vec3& place, double share)
{
    if (const Affine space = pose.parentWorld(node) * node.values.rest(); isInvertible(space.linear())) {
        rigging.position = (1 - share) * rigging.position + share * (space.inverse() * place);
    }
}

void turnToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Quat& turn, double share)
{
    rigging.rotation = rigging.rotation.slerp(share, pose.rotationFor(node, turn));
}

} // namespace keyarc

#include "core/edit/rig/ConstraintEdits.h"

#include "core/edit/keys/Setting.h"
#include "core/eval/Links.h"
#include "core/eval/constraints/Constraint.h"
#include "core/geometry/RouteFrames.h"

namespace keyarc {

void addConstraint(Document& document, int clip, NodeId node, Property property, NodeId target,
                   const AddressValues& settings)
{
    requireEditable(document, clip, node);
    storeForClip(document, clip, {node, property}, scalarValue(target));
    requireSoundLinks(document);
    for (const auto& [address, value] : settings) {
        removeAnimation(document, {clip}, {&address, 1});
        storeForClip(document, clip, address, value);
    }
}

void addAim(Document& document, int clip, const Pose& pose, NodeId node, NodeId target,
            const std::optional<Vec3>& forward)
{
    const NodePose& posed = pose.of(node);
    const Mat3 inward = isInvertible(posed.world.linear()) ? Mat3(posed.world.linear().inverse()) : Mat3::Identity();
    const Vec3 axis = forward.value_or((inward * (pose.of(target).origin() - posed.origin())).normalized());
    Vec3 top = (inward * Vec3::UnitY()).normalized();
    if (forward) {
        int nearest = 0;
        top = levelled(top, axis).value_or(axis.unitOrthogonal());
        top.cwiseAbs().maxCoeff(&nearest);
        top = std::copysign(1, top[nearest]) * Vec3::Unit(nearest);
    }
    AddressValues settings = vectorValues(node, Property::AimForward, axis);
    settings.merge(vectorValues(node, Property::AimUp, top));
    addConstraint(document, clip, node, Property::AimTarget, target, settings);
}

void addPositionConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps)
{
    const Vec3 offset = pose.of(node).origin() - pose.of(target).origin();
    addConstraint(document, clip, node, Property::PositionSource, target,
                  vectorValues(node, Property::PositionOffset, keeps ? offset : Vec3::Zero()));
}

void addRotationConstraint(Document& document, int clip, const Pose& pose, NodeId node, NodeId target, bool keeps)
{
    const Vec3 offset =
        toEuler(pose.worldTurn(pose.of(target)).conjugate() * pose.worldTurn(pose.of(node)), EulerOrder::Xyz);
    addConstraint(document, clip, node, Property::RotationSource, target,
                  vectorValues(node, Property::RotationOffset, keeps ? offset : Vec3::Zero()));
}

void changeParent(Document& document, const EditContext& context, NodeId node, NodeId parent)
{
    keySwitch(document, context, {node, Property::ParentSource}, parent);
    requireSoundLinks(document);
}

bool hasConstraints(const Document& document, int clip, NodeId node)
{
    return std::ranges::any_of(constraintTypes(), [&](const ConstraintType& type) {
        return infoOf(type.switches.front()).topic == Topic::Constraints
            && type.isOn(document, *document.clips[clip], node);
    });
}

void removeConstraints(Document& document, int clip, NodeId node)
{
    requireEditable(document, clip, node);
    for (const PropertyInfo& info : properties()) {
        if (info.topic == Topic::Constraints) {
            resetInClip(document, clip, node, info.id);
        }
    }
}

} // namespace keyarc

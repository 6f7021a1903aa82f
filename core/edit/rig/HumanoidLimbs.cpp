#include "core/edit/rig/HumanoidLimbs.h"

#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/IkEdits.h"
#include "core/eval/rig/RestView.h"
#include "core/humanoid/JointName.h"

namespace keyarc {
namespace {

/// Gives a leg's new controls the measured foot. The target is turned so that the rest pose stays.
void fitNewFoot(Document& document, int clip, const Physique& physique, int side, const Limb& limb)
{
    const Quat before = fromEuler(document.node(limb.tip).values.vector(Property::IkOffset), EulerOrder::Xyz);
    auto settings = footSettings(document, physique, side, limb);
    // An animator's roll goes over the foot's very ends, however long it is.
    const FootShape& shape = physique.feet[side];
    settings[Property::IkToe] = physique.facing * (shape.bends ? shape.sole.toe : shape.tip);
    settings[Property::IkHeel] = physique.facing * shape.back;
    for (const Property property : {Property::IkOffset, Property::IkToe, Property::IkHeel}) {
        document.editNode(limb.tip).values.setVector(property, settings.at(property));
    }
    const Quat change = before * fromEuler(settings.at(Property::IkOffset), EulerOrder::Xyz).conjugate();
    document.editNode(limb.target).values.setVector(Property::Rotation, toEuler(change, EulerOrder::Xyz));
    std::erase_if(document.clips[clip].edit().fixed, [&](const auto& entry) {
        return entry.first.owner == limb.target && entry.first.property == Property::Rotation;
    });
}

} // namespace

std::optional<Limb> ensureLimb(Document& document, int clip, const Physique& physique, HumanBone upper, int side)
{
    const auto [top, middle, end] = physique.map.limb(upper, side);
    const NodeId followed = linkOf(document, *document.clips[clip], end, Property::PositionSource);
    for (const Limb& limb : limbsOf(document, *document.clips[clip])) {
        if (limb.tip == end || limb.tip == followed) {
            return limb.joints.front() == top ? std::optional(limb) : std::nullopt;
        }
    }
    const bool loose = !document.isWithin(end, middle);
    std::vector<NodeId> chain = nodesDownTo(document, top, loose ? middle : end);
    if (chain.empty() || (loose && shinOver(document, end) != middle)) {
        return {};
    }
    const NodeId firstNew = document.nextId();
    Progress unwatched;
    Limb limb = addIk(document, {clip, document.clips[clip]->start}, end,
                      {static_cast<int>(chain.size()) + (loose ? 1 : 0)}, unwatched)
                    .limb;
    for (const NodeId twist : limb.joints) {
        if (twist != top && twist != middle) {
            storeFromNowOn(document, clip, {twist, Property::Stiffness}, scalarValue(0.98));
        }
    }
    if (limb.target >= firstNew) {
        upper == HumanBone::UpperLeg ? fitNewFoot(document, clip, physique, side, limb) : void();
        // A target turns every way as its character does, where Euler angles would lock.
        setRotationMode(document, limb.target, quaternionMode);
        hangFromRoot(document, limb.target, physique.map[HumanBone::Root]);
    }
    return limb;
}

std::map<Property, Vec3> footSettings(const Document& document, const Physique& physique, int side, const Limb& limb)
{
    const auto [thigh, shin, foot] = physique.map.leg(side);
    const Pose rest = restPose(document);
    const auto anatomical = [&](NodeId id) { return rigidOf(rest.of(id).world).turn * physique.axes.at(id); };
    const NodePose& top = rest.of(thigh);
    const Sole& sole = physique.feet[side].sole;
    const Mat3 own = rest.rotationSpace(top) * top.rigged().rotation;
    return {
        {Property::IkOffset,
         toEuler(physique.facing * anatomical(foot).conjugate() * rest.worldTurn(rest.of(limb.tip)), EulerOrder::Xyz)},
        {Property::IkToe, physique.facing * sole.toe},
        {Property::IkHeel, physique.facing * sole.heel},
        {Property::IkBend, (own.inverse() * (anatomical(thigh) * Vec3::UnitZ())).normalized()}};
}

void hangFromRoot(Document& document, NodeId control, NodeId root)
{
    if (const Affine world = restWorld(document, root);
        root != noNode && document.node(control).parent == noNode && isInvertible(world.linear())) {
        transformRest(document, control, world.inverse());
        document.editNode(control).parent = root;
    }
}

int shareWristTwist(Document& document, int clip, const Physique& physique)
{
    const WorldMotion& pose = physique.reference.pose;
    int count = 0;
    for (const int side : bothSides) {
        const auto [upper, lower, hand] = physique.map.arm(side);
        const Vec3 bone = pose[hand][0].place - pose[lower][0].place;
        std::map<NodeId, double> shares{{lower, 0}}; // What each joint's parent has taken already.
        for (const auto& [id, carrier] : pose.nodes) {
            const Vec3 offset = pose[id][0].place - pose[lower][0].place;
            const double along = offset.dot(bone) / bone.squaredNorm();
            const JointName name = readJointName(document.node(id).name);
            const bool liesOnBone =
                (offset - along * bone).norm() < 0.05 * bone.norm() && along > -0.05 && along < 0.95;
            if (!shares.contains(carrier) || document.isWithin(hand, id) || !liesOnBone || name.end
                || document.node(id).type != NodeType::Joint || !document.isEditable(id)) {
                continue;
            }
            shares[id] = std::max(along, 0.0);
            if (const double share = shares[id] - shares[carrier]; share > 0.05) {
                storeFromNowOn(document, clip, {id, Property::TwistSource}, scalarValue(hand));
                document.editNode(id).values.setNumber(Property::TwistShare, share);
                ++count;
            }
        }
    }
    return count;
}

} // namespace keyarc

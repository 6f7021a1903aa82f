#include "core/edit/rig/HumanoidRig.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/HumanoidLimbs.h"
#include "core/eval/rig/RestView.h"

namespace keyarc {
namespace {

/// `size` and `centre` are in the world's units, along the joint's anatomical axes.
void setShape(Document& document, const Physique& physique, NodeId id, ControlShape shape, const Vec3& size,
              const Vec3& centre)
{
    if (id == noNode || document.node(id).values.flag(Property::ControlShape)) {
        return;
    }
    const Affine world = restWorld(document, id);
    const double scale = std::cbrt(std::abs(world.linear().determinant()));
    // The root is no part of the body, and lies level at rest whatever the reference pose.
    const Quat axes =
        id == physique.map[HumanBone::Root] ? rigidOf(world).turn.conjugate() * physique.facing : physique.axes.at(id);
    PropertyValues& values = document.editNode(id).values;
    values.setNumber(Property::ControlShape, static_cast<int>(shape));
    values.setVector(Property::ControlSize, size / scale);
    values.setVector(Property::ControlCentre, axes * centre / scale);
    values.setVector(Property::ControlTurn, toEuler(axes, EulerOrder::Xyz));
}

void addShapes(Document& document, const Physique& physique)
{
    const Humanoid& map = physique.map;
    const auto apart = [&](NodeId a, NodeId b) {
        return (physique.reference.pose[a][0].place - physique.reference.pose[b][0].place).norm();
    };
    const double shoulders = apart(map.arm(leftSide)[0], map.arm(rightSide)[0]);
    const double waist = std::max(2.4 * apart(map.leg(leftSide)[0], map.leg(rightSide)[0]), 0.55 * physique.leg);
    const double chest = std::max(1.25 * shoulders, 0.85 * waist);
    const auto ring = [&](NodeId id, double width, double above) {
        setShape(document, physique, id, ControlShape::Ring, {width, 0, 0.8 * width}, above * Vec3::UnitY());
    };
    setShape(document, physique, map[HumanBone::Root], ControlShape::Arrow,
             Vec3(1, 0, 1) * std::max(1.2 * physique.leg, 1.7 * waist), Vec3::Zero());
    ring(map.hips(), waist, 0);
    ring(map.chest(), chest, 0);
    ring(map[HumanBone::Head], 0.65 * chest, 0.45 * chest);
    for (const int side : bothSides) {
        const FootShape& foot = physique.feet[side];
        const double length = 1.2 * (foot.tip.z() - foot.sole.heel.z());
        setShape(document, physique, map.leg(side)[2], ControlShape::Sole, {0.5 * length, 0, length},
                 (foot.tip + foot.sole.heel) / 2);
        const double hand = 0.45 * apart(map.arm(side)[1], map.arm(side)[2]);
        setShape(document, physique, map.arm(side)[2], ControlShape::Box, hand * Vec3(0.8, 0.5, 0.9),
                 0.4 * hand * outward(side));
    }
}

int addCurls(Document& document, const Physique& physique)
{
    int fingers = 0;
    for (const int side : bothSides) {
        for (int finger = 0; finger < fingerCount; ++finger) {
            const std::vector<NodeId> joints = physique.map.finger(side, finger);
            fingers += joints.empty() ? 0 : 1;
            for (const NodeId id : joints) {
                // A finger folds toward the palm, and a thumb across it.
                const Vec3 fold = finger == 0 ? Vec3(0, -0.6, -0.8) : Vec3(-Vec3::UnitY());
                PropertyValues& values = document.editNode(id).values;
                values.setVector(Property::CurlAxis, physique.axes.at(id) * outward(side).cross(fold));
                values.setNumber(Property::CurlShare, finger > 0 ? 1 : (id == joints.front() ? 0.2 : 0.5));
            }
        }
    }
    return fingers;
}

bool poses(const Clip& clip, const Physique& physique)
{
    const auto isPose = [&](const Address& address) {
        return infoOf(address.property).transform && physique.axes.contains(address.owner);
    };
    return std::ranges::any_of(clip.fixed | std::views::keys, isPose)
        || std::ranges::any_of(clip.stripAddresses(), isPose)
        || std::ranges::any_of(clip.channels | std::views::keys, isPose, &ChannelId::address);
}

/// Adding IK leaves other clips without it. This gives them the limb's controls, switched off where they have a pose.
void offerLimb(Document& document, int clip, const Limb& limb, bool inFk)
{
    if (linkOf(document, *document.clips[clip], limb.tip, Property::IkTarget) != noNode) {
        return;
    }
    AddressValues& fixed = document.clips[clip].edit().fixed;
    std::erase_if(fixed, [&](const auto& entry) {
        const auto [owner, property, index] = entry.first;
        return (owner == limb.tip && infoOf(property).topic == Topic::Ik)
            || (property == Property::Visible && (owner == limb.target || owner == limb.pole))
            || (property == Property::Stiffness && std::ranges::count(limb.joints, owner) > 0);
    });
    if (inFk) {
        fixed[{limb.tip, Property::IkBlend}] = scalarValue(0);
    }
}

} // namespace

Physique measureCharacter(const Document& document, int clip, const Humanoid& map)
{
    Document still = document;
    still.clips[clip].edit().end = still.clips[clip]->start;
    if (Physique physique = physiqueOf(document, map, sampleMotion(still, clip, map));
        !physique.reference.isFrame && (physique.restsOnFloor || !physique.isHuman())) {
        return physique;
    }
    WorldMotion motion = sampleMotion(document, clip, map);
    motion.transform({uprightTurnOf(document, map, motion)});
    return physiqueOf(document, map, motion);
}

bool ensureRootJoint(Document& document, Humanoid& map)
{
    const bool adds = map[HumanBone::Root] == noNode;
    if (adds) {
        const NodeId top = skeletonTop(document, map);
        const NodeId parent = document.node(top).parent;
        const Affine above = restWorld(document, parent);
        if (!isInvertible(above.linear())) {
            throw scaledToNothing(document.node(parent).name);
        }
        // It keeps its parent's axes, and its origin too if that is on the floor, so the keys below it keep their
        // numbers.
        const NodeId root = map[HumanBone::Root] = addNode(document, NodeType::Joint, "Root", parent);
        const Affine drop(Eigen::Translation3d(above.inverse() * onFloor(above.translation())));
        document.editNode(root).values.setNumber(Property::RotationMode, quaternionMode);
        // A top joint that undoes its parent's scale must find that same scale on the root.
        const auto inherits = document.node(top).values.choice<InheritScale>(Property::InheritScale);
        if (PropertyValues& values = document.editNode(root).values;
            inherits != InheritScale::Full && parent != noNode) {
            values.setNumber(Property::InheritScale, static_cast<int>(inherits));
            values.setVector(Property::Scale,
                             inherits == InheritScale::None ? document.node(parent).values.vector(Property::Scale)
                                                            : Vec3::Ones());
        }
        transformRest(document, root, drop);
        transformRest(document, top, drop.inverse());
        document.editNode(top).parent = root;
        for (int clip = 0; clip < std::ssize(document.clips) && parent == noNode; ++clip) {
            for (const Limb& limb : limbsOf(document, *document.clips[clip])) {
                document.isWithin(limb.tip, root) ? hangFromRoot(document, limb.target, root) : void();
            }
        }
    }
    storeHumanoid(document, map);
    return adds;
}

RiggedHumanoid rigHumanoid(Document& document, int clip, Humanoid map, Progress& progress)
{
    RiggedHumanoid rigged{.addedRoot = ensureRootJoint(document, map)};
    const Physique physique = measureCharacter(document, clip, map);
    if (!physique.isHuman()) {
        throw Error("Only a character with two arms that stands on two legs can be rigged. Use Add IK on each limb");
    }
    std::vector<bool> inFk;
    std::ranges::transform(document.clips, std::back_inserter(inFk),
                           [&](const auto& each) { return poses(*each, physique); });
    rigged.clipsInFk = static_cast<int>(std::ranges::count(inFk, true));

    // The controls are made in a clip of their own, at the rest pose, which is what later clips start from.
    const int blank = addClip(document, clip);
    for (const HumanBone upper : {HumanBone::UpperLeg, HumanBone::UpperArm}) {
        for (const int side : bothSides) {
            progress.report(rigged.limbs / 4.0);
            const auto limb = ensureLimb(document, blank, physique, upper, side);
            rigged.limbs += limb ? 1 : 0;
            // A foot that only follows its leg by a constraint would move as soon as that was added.
            for (int other = 0; limb && limb->tip == map.limb(upper, side)[2] && other < blank; ++other) {
                offerLimb(document, other, *limb, inFk[other]);
            }
        }
    }
    rigged.twists = shareWristTwist(document, blank, physique);
    document.clips.pop_back();
    for (int other = 0; other < blank; ++other) {
        if (!inFk[other]) {
            std::erase_if(document.clips[other].edit().fixed,
                          [](const auto& entry) { return entry.first.property == Property::TwistSource; });
        }
    }
    rigged.fingers = addCurls(document, physique);
    addShapes(document, physique);
    showBoneGroup(document, map, BoneGroup::Helpers, false);
    return rigged;
}

void showBoneGroup(Document& document, const Humanoid& map, BoneGroup group, bool shown)
{
    for (const auto& [id, own] : boneGroups(document, map)) {
        if (own == group && document.node(id).values.flag(Property::BoneShown) != shown) {
            document.editNode(id).values.setNumber(Property::BoneShown, shown ? 1 : 0);
        }
    }
}

} // namespace keyarc

#include "core/edit/motion/Retargeting.h"

#include "core/base/Error.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/HumanoidLimbs.h"
#include "core/eval/rig/RestView.h"
#include "core/humanoid/Touches.h"

#include <numeric>

namespace keyarc {
namespace {

/// Samples the source at the scene's rate, and stands it on the floor where the target stands, facing its way.
void readSource(Retargeted& result, const Document& from, const Humanoid& map, int clip, double rate,
                const Physique& target, const RetargetSettings& settings)
{
    WorldMotion motion = sampleMotion(from, clip, map, rate, Secondary::Flights);
    const Quat upright = settings.up ? Quat(uprightTurn(std::array{2, 3, 1}[static_cast<int>(*settings.up)]))
                                     : uprightTurnOf(from, map, motion);
    motion.transform({upright});
    result.uprighted = !upright.vec().isZero(1e-9);
    const int sample =
        std::clamp(static_cast<int>(std::lround(settings.referenceFrame / motion.step)), 0, motion.size() - 1);
    Physique physique = physiqueOf(from, map, motion, settings.reference, sample);
    if (legLengthOf(motion, map) < 0.2 * physique.leg) {
        throw Error("The source’s keys pull its joints together, so that its legs have no length");
    }
    // A frame of motion may face any way, so then the source's own axes count.
    const Quat turn = target.facing * (physique.reference.isFrame ? Quat::Identity() : physique.facing.conjugate());
    const Vec3 start = onFloor(seatOf(motion, map, 0));
    const Vec3 home = physique.restsOnFloor ? onFloor(seatOf(physique.reference.pose, map, 0)) : Vec3::Zero();
    Vec3 origin = (start - home).norm() < 0.5 * physique.leg ? home : start;
    origin.y() = physique.isHuman() ? floorLevelOf(physique, motion) : 0;
    const Vec3 place = target.reference.isRest ? onFloor(seatOf(target.reference.pose, target.map, 0)) : Vec3::Zero();
    motion.transform(Rigid{turn, place * physique.leg / target.leg} * Rigid{.place = -origin});
    result.source = {std::move(physique), std::move(motion)};
}

/// A new clip has the IK that the character was rigged with. Limbs that are keyed on their joints are switched to FK.
void switchToFk(Document& document, int clip, const Humanoid& map)
{
    for (const Limb& limb : limbsOf(document, *document.clips[clip])) {
        if (document.isWithin(limb.tip, map.hips())) {
            holdInClip(document, clip, {{{limb.tip, Property::IkBlend}, scalarValue(0)}});
        }
    }
}

/// Plans every joint that the motion turns on its parent.
void planJoints(KeyingPlan& plan, const WorldMotion& rest, const WorldMotion& motion)
{
    for (const auto& [id, carrier] : motion.nodes) {
        const Quat still = rest.relativeTo(carrier, id).front().turn;
        if (std::ranges::any_of(motion.relativeTo(carrier, id),
                                [&](const Rigid& at) { return std::abs(at.turn.dot(still)) < 1 - 1e-10; })) {
            plan.nodes[id] = {};
        }
    }
}

int bakedChannelsOf(const Document& document, const Humanoid& map)
{
    int channels = 3;
    for (const NodeId id : map.mapped()) {
        channels += document.node(id).values.usesEuler() ? 3 : 1;
    }
    return channels;
}

KeyList keysOnEverySample(CurveKind kind, const KeyList::Times& times, std::span<const double> numbers)
{
    return {kind, times, numbers, std::array{KeyShape{Interpolation::Linear}}};
}

} // namespace

Retargeted retarget(Document& document, const Physique& target, const Document& from, const Humanoid& source, int clip,
                    const RetargetSettings& settings, Progress& progress)
{
    const Humanoid& map = target.map;
    if (std::ranges::count_if(map.mapped(), [&](NodeId id) { return source[map.boneOf(id)] != noNode; }) < 2) {
        throw Error("The two maps have no bone in common but the hips. Map more bones in the Humanoid panel");
    }
    Retargeted result;
    readSource(result, from, source, clip, document.fps, target, settings);
    const Performance& theirs = result.source;
    const Clip& original = *from.clips[clip];
    Clip added{.name = original.name, .start = 0, .end = theirs.motion.size() - 1.0};
    for (const auto& [frame, marker] : original.markers) {
        added.markers[std::round((frame - original.start) / theirs.motion.step)] = marker;
    }
    result.clip = appendClip(document, added);
    switchToFk(document, result.clip, map);

    WorldMotion rest{.nodes = nodesOfCharacter(document, *document.clips[result.clip], map)};
    const Pose restPlaces = restPose(document);
    std::ranges::for_each(
        rest.nodes, [&](const CarriedNode& node) { rest.tracks[node.id] = {rigidOf(restPlaces.of(node.id).world)}; });
    WorldMotion motion = transferMotion(from, theirs, document, target, rest, settings.transfer);
    KeyingPlan plan = planFor(target, settings.tolerance, false);
    const bool human = target.isHuman() && theirs.physique.isHuman();
    if (human && settings.transfer.hipHeight != 0) {
        raiseHips(target, motion, std::vector(motion.size(), settings.transfer.hipHeight * target.leg));
    }
    if (human && settings.contacts) {
        result.touches = keepTouches(theirs, target, motion);
    }
    result.bakedKeys = bakedChannelsOf(document, map) * motion.size();
    planJoints(plan, rest, motion);
    plan.nodes[map.hips()] = {.moves = true};
    const Footfalls footfalls = human ? findFootfalls(theirs.physique, theirs.motion) : Footfalls();
    if (human && settings.contacts) {
        result.keyed = plantAndKeyCharacter(document, result.clip, target, motion, footfalls, plan, progress, true);
    } else {
        for (const auto& [id, carrier] : motion.nodes) {
            if (carrier != document.node(id).parent) {
                holdInClip(document, result.clip,
                           {{{id, Property::PositionSource}, scalarValue(noNode)},
                            {{id, Property::RotationSource}, scalarValue(noNode)}});
            }
        }
        result.keyed.keys = keyCharacter(document, result.clip, target, motion, plan, progress);
    }
    if (human) {
        shareWristTwist(document, result.clip, target);
        const WorldMotion played = sampleMotion(document, result.clip, map);
        result.limbError = limbErrorOf(theirs, map, played);
        result.slide = slideOf(target, played, footfalls);
    }
    return result;
}

void showSourceBeside(Document& document, const Physique& target, const Retargeted& result)
{
    const auto& [physique, motion] = result.source;
    const double scale = target.leg / physique.leg;
    const WorldMotion& pose = target.reference.pose;
    double width = target.leg;
    for (const NodeId id : target.map.mapped()) {
        width = std::max(width, onFloor(pose[id][0].place - pose[target.map.hips()][0].place).norm());
    }
    const NodeId stage = addNode(document, NodeType::Empty, "Source");
    document.editNode(stage).values.setVector(Property::Position, target.facing * Vec3(-1.6 * width, 0, 0));
    std::vector<double> frames(motion.size());
    std::iota(frames.begin(), frames.end(), 0);
    const KeyList::Times times = KeyList::shareTimes(frames);
    std::map<NodeId, NodeId> copies;
    for (const auto& [id, carrier] : motion.nodes) {
        const bool top = id == physique.map.hips();
        if (!top && !copies.contains(carrier)) {
            continue;
        }
        const NodeId copy = copies[id] =
            addNode(document, NodeType::Joint, "Source joint", top ? stage : copies[carrier]);
        document.editNode(copy).values.setNumber(Property::RotationMode, quaternionMode);
        const RigidTrack local = motion.relativeTo(top ? noNode : carrier, id);
        ChannelMap& channels = document.clips[result.clip].edit().channels;
        std::vector<double> numbers;
        std::ranges::for_each(
            local, [&](const Rigid& at) { std::ranges::copy(at.turn.coeffs(), std::back_inserter(numbers)); });
        channels[{{copy, Property::Orientation}}] = {{keysOnEverySample(CurveKind::Rotation, times, numbers)}};
        for (int axis = 0; axis < 3; ++axis) {
            numbers.clear();
            std::ranges::transform(local, std::back_inserter(numbers),
                                   [&](const Rigid& at) { return scale * at.place[axis]; });
            channels[{{copy, Property::Position, axis}}] = {{keysOnEverySample(CurveKind::Scalar, times, numbers)}};
        }
    }
}

bool areOneSkeleton(const Document& a, const Humanoid& first, const Document& b, const Humanoid& second)
{
    const auto bare = [](const QString& name) { return name.section(':', -1).replace(' ', '_').toCaseFolded(); };
    const std::array rests{restPose(a), restPose(b)};
    // A bone in metres, in the axes of the joint that turns it.
    const auto boneOf = [](const Pose& rest, NodeId id) {
        const Rigid above = rigidOf(rest.hierarchyWorld(rest.of(id)));
        return Vec3(above.inverse() * rest.of(id).origin() * rest.document->unit());
    };
    // A map that was edited by hand may lack a knee.
    const NodeId knee = first.leg(leftSide)[1] != noNode ? first.leg(leftSide)[1] : first.leg(rightSide)[1];
    const double leg = knee == noNode ? 1 : boneOf(rests[0], knee).norm() * 2;
    return std::ranges::all_of(first.mapped(), [&](NodeId id) {
        const HumanBone bone = first.boneOf(id);
        const NodeId other = second[bone];
        if (other == noNode || bone >= HumanBone::Root) {
            return true;
        }
        const bool rigid = id != first.hips() && a.isWithin(id, first.hips());
        return bare(a.node(id).name) == bare(b.node(other).name)
            && (!rigid || (boneOf(rests[0], id) - boneOf(rests[1], other)).norm() < 0.01 * leg);
    });
}

} // namespace keyarc

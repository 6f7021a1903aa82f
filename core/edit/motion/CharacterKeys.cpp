#include "core/edit/motion/CharacterKeys.h"

#include "core/edit/clips/Timing.h"
#include "core/edit/motion/LegKeys.h"
#include "core/edit/rig/HumanoidLimbs.h"
#include "core/eval/Track.h"
#include "core/humanoid/Touches.h"

namespace keyarc {
namespace {

GroundedFoot middleRoundOf(GroundedFoot foot, int period)
{
    const auto cut = [&](auto& samples) { samples = {samples.begin() + period, samples.begin() + 2 * period + 1}; };
    cut(foot.flat);
    cut(foot.roll);
    cut(foot.pivot);
    std::ranges::for_each(foot.stances, [&](SampleSpan& span) { span = {span.first - period, span.last - period}; });
    return foot;
}

} // namespace

KeyingPlan planFor(const Physique& physique, double tolerance, bool cyclic)
{
    return {.tolerance = {tolerance * physique.leg, 110 * tolerance}, .cyclic = cyclic};
}

void planKeyedNodes(KeyingPlan& plan, const Document& document, int clip, const WorldMotion& motion)
{
    const Clip& own = *document.clips[clip];
    for (const Limb& limb : limbsOf(document, own)) {
        if (const Address blend{limb.tip, Property::IkBlend};
            !own.animates(blend) && fixedValue(document, own, blend).x() == 1) {
            plan.solved.insert(limb.joints.begin(), limb.joints.end());
        }
    }
    for (const NodeId id : motion.tracks | std::views::keys) {
        const auto isKeyed = [&](std::initializer_list<Property> wanted) {
            return std::ranges::any_of(own.channels.ofNode(id), [&](const auto& entry) {
                return std::ranges::count(wanted, entry.first.address.property) > 0;
            });
        };
        const bool turns = isKeyed({Property::Rotation, Property::Orientation, Property::Axis, Property::Angle});
        if ((turns || isKeyed({Property::Position})) && !plan.solved.contains(id)) {
            plan.nodes[id].turns = turns;
        }
    }
}

std::vector<NodeId> bodyMovers(const Document& document, int clip, const Humanoid& map, const WorldMotion& motion)
{
    std::vector<NodeId> movers{map.hips()};
    for (const Limb& limb : limbsOf(document, *document.clips[clip])) {
        std::ranges::copy_if(std::array{limb.target, limb.pole}, std::back_inserter(movers), [&](NodeId id) {
            return motion.tracks.contains(id) && !document.isWithin(id, map.hips());
        });
    }
    return movers;
}

void moveBody(WorldMotion& motion, KeyingPlan& plan, std::span<const NodeId> movers,
              const std::function<Rigid(int)>& change)
{
    std::map<NodeId, RigidTrack> moved;
    for (const NodeId id : movers) {
        RigidTrack& track = moved[id] = motion[id];
        NodeKeying& keying = plan.nodes.try_emplace(id, NodeKeying{.turns = false}).first->second;
        keying.moves = true;
        for (int sample = 0; sample < motion.size(); ++sample) {
            const Rigid own = change(sample);
            track[sample] = own * track[sample];
            keying.turns = keying.turns || !own.turn.vec().isZero(0);
        }
    }
    motion.replace(moved);
}

int keyCharacter(Document& document, int clip, const Physique& physique, const WorldMotion& motion, KeyingPlan plan,
                 Progress& progress)
{
    for (const auto& [id, carrier] : motion.nodes) {
        if (carrier != document.node(id).parent && !plan.solved.contains(id)) {
            plan.nodes[id] = {.moves = true};
        }
    }
    constexpr double digitSlack = 3;
    for (const int side : bothSides) {
        for (int digit = 0; digit < fingerCount * fingerJoints; ++digit) {
            if (const auto keying = plan.nodes.find(physique.map[sided(HumanBone::FirstFinger + digit, side)]);
                keying != plan.nodes.end()) {
                keying->second.angleSlack = digitSlack;
            }
        }
    }
    return keyMotion(document, clip, motion, plan, progress);
}

KeyedCharacter plantAndKeyCharacter(Document& document, int clip, const Physique& physique, WorldMotion motion,
                                    const Footfalls& footfalls, KeyingPlan plan, Progress& progress, bool liftsArms)
{
    const Outlines outlines(document, physique.map);
    std::array<GroundedFoot, 2> feet = groundFeet(physique, outlines, motion, footfalls);
    if (liftsArms) {
        keepArmsAboveFloor(physique, outlines, motion);
    }
    if (const int period = (motion.size() - 1) / 3; plan.cyclic) {
        motion = motion.part(period, 2 * period);
        std::ranges::for_each(feet, [&](GroundedFoot& foot) { foot = middleRoundOf(foot, period); });
    }
    plan.nodes.try_emplace(physique.map.hips(), NodeKeying{.turns = false}).first->second.moves = true;
    KeyedCharacter keyed;
    for (const int side : bothSides) {
        if (physique.feet[side].bends) {
            // The toes share their tolerance with the IK target that turns them.
            plan.nodes[physique.map[sided(HumanBone::Toes, side)]] = {.angleSlack = 0.5};
        }
        if (const auto limb = ensureLimb(document, clip, physique, HumanBone::UpperLeg, side)) {
            const KeyedCharacter leg = keyLeg(document, clip, physique, side, *limb, feet[side], motion, plan);
            keyed = {keyed.keys + leg.keys, keyed.plants + leg.plants};
        } else {
            std::ranges::for_each(physique.map.leg(side), [&](NodeId id) { plan.nodes[id] = {.slack = 0.1}; });
        }
    }
    keyed.keys += keyCharacter(document, clip, physique, motion, plan, progress);
    return keyed;
}

void setCycleOf(Document& document, int clip, const Physique& physique, const WorldMotion& motion)
{
    const auto gainOf = [&](NodeId id) { return Vec3(motion[id].back().place - motion[id].front().place); };
    const Vec3 travel = gainOf(physique.map.hips());
    Cycle cycle;
    for (const NodeId id : nodesDownTo(document, noNode, physique.map.hips())) {
        if (cycle.root == noNode && travel.norm() > 1e-3 * physique.leg
            && gainOf(id).dot(travel) > travel.squaredNorm() / 2) {
            document.clips[clip].edit().cycle.reset();
            const Vec3 own = measuredRootMotion(*document.clips[clip], id);
            cycle = {id, (own.array().abs() < 1e-6 * own.norm()).select(0.0, own)};
        }
    }
    setCycle(document, clip, cycle);
}

} // namespace keyarc

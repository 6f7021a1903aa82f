#include "core/edit/motion/LegKeys.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/rig/HumanoidLimbs.h"
#include "core/eval/Track.h"
#include "core/eval/rig/RestView.h"
#include "core/humanoid/LimbReach.h"

namespace keyarc {
namespace {

constexpr double kneeShare = 0.9; // Of the tolerance, for each thing that moves a knee.

/// Near a straight leg, a small error in its length is a large one at the knee. This measures the latter.
class KneeGauge {
public:
    KneeGauge(const WorldMotion& motion, const std::array<NodeId, 3>& joints, double tolerance)
        : m_lengths(motion, joints, 0)
        , m_tolerance(tolerance)
    {
        std::ranges::transform(motion[joints[2]], motion[joints[0]], std::back_inserter(m_lines),
                               [](const Rigid& ankle, const Rigid& hip) -> Vec3 { return ankle.place - hip.place; });
    }

    /// For an ankle that is off by `shift`, relative to its hip.
    [[nodiscard]] double errorOf(int sample, const Vec3& shift) const
    {
        const double span = (m_lines[sample] + shift).norm();
        const double exact = m_lines[sample].norm();
        const double beyond = std::max(span - std::max(m_lengths.upper + m_lengths.lower, exact), 0.0);
        const double bend = m_lengths.middleAt(exact).y();
        // A knee that is nearly straight gets less, or it could be seen to snap.
        const double allowed = std::clamp(0.06 * bend, 0.3 * m_tolerance, m_tolerance);
        return (std::abs(m_lengths.middleAt(span).y() - bend) + 20 * beyond) / allowed;
    }

private:
    LimbLengths m_lengths;
    double m_tolerance;
    std::vector<Vec3> m_lines;
};

/// Keys one leg's controls, and makes its plants.
class LegKeyer {
public:
    LegKeyer(Document& document, int clip, const Physique& physique, int side, Limb limb, WorldMotion& motion,
             KeyingPlan& plan)
        : m_document(document)
        , m_clip(clip)
        , m_physique(physique)
        , m_side(side)
        , m_joints(physique.map.leg(side))
        , m_limb(std::move(limb))
        , m_motion(motion)
        , m_plan(plan)
        , m_gauge(std::make_shared<KneeGauge>(motion, m_joints, kneeShare * plan.tolerance.distance))
    {
    }

    /// The foot's stances may run past the motion's ends, where it is cyclic.
    KeyedCharacter key(const GroundedFoot& foot)
    {
        requireEditable(m_document, m_clip, m_limb.tip);
        holdSettings();
        planTarget(foot);
        planPole();
        const auto before = m_plan.nodes[m_physique.map.hips()].check;
        const RigidTrack hips = m_motion[m_physique.map.hips()];
        const Vec3 socket = hips[0].inverse() * m_motion[m_joints[0]][0].place;
        m_plan.nodes[m_physique.map.hips()].check = [=, gauge = m_gauge](int sample, const Rigid& played) {
            return std::max(before ? before(sample, played) : 0,
                            gauge->errorOf(sample, hips[sample] * socket - played * socket));
        };
        return {keyRoll(foot), addPlants(foot)};
    }

private:
    void hold(const AddressValues& values) { holdInClip(m_document, m_clip, values); }

    /// The joints' own pose is a bent knee, from which IK always finds the right side.
    void holdSettings()
    {
        for (const auto& [property, vector] : footSettings(m_document, m_physique, m_side, m_limb)) {
            hold(vectorValues(m_limb.tip, property, vector));
        }
        hold({{{m_limb.tip, Property::IkBlend}, scalarValue(1)},
              {{m_limb.tip, Property::IkRotation}, scalarValue(1)},
              {{m_limb.tip, Property::IkSoft}, scalarValue(0)},
              {{m_limb.tip, Property::IkStretch}, scalarValue(0)}});
        const Pose rest = restPose(m_document);
        std::vector<NodeId> solved = m_limb.joints;
        solved.insert(solved.end(), {m_limb.tip, m_joints[2]});
        for (const NodeId id : solved) {
            requireEditable(m_document, m_clip, id);
            m_plan.nodes.erase(id);
            m_plan.solved.insert(id);
            Quat turn = m_document.node(id).values.rotation();
            if (id == m_joints[1]) {
                const Quat thigh = rigidOf(rest.of(m_joints[0]).world).turn * m_physique.axes.at(m_joints[0]);
                const Quat bent = thigh * turnAbout(Vec3::UnitX(), 20) * m_physique.axes.at(id).conjugate();
                turn = rest.rotationFor(
                    rest.of(id), bent * rigidOf(rest.of(id).world).turn.conjugate() * rest.worldTurn(rest.of(id)));
            }
            hold(turnValues(m_document, {m_clip}, id, turn));
            holdOrPlanPosition(id);
        }
    }

    /// IK only turns a joint. One that also slides on its parent, as a cartoon's thigh or shin may, goes on doing so.
    void holdOrPlanPosition(NodeId id)
    {
        const NodeId parent = m_document.node(id).parent;
        if (std::ranges::count(m_motion.nodes, std::pair(id, parent),
                               [](const CarriedNode& node) { return std::pair(node.id, node.carrier); })
            > 0) {
            const RigidTrack local = m_motion.relativeTo(parent, id);
            if (std::ranges::any_of(local, [&](const Rigid& at) {
                    return (at.place - local[0].place).norm() > 0.1 * m_plan.tolerance.distance;
                })) {
                m_plan.nodes[id] = {.turns = false, .moves = true, .slack = 0.3};
                return;
            }
        }
        for (const Address& address : m_document.addressesOf(id, Property::Position)) {
            hold({{address, playedValue(m_document, *m_document.clips[m_clip], address, m_motion.start)}});
        }
    }

    /// A control that was just made is not in the motion yet, and nor, perhaps, are the nodes above it.
    void setTrack(NodeId id, RigidTrack track)
    {
        for (NodeId above = m_document.node(id).parent; above != noNode; above = m_document.node(above).parent) {
            m_motion.tracks.try_emplace(above, m_motion.size(), rigidOf(restWorld(m_document, above)));
        }
        m_motion.tracks[id] = std::move(track);
    }

    [[nodiscard]] Rigid targetOn(const Rigid& flat) const
    {
        return {flat.turn * m_physique.facing.conjugate(), flat.place};
    }

    void planTarget(const GroundedFoot& foot)
    {
        RigidTrack track;
        std::ranges::transform(foot.flat, std::back_inserter(track), [&](const Rigid& flat) { return targetOn(flat); });
        NodeKeying& keying = m_plan.nodes[m_limb.target] = {.moves = true, .slack = 0.6};
        for (const auto [first, last] : foot.stances) {
            if (last > 0 && first < m_motion.size() - 1) {
                keying.holds.push_back({std::max(first, 0), std::min(last, m_motion.size() - 1)});
            }
        }
        keying.check = [track, gauge = m_gauge](int sample, const Rigid& played) {
            return gauge->errorOf(sample, played.place - track[sample].place);
        };
        setTrack(m_limb.target, track);
    }

    /// Only a pole's distance from the plane of the leg matters.
    void planPole()
    {
        if (m_limb.pole == noNode) {
            return;
        }
        RigidTrack track(m_motion.size());
        std::vector<Vec3> normals;
        for (int sample = 0; sample < m_motion.size(); ++sample) {
            const Vec3 hip = m_motion[m_joints[0]][sample].place;
            const Vec3 ankle = m_motion[m_joints[2]][sample].place;
            const Vec3 ahead = bendDirection(m_physique, m_motion, m_joints, Vec3::UnitZ(), sample);
            track[sample].place = (hip + ankle) / 2 + m_physique.leg * ahead;
            normals.push_back(ahead.cross(ankle - hip).normalized());
        }
        const double allowed = m_physique.leg * toRadians(m_plan.tolerance.degrees);
        m_plan.nodes[m_limb.pole] = {.turns = false,
                                     .moves = true,
                                     .slack = 0.1 * m_physique.leg / m_plan.tolerance.distance,
                                     .check = [=](int sample, const Rigid& played) {
                                         return std::abs(normals[sample].dot(played.place - track[sample].place))
                                             / allowed;
                                     }};
        setTrack(m_limb.pole, track);
    }

    int keyRoll(const GroundedFoot& foot)
    {
        const Sole sole = m_physique.feet[m_side].sole;
        const double degrees = m_plan.tolerance.degrees;
        std::vector<bool> stands(foot.roll.size());
        for (const auto [first, last] : foot.stances) {
            std::fill(stands.begin() + std::clamp(first, 0, m_motion.size()),
                      stands.begin() + std::clamp(last + 1, 0, m_motion.size()), true);
        }
        const auto rollError = [&](int sample, double roll) {
            // A roll of the wrong sign lifts the end of the foot that should be down.
            if (stands[sample] && roll * foot.roll[sample] <= 0 && std::abs(roll) > 0.05) {
                return std::max(std::abs(roll) / 0.05, std::abs(roll - foot.roll[sample]) / degrees);
            }
            const Vec3 shift = rollOf(sole, roll, foot.pivot[sample]).place
                - rollOf(sole, foot.roll[sample], foot.pivot[sample]).place;
            return std::max(std::abs(roll - foot.roll[sample]) / degrees,
                            m_gauge->errorOf(sample, foot.flat[sample].turn * shift));
        };
        // A pivot that changes while the foot is on its heel drags the heel.
        const auto pivotError = [&](int sample, double pivot) {
            const double lowest = *std::min_element(foot.roll.begin() + std::max(sample - 1, 0),
                                                    foot.roll.begin() + std::min(sample + 2, m_motion.size()));
            return std::abs(pivot - foot.pivot[sample]) / (lowest < 0 ? 0.05 : degrees);
        };
        return keyNumbers(m_document, m_clip, {m_limb.tip, Property::IkRoll}, m_motion, foot.roll, rollError,
                          m_plan.cyclic)
            + keyNumbers(m_document, m_clip, {m_limb.tip, Property::IkPivot}, m_motion, foot.pivot, pivotError,
                         m_plan.cyclic);
    }

    int addPlants(const GroundedFoot& foot)
    {
        std::vector<Plant>& plants = m_document.clips[m_clip].edit().plants;
        std::erase_if(plants, [&](const Plant& plant) { return plant.node == m_limb.tip; });
        const auto before = plants.size();
        const int end = m_motion.size() - 1;
        for (auto [first, last] : foot.stances) {
            if (first <= 0 && last >= end) {
                first = 0;
                last = end;
            }
            // In a cycle, one that starts before the range is a repeat of one that starts within it.
            if (first >= 0 && (first < end || !m_plan.cyclic)) {
                const Rigid footprint = targetOn(foot.flat[first]);
                // It needs no eases, since the keys lead to the footprint.
                plants.push_back({m_limb.tip, m_motion.frame(first), m_motion.frame(std::min(last, first + end)), 0, 0,
                                  footprint.place, footprint.turn.coeffs()});
            }
        }
        return static_cast<int>(plants.size() - before);
    }

    Document& m_document;
    int m_clip;
    const Physique& m_physique;
    int m_side;
    std::array<NodeId, 3> m_joints;
    Limb m_limb;
    WorldMotion& m_motion;
    KeyingPlan& m_plan;
    std::shared_ptr<const KneeGauge> m_gauge;
};

} // namespace

KeyedCharacter keyLeg(Document& document, int clip, const Physique& physique, int side, const Limb& limb,
                      const GroundedFoot& foot, WorldMotion& motion, KeyingPlan& plan)
{
    return LegKeyer(document, clip, physique, side, limb, motion, plan).key(foot);
}

} // namespace keyarc

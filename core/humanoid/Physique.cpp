#include "core/humanoid/Physique.h"

#include "core/base/Error.h"
#include "core/eval/rig/RestView.h"
#include "core/eval/rig/Soles.h"
#include "core/humanoid/Signals.h"

namespace keyarc {
namespace {

/// `axes` turned about its `own` direction, so that its `side` direction lies toward `toward`.
Quat rolledToward(const Quat& axes, const Vec3& own, const Vec3& side, const Vec3& toward)
{
    return Eigen::AngleAxisd(angleAbout(axes * own, axes * side, toward), axes * own) * axes;
}

class Measurer {
public:
    Measurer(const Document& document, const WorldMotion& motion, Physique& physique)
        : m_document(document)
        , m_motion(motion)
        , m_physique(physique)
        , m_map(physique.map)
        , m_pose(physique.reference.pose)
    {
    }

    void measureLimbs()
    {
        const Pose posed = referenceAsPose();
        if (m_physique.reference.isFrame) {
            squareTrunk();
        }
        for (const int side : bothSides) {
            measureLimb(m_map.leg(side), -Vec3::UnitY(), -Vec3::UnitZ());
            measureHand(side, measureLimb(m_map.arm(side), outward(side), Vec3::UnitZ()));
            measureFoot(side, posed);
        }
    }

private:
    [[nodiscard]] Vec3 at(NodeId id) const { return m_pose[id].front().place; }
    void setAxes(NodeId id, const Quat& anatomical)
    {
        m_physique.axes[id] = m_pose[id].front().turn.conjugate() * anatomical;
    }

    /// The rest pose, with the character moved into its reference pose, so that its meshes can be measured there.
    [[nodiscard]] Pose referenceAsPose() const
    {
        Pose pose = restPose(m_document);
        std::vector<Affine> moves(pose.nodes.size(), Affine::Identity());
        for (const int index : parentsFirst(m_document)) {
            NodePose& node = pose.nodes[index];
            if (const auto track = m_pose.tracks.find(node.node->id); track != m_pose.tracks.end()) {
                moves[index] = affineOf(track->second.front() * rigidOf(node.world).inverse());
            } else if (node.parent >= 0) {
                moves[index] = moves[node.parent];
            }
            node.world = moves[index] * node.world;
        }
        return pose;
    }

    /// No frame of motion is quite at ease. The trunk's lean is taken as motion, the hips and the chest are squared to
    /// the
    /// limbs that they carry, and the joints above the chest count from their mean turn on it.
    void squareTrunk()
    {
        const Vec3 yoke = (at(m_map.arm(leftSide)[0]) + at(m_map.arm(rightSide)[0])) / 2;
        const Quat leaning = aimedAlong(m_physique.facing, Vec3::UnitY(), yoke - seatOf(m_pose, m_map, 0));
        setAxes(m_map.hips(), leaning);
        std::ranges::for_each(nodesDownTo(m_document, m_map.hips(), m_map.chest()),
                              [&](NodeId id) { setAxes(id, leaning); });

        for (const auto& [id, upper] :
             {std::pair(m_map.hips(), HumanBone::UpperLeg), {m_map.chest(), HumanBone::UpperArm}}) {
            Vec3 across = Vec3::Zero();
            for (int sample = 0; sample < m_motion.size(); ++sample) {
                across += m_motion[id][sample].turn.conjugate()
                    * (m_motion[m_map[upper]][sample].place - m_motion[m_map[sided(upper, rightSide)]][sample].place);
            }
            m_physique.axes[id] = aimedAlong(m_physique.axes[id], Vec3::UnitX(), across);
        }
        std::vector<NodeId> above = nodesDownTo(m_document, m_map.chest(), m_map[HumanBone::Head]);
        above.insert(above.end(), {m_map[HumanBone::Shoulder], m_map[sided(HumanBone::Shoulder, rightSide)]});
        std::erase(above, noNode);
        for (const NodeId id : above) {
            Vec4 sum = Vec4::Zero();
            for (int sample = 0; sample < m_motion.size(); ++sample) {
                const Quat own =
                    m_motion[id][sample].turn.conjugate() * m_physique.anatomical(m_motion, m_map.chest(), sample);
                sum += alignedWith(own, m_physique.axes[id]).coeffs();
            }
            m_physique.axes[id] = Quat(sum).normalized();
        }
    }

    /// In a T-pose the limb lies along `along`, and its lower bone folds toward `fold`. Returns that bone's axes.
    Quat measureLimb(const std::array<NodeId, 3>& joints, const Vec3& along, const Vec3& fold)
    {
        constexpr double clearBend = 0.5; // The sine of an angle at which the bend shows the hinge.
        const auto [top, middle, end] = joints;
        const auto hingeIn = [&](const WorldMotion& motion, int sample) {
            const Vec3 upper = motion[joints[1]][sample].place - motion[joints[0]][sample].place;
            const Vec3 lower = motion[joints[2]][sample].place - motion[joints[1]][sample].place;
            return Vec3(motion[joints[0]][sample].turn.conjugate() * upper.normalized().cross(lower.normalized()));
        };
        Vec3 hinge = hingeIn(m_pose, 0);
        // A frame of motion may have the limb twisted any way, so the hinge is found from all of them.
        for (int sample = 0; m_physique.reference.isFrame && sample < m_motion.size(); ++sample) {
            hinge += hingeIn(m_motion, sample);
        }
        Quat upper = aimedAlong(m_physique.facing, along, at(middle) - at(top));
        if (hinge.norm() > clearBend) {
            upper = rolledToward(upper, along, along.cross(fold), m_pose[top].front().turn * hinge);
        }
        const Quat lower = aimedAlong(upper, along, at(end) - at(middle));
        setAxes(top, upper);
        setAxes(middle, lower);
        return lower;
    }

    void measureHand(int side, Quat axes)
    {
        const NodeId hand = m_map.arm(side)[2];
        const auto knuckle = [&](int finger) { return m_map[fingerBone(side, finger, 0)]; };
        const NodeId outer = knuckle(4) != noNode ? knuckle(4) : knuckle(3);
        const auto areApart = [&](NodeId a, NodeId b) {
            return a != noNode && b != noNode && (at(a) - at(b)).norm() > 0.01 * m_physique.leg;
        };
        if (areApart(knuckle(2), hand) && m_document.isWithin(knuckle(2), hand)) {
            axes = aimedAlong(axes, outward(side), at(knuckle(2)) - at(hand));
        }
        if (areApart(knuckle(1), outer)) {
            axes = rolledToward(axes, outward(side), Vec3::UnitZ(), at(knuckle(1)) - at(outer));
        }
        setAxes(hand, axes);
        for (int finger = 0; finger < fingerCount; ++finger) {
            const std::vector<NodeId> joints = m_map.finger(side, finger);
            Quat own = axes;
            for (std::size_t joint = 0; joint < joints.size(); ++joint) {
                // Thumbs differ too much for their directions to be compared, so theirs count from rest.
                if (finger > 0 && joint + 1 < joints.size()) {
                    own = aimedAlong(own, outward(side), at(joints[joint + 1]) - at(joints[joint]));
                }
                setAxes(joints[joint], own);
            }
        }
    }

    /// The samples on which the foot is at its lowest, and is not turning.
    [[nodiscard]] std::vector<int> flatSamples(int side) const
    {
        const RigidTrack& track = m_motion[m_map.leg(side)[2]];
        std::vector<double> own;
        std::vector<double> lower;
        for (int sample = 0; sample < m_motion.size(); ++sample) {
            own.push_back(track[sample].place.y());
            lower.push_back(std::min(own.back(), m_motion[m_map.leg(1 - side)[2]][sample].place.y()));
        }
        const double highest =
            std::min(quantile(own, 0.1) + 0.03 * m_physique.leg, quantile(lower, 0.2) + 0.1 * m_physique.leg);
        const int span = std::max(static_cast<int>(m_motion.rate / 20), 1);
        std::vector<int> flat;
        for (int sample = 0; sample + span < m_motion.size(); ++sample) {
            if (own[sample] < highest
                && degreesBetween(track[sample].turn, track[sample + span].turn) * m_motion.rate / span < 40) {
                flat.push_back(sample);
            }
        }
        // A foot that is about to land may be as low and as steady, but is faster.
        std::ranges::stable_sort(flat, {},
                                 [&](int sample) { return (track[sample + span].place - track[sample].place).norm(); });
        flat.resize((flat.size() + 1) / 2);
        return flat;
    }

    void measureFoot(int side, const Pose& posed)
    {
        const double leg = m_physique.leg;
        const NodeId foot = m_map.leg(side)[2];
        const NodeId toes = m_map[sided(HumanBone::Toes, side)];
        const Quat turn = m_pose[foot].front().turn;
        const Vec3 ball = toes == noNode ? Vec3::Zero() : Vec3(at(toes) - at(foot));
        Quat axes = m_physique.facing;
        if (onFloor(ball).norm() > 0.04 * leg) {
            axes = turnAbout(Vec3::UnitY(), headingOf(ball));
        }
        const std::optional<Sole> measured = measuredSole(posed, foot, axes * Vec3::UnitZ());
        const double restHeight = at(foot).y();
        const bool onZero = m_physique.reference.isRest && restHeight >= 0
            && (measured ? std::abs(restHeight + measured->toe.y()) < 0.03 * leg : restHeight < 0.25 * leg);
        m_physique.restsOnFloor = onZero;

        // Captured skeletons often rest with their legs apart and their feet tilted, so the motion shows what is flat.
        Vec3 up = Vec3::Zero();
        std::vector<double> heights;
        for (const int sample : measured ? std::vector<int>() : flatSamples(side)) {
            up += turn * (m_motion[foot][sample].turn.conjugate() * Vec3::UnitY());
            heights.push_back(m_motion[foot][sample].place.y());
        }
        if (up.normalized().y() > 0.8) {
            axes = aimedAlong(axes, Vec3::UnitY(), up);
            axes = onFloor(ball).norm() > 0.04 * leg ? rolledToward(axes, Vec3::UnitY(), Vec3::UnitZ(), ball) : axes;
        }
        setAxes(foot, axes);
        const Vec3 joint = axes.conjugate() * ball;
        FootShape& shape = m_physique.feet[side];
        const double captured = heights.empty() ? 0 : quantile(heights, 0.5);
        if (onZero || measured) {
            shape.height = onZero ? restHeight : -measured->toe.y();
        } else {
            shape.height = captured > 0.02 * leg && captured < 0.2 * leg
                ? captured
                : std::max(-joint.y(), 0.03 * leg) + 0.03 * leg;
        }
        const double length = measured ? onFloor(measured->toe).norm() : std::max(1.35 * joint.z(), 0.14 * leg);
        const double heel = measured ? std::max(-(axes.conjugate() * measured->heel).z(), 0.0) : 0.05 * leg;
        shape.bends = joint.z() > std::max(0.06 * leg, 0.4 * length) && joint.z() < length;
        shape.tip = {0, -shape.height, length};
        shape.back = {0, -shape.height, -heel};
        // A clown's shoe cannot lift a body onto its tip. It pivots under the ankle, and rolls too little to dig in.
        const double front = shape.bends ? joint.z() : (length < 0.45 * leg ? std::min(length, 0.3 * leg) : 0.04 * leg);
        const double rear = std::min(heel, std::max(0.15 * leg, shape.bends ? 0.9 * front : 0));
        shape.sole = {shape.bends ? joint : Vec3(0, -shape.height, front), {0, -shape.height, -rear}};
        const auto limitFor = [&](double overhang) { return toDegrees(0.015 * leg / std::max(overhang, 0.002 * leg)); };
        shape.mostRoll = {-limitFor(heel - rear), limitFor(shape.bends ? 0 : length - front)};
        if (toes != noNode) {
            setAxes(toes, axes);
        }
    }

    const Document& m_document;
    const WorldMotion& m_motion;
    Physique& m_physique;
    const Humanoid& m_map;
    const WorldMotion& m_pose;
};

} // namespace

Vec3 outward(int side)
{
    return side == leftSide ? Vec3::UnitX() : Vec3(-Vec3::UnitX());
}

Quat aimedAlong(const Quat& axes, const Vec3& own, const Vec3& direction)
{
    const Vec3 from = axes * own;
    return direction.isZero(0) ? axes : swingBetween(from, direction.normalized(), from.unitOrthogonal()) * axes;
}

Rigid Physique::foot(const WorldMotion& motion, int side, int sample) const
{
    const NodeId id = map.leg(side)[2];
    return {anatomical(motion, id, sample), motion[id][sample].place};
}

double Physique::soleHeight(const Rigid& foot, int side) const
{
    const FootShape& shape = feet[side];
    const Vec3& front = shape.bends ? shape.sole.toe : shape.tip;
    return std::min((foot * shape.back).y(), (foot * front).y() - front.y() - shape.height);
}

Physique physiqueOf(const Document& document, const Humanoid& map, const WorldMotion& motion, ReferenceChoice choice,
                    int sample)
{
    if (const QString fault = faultOf(document, map); !fault.isEmpty()) {
        throw Error(fault + ". Correct it in the body diagram");
    }
    Physique physique{map, referencePoseOf(document, map, motion, choice, sample)};
    const WorldMotion& pose = physique.reference.pose;
    physique.leg = legLengthOf(pose, map);
    if (!(physique.leg > 0) || !std::isfinite(physique.leg)) {
        throw Error(QString("The legs below “%1” have no length. Check the legs’ bones in the Humanoid panel")
                        .arg(document.node(map.hips()).name));
    }
    Vec3 across = Vec3::Zero();
    for (const HumanBone left : {HumanBone::UpperLeg, HumanBone::UpperArm}) {
        if (const NodeId right = map[sided(left, rightSide)]; map[left] != noNode && right != noNode) {
            across += (pose[map[left]][0].place - pose[right][0].place).normalized();
        }
    }
    physique.facing = turnAbout(Vec3::UnitY(), across.isZero(0) ? 0 : headingOf(across.cross(Vec3::UnitY())));
    for (const auto& [id, track] : pose.tracks) {
        physique.axes[id] = track.front().turn.conjugate() * physique.facing;
    }
    if (physique.isHuman()) {
        Measurer(document, motion, physique).measureLimbs();
    }
    return physique;
}

double floorLevelOf(const Physique& physique, const WorldMotion& motion)
{
    std::vector<double> heights(motion.size());
    for (int sample = 0; sample < motion.size(); ++sample) {
        heights[sample] = std::min(physique.soleHeight(physique.foot(motion, leftSide, sample), leftSide),
                                   physique.soleHeight(physique.foot(motion, rightSide, sample), rightSide));
    }
    const double low = quantile(heights, 0.1);
    // A character that rests on the floor, and hardly comes near it, is in the air for the whole clip.
    std::erase_if(heights, [&](double height) { return std::abs(height - low) > 0.04 * physique.leg; });
    const double level = quantile(heights, 0.5);
    const bool stands =
        std::ranges::count_if(heights, [&](double height) { return std::abs(height - level) < 0.01 * physique.leg; })
        > motion.size() / 4;
    return physique.restsOnFloor && level > 0.15 * physique.leg && !stands ? 0 : level;
}

} // namespace keyarc

#include "core/physics/Masses.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/eval/rig/Character.h"
#include "core/eval/surface/BodyParts.h"
#include "core/humanoid/Humanoid.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr double longestLeg = 3; // Metres.

double lengthOfLeg(const Pose& rest, const std::array<NodeId, 3>& leg)
{
    return (rest.of(leg[1]).origin() - rest.of(leg[0]).origin()).norm()
        + (rest.of(leg[2]).origin() - rest.of(leg[1]).origin()).norm();
}

Mass massAt(const NodePose& node, double kilograms, const Vec3& centre, double radius)
{
    const bool sound = isInvertible(node.world.linear());
    return {node.node->id, kilograms, sound ? Vec3(node.world.inverse() * centre) : Vec3::Zero(),
            sound ? radius * std::numbers::sqrt3 / node.world.linear().norm() : 0};
}

/// The shares and centres of the segments are de Leva's (1996), as means of men's and women's. The body weighs 70 kg
/// if its leg and its trunk add up to 1.35 m, and also if it is so large that the scene's unit must be wrong.
class HumanMasses {
public:
    HumanMasses(const Pose& rest, const Humanoid& map)
        : m_rest(rest)
        , m_map(map)
        , m_leg(lengthOfLeg(rest, map.leg(leftSide)))

    {
    }

    std::vector<Mass> all()
    {
        using enum HumanBone;
        const Vec3 seat = (at(m_map.leg(0)[0]) + at(m_map.leg(1)[0])) / 2;
        const Vec3 trunk = (at(m_map.arm(0)[0]) + at(m_map.arm(1)[0])) / 2 - seat;
        for (const auto& [share, height] :
             {std::pair(0.1182, 0.12), std::pair(0.1549, 0.48), std::pair(0.1570, 0.84)}) {
            add(spineJointAt(seat + height * trunk, trunk), share, seat + height * trunk, 0.115);
        }
        const NodeId head = m_map[Head] != noNode ? m_map[Head] : m_map.chest();
        add(head, 0.0681, (m_map[Head] != noNode ? at(head) : Vec3(seat + 1.3 * trunk)) + 0.1 * trunk, 0.08);
        for (const int side : bothSides) {
            const auto [shoulder, elbow, wrist] = m_map.arm(side);
            add(shoulder, 0.0263, between(shoulder, elbow, 0.576), 0.07);
            add(elbow, 0.0150, between(elbow, wrist, 0.457), 0.06);
            add(wrist, 0.0059, between(elbow, wrist, 1.25), 0.03);
            const auto [hip, knee, ankle] = m_map.leg(side);
            const NodeId toes = m_map[sided(Toes, side)];
            add(hip, 0.1447, between(hip, knee, 0.385), 0.11);
            add(knee, 0.0457, between(knee, ankle, 0.44), 0.09);
            add(ankle, 0.0133, toes != noNode ? between(ankle, toes, 0.4) : between(knee, ankle, 1.1), 0.05);
        }
        const double stature = (m_leg + trunk.norm()) * m_rest.document->unit() / 1.35;
        const double total = 70 * (m_leg * m_rest.document->unit() > longestLeg ? 1 : std::pow(stature, 3));
        std::vector<Mass> masses;
        for (const auto& [id, sum] : m_sums) {
            const Vec3 centre = sum.moment / sum.share;
            const double radius = std::sqrt(std::max(sum.spread / sum.share - centre.squaredNorm() * 2 / 3, 0.0));
            masses.push_back(massAt(m_rest.of(id), total * sum.share, at(id) + centre, radius));
        }
        return masses;
    }

private:
    /// The segments on one joint, about its origin.
    struct Sum {
        double share = 0;
        Vec3 moment = Vec3::Zero();
        double spread = 0;
    };

    [[nodiscard]] Vec3 at(NodeId id) const { return m_rest.of(id).origin(); }
    [[nodiscard]] Vec3 between(NodeId from, NodeId to, double share) const
    {
        return at(from) + share * (at(to) - at(from));
    }

    /// The highest joint of the spine below a point.
    [[nodiscard]] NodeId spineJointAt(const Vec3& point, const Vec3& up) const
    {
        NodeId joint = m_map.hips();
        for (const HumanBone bone : {HumanBone::Spine, HumanBone::Chest, HumanBone::UpperChest}) {
            joint = m_map[bone] != noNode && (point - at(m_map[bone])).dot(up) > 0 ? m_map[bone] : joint;
        }
        return joint;
    }

    /// `radius` is in legs.
    void add(NodeId id, double share, const Vec3& centre, double radius)
    {
        Sum& sum = m_sums[id];
        sum.share += share;
        sum.moment += share * (centre - at(id));
        sum.spread += share * (std::pow(radius * m_leg, 2) + (centre - at(id)).squaredNorm() * 2 / 3);
    }

    const Pose& m_rest;
    const Humanoid& m_map;
    double m_leg;
    std::map<NodeId, Sum> m_sums;
};

Body bodyAmong(const Document& document, NodeId top, std::span<const Humanoid> humanoids)
{
    Body body{.source = document.nodes};
    for (const NodeId id : document.branches({&top, 1})) {
        if (const PropertyValues& values = document.node(id).values; values.flag(Property::Mass)) {
            body.masses.push_back({id, values.number(Property::Mass), values.vector(Property::MassCentre),
                                   values.number(Property::MassRadius)});
        }
    }
    const auto isWithin = [&](NodeId id) { return document.isWithin(id, top); };
    for (const Humanoid& map : humanoids) {
        if (!map.isComplete() || !isWithin(map.hips())) {
            continue;
        }
        if (body.legs.empty()) {
            body.legs = {map.leg(leftSide), map.leg(rightSide)};
        }
        if (std::ranges::none_of(map.mapped(),
                                 [&](NodeId id) { return document.node(id).values.flag(Property::Mass); })) {
            std::ranges::copy_if(HumanMasses(storedPose(document), map).all(), std::back_inserter(body.masses),
                                 [&](const Mass& mass) { return mass.kilograms > 0 && isWithin(mass.node); });
        }
    }
    if (body.masses.empty()) {
        constexpr double water = 1000; // Kilograms in a cubic metre.
        const Pose rest = storedPose(document);
        for (const auto& [id, part] : bodyPartsOf(rest, top)) {
            if (part.volume > 0) {
                body.masses.push_back(
                    massAt(rest.of(id), water * part.volume * std::pow(document.unit(), 3), part.centre, part.radius));
            }
        }
    }
    return body;
}

void requireSoundFlights(const Document& document, const Clip& clip)
{
    if (clip.flights.size() > limits::flights) {
        throw Error(QString("“%1” has more flights than the limit of %2").arg(clip.name).arg(limits::flights));
    }
    std::map<NodeId, std::multimap<double, double>> ranges; // In a cycle, from within its first round.
    const double period = clip.period();
    for (const Flight& flight : clip.flights) {
        const QString name = document.node(flight.node).name;
        if (flight.duration() <= frameTolerance || flight.duration() > limits::flightFrames) {
            throw Error(QString("A flight of “%1” must end after it starts, and within %2 frames")
                            .arg(name)
                            .arg(limits::flightFrames));
        }
        const double start = flight.start - (period > 0 ? period * std::floor(flight.start / period) : 0);
        if (clip.plays(flight)) {
            ranges[flight.node].emplace(start, start + flight.duration());
        }
    }
    for (const auto& [node, own] : ranges) {
        double landed = period > 0 ? own.rbegin()->second - period : -HUGE_VAL;
        for (const auto& [start, end] : own) {
            if (start < std::exchange(landed, end) - frameTolerance) {
                throw Error(QString("Flights of “%1” would overlap in “%2”. Shorten or remove the other flight")
                                .arg(document.node(node).name, clip.name));
            }
        }
    }
}

} // namespace

Body bodyOf(const Document& document, NodeId top)
{
    return bodyAmong(document, top, humanoidsOf(document));
}

NodeId bodyTopOf(const Document& document, const Clip& clip, NodeId node)
{
    const std::vector<Limb> limbs = limbsOf(document, clip);
    const auto isControl = [&](const Limb& limb) { return limb.target == node || limb.pole == node; };
    const Node& own = document.node(node);
    const bool jointed =
        own.type == NodeType::Joint || own.skin || (!own.geometry() && std::ranges::any_of(limbs, isControl));
    const NodeId root = jointed ? characterRoot(document, clip, node) : node;
    for (const Humanoid& map : humanoidsOf(document)) {
        // A prop in a hand is a body of its own.
        if (!document.isWithin(map.hips(), root) && map.boneOf(root) == HumanBone::None) {
            continue;
        }
        NodeId top = map.hips();
        for (const NodeId bone : map.mapped()) {
            while (bone != map[HumanBone::Root] && top != noNode && !document.isWithin(bone, top)) {
                top = document.node(top).parent;
            }
        }
        return top == noNode ? map.hips() : top;
    }
    return jointed ? hubOf(document, clip, root) : node;
}

std::optional<double> likelyUnitOf(const Document& document, NodeId top)
{
    if (document.unit() != 1 || document.node(top).type != NodeType::Joint) {
        return {};
    }
    const Pose rest = storedPose(document);
    if (const Body body = bodyOf(document, top); !body.legs.empty()) {
        const double leg = lengthOfLeg(rest, body.legs.front());
        return leg > longestLeg ? std::optional(0.85 / leg) : std::nullopt;
    }
    Box3 box;
    std::ranges::for_each(document.branches({&top, 1}), [&](NodeId id) { box.extend(rest.of(id).origin()); });
    constexpr double largestCreature = 30; // Metres.
    return box.sizes().maxCoeff() > largestCreature ? std::optional(0.01) : std::nullopt;
}

void linkFlights(Document& document)
{
    std::optional<std::vector<Humanoid>> humanoids;
    std::map<NodeId, std::shared_ptr<const Body>> bodies;
    for (Shared<Clip>& clip : document.clips) {
        requireSoundFlights(document, *clip);
        for (std::size_t index = 0; index < clip->flights.size(); ++index) {
            const NodeId node = clip->flights[index].node;
            const std::shared_ptr<const Body> old = clip->flights[index].linked.body;
            std::shared_ptr<const Body>& body = bodies[node];
            if (!body && old && std::ranges::equal(old->source, document.nodes, &Shared<Node>::isSharedWith)) {
                body = old;
            } else if (!body) {
                body = std::make_shared<Body>(
                    bodyAmong(document, node, humanoids ? *humanoids : humanoids.emplace(humanoidsOf(document))));
            }
            if (body->masses.empty()) {
                throw Error(QString("“%1” has a flight in “%2”, but no mass and no mesh to weigh. Give it a mass from "
                                    "the Physics menu, or remove the flight")
                                .arg(document.node(node).name, clip->name));
            }
            if (body != old) {
                clip.edit().flights[index].linked.body = body;
            }
        }
    }
}

} // namespace keyarc

#include "core/sequence/Gait.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/Looping.h"
#include "core/humanoid/Footfalls.h"

namespace keyarc {
namespace {

/// The joints by which two poses are compared. A humanoid's feet count twice.
std::vector<NodeId> tellingJoints(const Cast& cast)
{
    std::vector<NodeId> ids;
    if (cast.humanoid && cast.humanoid->isComplete()) {
        for (const int side : bothSides) {
            const std::array<NodeId, 3> leg = cast.humanoid->leg(side);
            ids.insert(ids.end(), {leg[1], leg[2], leg[2], cast.humanoid->arm(side)[2]});
        }
        return ids;
    }
    constexpr std::size_t most = 32;
    for (std::size_t index = 0; index < cast.nodes.size(); index += 1 + cast.nodes.size() / most) {
        const auto isPlayed = [&](int node) { return node >= 0 && (cast.nodes[node].moves || cast.nodes[node].turns); };
        if (isPlayed(static_cast<int>(index)) || isPlayed(cast.nodes[index].parent)) {
            ids.push_back(cast.nodes[index].id);
        }
    }
    return ids;
}

} // namespace

void Footing::move(const Rigid& change)
{
    hub = change * hub;
    for (Leg& leg : legs) {
        leg.top = change * leg.top;
        leg.foot = change * leg.foot;
    }
}

void Footing::blend(const Footing& other, double share)
{
    hub = blendedRigid(hub, other.hub, share);
    for (const int side : bothSides) {
        Leg& leg = legs[side];
        const Leg& to = other.legs[side];
        leg = {leg.top + share * (to.top - leg.top), blendedRigid(leg.foot, to.foot, share),
               std::lerp(leg.standing, to.standing, share), std::lerp(leg.span, to.span, share)};
    }
}

Gait::Gait(const StripSource& source, const Cast& cast)
    : m_range{source.clip().start, source.clip().end}
    , m_start(m_range.start)
    , m_cyclic(source.period() > 0)
{
    // A strip may play keys that lie outside its clip's range.
    double end = source.clip().end;
    if (const std::vector<double> keyed = cornersOf(source.clip()); !m_cyclic && !keyed.empty()) {
        m_start -= std::ceil(std::clamp<double>(m_start - keyed.front(), 0, limits::capturedFrames / 4.0));
        end += std::ceil(std::clamp<double>(keyed.back() - end, 0, limits::capturedFrames / 4.0));
    }
    const double length = std::max(end - m_start, 1.0);
    const int steps = static_cast<int>(std::clamp<double>(std::round(length), 1, limits::capturedFrames));
    m_step = length / steps;
    // A cycle is measured with a round before it and one after, so that its footfalls have no seam.
    const int first = m_cyclic ? steps : 0;
    WorldMotion motion{m_start - first * m_step, m_step, source.document().fps / m_step};
    for (const CastNode& node : cast.nodes) {
        motion.nodes.push_back({node.id, node.parent < 0 ? noNode : cast.nodes[node.parent].id});
    }
    for (int sample = 0; sample <= steps + 2 * first; ++sample) {
        const LocalPose pose = source.read(motion.frame(sample), motion.frame(sample));
        for (int node = 0; node < std::ssize(cast.nodes); ++node) {
            motion.tracks[cast.nodes[node].id].push_back(pose.world(node));
        }
    }
    const RigidTrack& hub = motion[cast.nodes[cast.hub].id];
    const auto [facing, home] = LocalPose(cast).world(cast.hub);
    const std::vector<NodeId> joints = tellingJoints(cast);
    m_shapes.resize(3 * std::ssize(joints), steps + 1);
    double reach = 0;
    for (int sample = 0; sample <= steps; ++sample) {
        const Rigid& own = m_samples.emplace_back(Footing{hub[first + sample]}).hub;
        const Quat back = turnAbout(Vec3::UnitY(), yawBetween(own.turn, facing));
        for (Eigen::Index row = 0; const NodeId id : joints) {
            const Vec3 place = motion[id][first + sample].place;
            m_shapes.col(sample).segment<3>(3 * row++) = back * (place - onFloor(own.place));
            reach = std::max(reach, (place - own.place).norm());
        }
    }
    m_size = reach > 0 ? reach : 1;
    if (cast.humanoid && cast.humanoid->isComplete()) {
        findFeet(source.document(), *cast.humanoid, std::move(motion), first);
    }
    m_startsAtHome = onFloor(opening().hub.place - home).norm() < 0.35 * m_size;
}

void Gait::findFeet(const Document& document, const Humanoid& map, WorldMotion motion, int first)
{
    Physique physique;
    try {
        physique = physiqueOf(document, map, motion);
    } catch (const Error&) {
        return; // Its map is wrong, which the Humanoid panel says. It is joined like any creature.
    }
    if (!physique.isHuman()) {
        return;
    }
    m_physique = physique;
    m_size = physique.leg;
    for (const int side : bothSides) {
        for (int sample = first; Footing& footing : m_samples) {
            Footing::Leg& leg = footing.legs[side];
            leg.top = motion[map.leg(side)[0]][sample].place;
            leg.foot = motion[map.leg(side)[2]][sample++];
            leg.span = (leg.foot.place - leg.top).norm();
        }
    }
    motion.transform({.place = -floorLevelOf(physique, motion) * Vec3::UnitY()});
    const Footfalls footfalls = findFootfalls(physique, motion);
    for (const int side : bothSides) {
        for (const Footfall& footfall : footfalls[side]) {
            const int last = std::min<int>(footfall.span.last - first, std::ssize(m_samples) - 1);
            for (int sample = std::max(footfall.span.first - first, 0); sample <= last; ++sample) {
                m_samples[sample].legs[side].standing = 1;
            }
        }
    }
}

Gait::Place Gait::placeOf(double frame) const
{
    const auto steps = static_cast<double>(m_samples.size() - 1);
    const double along = (frame - m_start) / m_step;
    const double rounds = m_cyclic ? std::floor(along / steps) : 0;
    const double within = std::clamp(along - rounds * steps, 0.0, steps);
    const double sample = std::min(std::floor(within), steps - 1);
    return {static_cast<int>(sample), within - sample, rounds};
}

Footing Gait::at(double frame) const
{
    const auto [sample, share, rounds] = placeOf(frame);
    Footing footing = m_samples[sample];
    if (share != 0) {
        footing.blend(m_samples[sample + 1], share);
    }
    if (rounds != 0) {
        footing.move({.place = rounds * (m_samples.back().hub.place - m_samples.front().hub.place)});
    }
    return footing;
}

double Gait::mismatch(double frame, const Gait& other, double otherFrame) const
{
    const auto shapeOf = [](const Gait& gait, double at) {
        const Place place = gait.placeOf(at);
        return (1 - place.share) * gait.m_shapes.col(place.sample) + place.share * gait.m_shapes.col(place.sample + 1);
    };
    return 3 * (shapeOf(*this, frame) - shapeOf(other, otherFrame)).squaredNorm() / std::max<double>(m_shapes.rows(), 1)
        / (m_size * m_size);
}

} // namespace keyarc

#include "core/humanoid/Transfer.h"

namespace keyarc {
namespace {

using Turns = std::vector<Quat>;

/// How far along the chain the middle of each joint's bone lies, from 0 to 1. The last joint is at 1.
std::vector<double> stationsOf(const WorldMotion& pose, const std::vector<NodeId>& chain)
{
    std::vector<double> stations;
    double length = 0;
    for (std::size_t joint = 0; joint + 1 < chain.size(); ++joint) {
        const double bone = (pose[chain[joint + 1]][0].place - pose[chain[joint]][0].place).norm();
        stations.push_back(length + bone / 2);
        length += bone;
    }
    std::ranges::for_each(stations, [&](double& station) { station /= std::max(length, 1e-300); });
    stations.push_back(1);
    return stations;
}

/// Works out the turn in the world of each of the target's joints that the source drives.
class TurnCopier {
public:
    TurnCopier(const Document& from, const Performance& source, const Document& to, const Physique& target)
        : m_from(from)
        , m_source(source)
        , m_to(to)
        , m_target(target)
        , m_theirs(source.physique.map)
        , m_ours(target.map)
        , m_human(source.physique.isHuman() && target.isHuman())
    {
    }

    std::map<NodeId, Turns> copy(double armSpacing)
    {
        using B = HumanBone;
        copyBone(B::Hips);
        m_human ? levelWideHips() : void();
        shareChain(m_theirs.hips(), m_theirs.chest(), m_ours.hips(), m_ours.chest());
        shareChain(m_theirs.chest(), m_theirs[B::Head], m_ours.chest(), m_ours[B::Head]);
        copyBone(B::Jaw);
        for (int chain = 0; chain < extraChains; ++chain) {
            shareBetween(chainBone(chain, false), chainBone(chain, true));
        }
        for (const int side : bothSides) {
            copyBone(sided(B::Eye, side));
            copyBone(sided(B::Shoulder, side));
            if (m_human) {
                copyLimbs(side, armSpacing);
            } else {
                shareBetween(sided(B::UpperArm, side), sided(B::Hand, side));
                shareBetween(sided(B::UpperLeg, side), sided(B::Foot, side));
                copyBone(sided(B::Toes, side));
            }
        }
        for (auto& [id, turns] : m_turns) {
            const Quat own = axesOf(m_target, id).conjugate();
            std::ranges::for_each(turns, [&](Quat& turn) { turn *= own; });
        }
        return std::move(m_turns);
    }

private:
    [[nodiscard]] Quat axesOf(const Physique& physique, NodeId id) const
    {
        return m_human ? physique.axes.at(id) : physique.reference.pose[id][0].turn.conjugate() * physique.facing;
    }

    [[nodiscard]] Turns turnsOf(NodeId id) const
    {
        Turns turns;
        const Quat axes = axesOf(m_source.physique, id);
        std::ranges::transform(m_source.motion[id], std::back_inserter(turns),
                               [&](const Rigid& at) { return at.turn * axes; });
        return turns;
    }

    void copyBone(HumanBone bone)
    {
        if (m_theirs[bone] != noNode && m_ours[bone] != noNode) {
            m_turns[m_ours[bone]] = turnsOf(m_theirs[bone]);
        }
    }

    /// The same tilt on much wider hips would lift one leg off the floor, so they tilt less. A cartwheel is kept.
    void levelWideHips()
    {
        const auto widthOf = [](const Physique& of) {
            const WorldMotion& pose = of.reference.pose;
            return (pose[of.map.leg(leftSide)[0]][0].place - pose[of.map.leg(rightSide)[0]][0].place).norm() / of.leg;
        };
        const double kept = std::clamp(1.6 * widthOf(m_source.physique) / widthOf(m_target), 0.4, 1.0);
        for (Quat& turn : m_turns[m_ours.hips()]) {
            const Vec3 across = turn * Vec3::UnitX();
            const double tilt = toDegrees(std::asin(std::clamp(across.y(), -1.0, 1.0)));
            turn = turnAbout(across.cross(Vec3::UnitY()).normalized(),
                             (kept - 1) * tilt * std::exp(-std::pow(tilt / 35, 2)))
                * turn;
        }
    }

    /// Each chain runs from below its first node down to its second.
    void shareChain(NodeId theirBase, NodeId theirEnd, NodeId ourBase, NodeId ourEnd)
    {
        if (theirEnd == noNode || ourEnd == noNode) {
            return;
        }
        const auto chainOf = [](const Document& document, NodeId base, NodeId end) {
            const std::vector<NodeId> chain = nodesDownTo(document, base, end);
            return chain.empty() ? std::vector{end} : chain;
        };
        const std::vector<NodeId> theirs = chainOf(m_from, theirBase, theirEnd);
        const std::vector<NodeId> ours = chainOf(m_to, ourBase, ourEnd);
        std::vector<double> known = stationsOf(m_source.physique.reference.pose, theirs);
        std::vector<double> wanted = theirs.size() == ours.size() ? known : stationsOf(m_target.reference.pose, ours);
        std::vector<NodeId> sources = theirs;
        if (theirBase != noNode && m_source.motion.tracks.contains(theirBase)) {
            known.insert(known.begin(), -std::min(known.front(), 0.2) - 1e-9);
            sources.insert(sources.begin(), theirBase);
        }
        for (std::size_t joint = 0; joint < ours.size() && ourEnd != ourBase; ++joint) {
            const auto next = std::ranges::lower_bound(known, wanted[joint]) - known.begin();
            const auto last = std::max<std::ptrdiff_t>(next - 1, 0);
            const double share = next == last ? 1 : (wanted[joint] - known[last]) / (known[next] - known[last]);
            Turns& turns = m_turns[ours[joint]] = turnsOf(sources[last]);
            std::ranges::transform(turns, turnsOf(sources[next]), turns.begin(),
                                   [&](const Quat& a, const Quat& b) { return a.slerp(share, b); });
        }
    }

    void shareBetween(HumanBone top, HumanBone tip)
    {
        if (m_theirs[top] != noNode && m_ours[top] != noNode) {
            copyBone(top);
            shareChain(m_from.node(m_theirs[top]).parent, m_theirs[tip], m_to.node(m_ours[top]).parent, m_ours[tip]);
        }
    }

    /// The source's joints may also move, so each bone is aimed at where its end really is.
    void copyLimb(HumanBone upper, int side, const Vec3& along)
    {
        const auto theirs = m_theirs.limb(upper, side);
        for (int bone = 0; bone < 2; ++bone) {
            Turns& turns = m_turns[m_ours.limb(upper, side)[bone]] = turnsOf(theirs[bone]);
            for (int sample = 0; sample < std::ssize(turns); ++sample) {
                turns[sample] = aimedAlong(turns[sample], along,
                                           m_source.motion[theirs[bone + 1]][sample].place
                                               - m_source.motion[theirs[bone]][sample].place);
            }
        }
    }

    /// False for a palm joint that stands in for a hand, since the other fingers would not turn with it.
    static bool hasWrist(const Document& document, const Humanoid& map, int side)
    {
        return std::ranges::all_of(std::views::iota(0, fingerCount), [&](int finger) {
            const NodeId knuckle = map[fingerBone(side, finger, 0)];
            return knuckle == noNode || document.isWithin(knuckle, map.arm(side)[2]);
        });
    }

    void copyLimbs(int side, double armSpacing)
    {
        copyLimb(HumanBone::UpperLeg, side, -Vec3::UnitY());
        copyBone(sided(HumanBone::Foot, side));
        if (m_target.feet[side].bends && m_source.physique.feet[side].bends) {
            copyBone(sided(HumanBone::Toes, side));
        }
        copyLimb(HumanBone::UpperArm, side, outward(side));
        const auto [upper, lower, hand] = m_ours.arm(side);
        std::vector<NodeId> arm{upper, lower};
        if (hasWrist(m_to, m_ours, side)) {
            m_turns[arm.emplace_back(hand)] = turnsOf(m_theirs.arm(side)[hasWrist(m_from, m_theirs, side) ? 2 : 1]);
        }
        for (int finger = 0; finger < fingerCount; ++finger) {
            // A lone joint is a capture's marker, which says nothing about the finger.
            const std::vector<NodeId> theirs = m_theirs.finger(side, finger);
            const std::vector<NodeId> ours = m_ours.finger(side, finger);
            for (std::size_t joint = 0; theirs.size() > 1 && joint < std::min(ours.size(), theirs.size()); ++joint) {
                Turns& turns = m_turns[arm.emplace_back(ours[joint])] = turnsOf(theirs[joint]);
                const Turns palm = turnsOf(m_theirs.arm(side)[2]);
                const Turns& own = m_turns.contains(hand) ? m_turns[hand] : m_turns[lower];
                for (std::size_t sample = 0; sample < turns.size(); ++sample) {
                    turns[sample] = own[sample] * palm[sample].conjugate() * turns[sample];
                }
            }
        }
        const Turns chest = turnsOf(m_theirs.chest());
        for (const NodeId id : armSpacing == 0 ? std::vector<NodeId>() : arm) {
            std::ranges::transform(chest, m_turns[id], m_turns[id].begin(), [&](const Quat& trunk, const Quat& own) {
                return turnAbout(trunk * Vec3::UnitZ(), armSpacing * outward(side).x()) * own;
            });
        }
    }

    const Document& m_from;
    const Performance& m_source;
    const Document& m_to;
    const Physique& m_target;
    const Humanoid& m_theirs;
    const Humanoid& m_ours;
    bool m_human;
    std::map<NodeId, Turns> m_turns;
};

} // namespace

WorldMotion transferMotion(const Document& from, const Performance& source, const Document& to, const Physique& target,
                           const WorldMotion& rest, const TransferSettings& settings)
{
    const int count = source.motion.size();
    const auto turns = TurnCopier(from, source, to, target).copy(settings.armSpacing);
    WorldMotion motion{0, 1, source.motion.rate, rest.nodes};
    for (const auto& [id, carrier] : motion.nodes) {
        const Rigid local = rest.relativeTo(carrier, id).front();
        RigidTrack& track = motion.tracks[id] = RigidTrack(count, local);
        if (carrier != noNode) {
            std::ranges::transform(motion[carrier], track.begin(), [&](const Rigid& above) { return above * local; });
        }
        for (int sample = 0; turns.contains(id) && sample < count; ++sample) {
            track[sample].turn = turns.at(id)[sample];
        }
    }
    // Heights are scaled from the ankles, since feet differ more than legs do.
    const Physique& theirs = source.physique;
    const bool human = theirs.isHuman() && target.isHuman();
    const auto baseOf = [&](const Physique& physique) {
        return human ? (physique.feet[leftSide].height + physique.feet[rightSide].height) / 2
                     : seatOf(physique.reference.pose, physique.map, 0).y();
    };
    const double scale = target.leg / theirs.leg;
    const double lift = baseOf(target) - scale * baseOf(theirs) + (human ? 0 : settings.hipHeight * target.leg);
    RigidTrack hips = motion[target.map.hips()];
    for (int sample = 0; sample < count; ++sample) {
        hips[sample].place += scale * seatOf(source.motion, theirs.map, sample) + lift * Vec3::UnitY()
            - seatOf(motion, target.map, sample);
    }
    motion.replace({{target.map.hips(), hips}});
    return motion;
}

Vec2 limbErrorOf(const Performance& source, const Humanoid& map, const WorldMotion& motion)
{
    Vec2 error = Vec2::Zero();
    for (const HumanBone top : {HumanBone::UpperArm, HumanBone::LowerArm, HumanBone::UpperLeg, HumanBone::LowerLeg}) {
        for (const int side : bothSides) {
            const auto lineIn = [&](const WorldMotion& in, const Humanoid& bones, int sample) {
                return Vec3(in[bones[sided(top + 1, side)]][sample].place - in[bones[sided(top, side)]][sample].place);
            };
            for (int sample = 0; sample < motion.size(); ++sample) {
                const Vec3 theirs = lineIn(source.motion, source.physique.map, sample);
                const Vec3 ours = lineIn(motion, map, sample);
                const double degrees = toDegrees(std::atan2(theirs.cross(ours).norm(), theirs.dot(ours)));
                error = {error.x() + degrees / (8 * motion.size()), std::max(error.y(), degrees)};
            }
        }
    }
    return error;
}

} // namespace keyarc

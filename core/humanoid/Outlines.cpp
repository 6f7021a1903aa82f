#include "core/humanoid/Outlines.h"

#include "core/eval/rig/RestView.h"
#include "core/eval/surface/BodyParts.h"

namespace keyarc {
namespace {

/// The outline of each joint from `top` down. A mesh that hangs from a bone counts with it, but a prop on a socket does
/// not, since games swap those.
std::map<NodeId, std::vector<Vec3>> outlinesBelow(const Pose& rest, const Humanoid& map, NodeId top)
{
    std::map<NodeId, std::vector<Vec3>> outlines;
    for (const auto& [id, part] : top == noNode ? std::map<NodeId, SurfacePart>() : bodyPartsOf(rest, top)) {
        const Node& node = rest.document->node(id);
        const bool own = node.type == NodeType::Joint || map.boneOf(id) != HumanBone::None;
        if (own || map.boneOf(node.parent) != HumanBone::None) {
            const NodeId joint = own ? id : node.parent;
            const Rigid inward = rigidOf(rest.of(joint).world).inverse();
            std::ranges::transform(outermostOf(part.points, 2), std::back_inserter(outlines[joint]),
                                   [&](const Vec3& point) { return inward * point; });
        }
    }
    return outlines;
}

} // namespace

Outlines::Outlines(const Document& document, const Humanoid& map)
{
    const Pose rest = restPose(document);
    for (const int side : bothSides) {
        m_feet.merge(outlinesBelow(rest, map, map.leg(side)[2]));
        m_arms[side] = outlinesBelow(rest, map, map.arm(side)[1]);
    }
}

std::span<const Vec3> Outlines::of(NodeId joint) const
{
    const auto found = m_feet.find(joint);
    return found == m_feet.end() ? std::span<const Vec3>() : found->second;
}

double Outlines::lowestOfArm(const WorldMotion& motion, int side, int sample) const
{
    double lowest = HUGE_VAL;
    for (const auto& [id, points] : m_arms[side]) {
        lowest = motion.tracks.contains(id) ? std::min(lowest, lowestOf(points, motion[id][sample])) : lowest;
    }
    return lowest;
}

double lowestOf(std::span<const Vec3> points, const Rigid& placing)
{
    const Vec3 up = placing.turn.conjugate() * Vec3::UnitY();
    double lowest = HUGE_VAL;
    std::ranges::for_each(points, [&](const Vec3& point) { lowest = std::min(lowest, point.dot(up)); });
    return lowest + placing.place.y();
}

} // namespace keyarc

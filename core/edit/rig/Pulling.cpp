#include "core/edit/rig/Pulling.h"

#include "core/base/Error.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Bending.h"
#include "core/eval/constraints/Constraint.h"
#include "core/eval/rig/Character.h"

#include <climits>
#include <ranges>
#include <set>

namespace keyarc {
namespace {

bool isSolved(const NodePose& node)
{
    return node.rigging && node.rigging->solved > 0;
}

} // namespace

int usualPull(const Document& document, int clip, NodeId node)
{
    const NodeId hub = hubOf(document, *document.clips[clip], node);
    int bones = 0;
    for (NodeId at = node; at != hub && document.isWithin(at, hub); ++bones) {
        at = document.node(at).parent;
        if (bones > 0 && limbChildren(document, at).size() > 1) {
            break;
        }
    }
    return bones;
}

Puller::Puller(const Document& document, int clip, Pose pose, NodeId node, int bones)
    : m_pose(std::move(pose))
    , m_node(node)
{
    const auto chainOver = [&](NodeId tip, int length) {
        std::vector<NodeId> chain = chainAbove(document, *document.clips[clip], tip, length);
        const auto pin = std::ranges::find_if(
            chain | std::views::reverse, [&](NodeId id) { return document.node(id).values.flag(Property::Pinned); });
        chain.erase(chain.begin(), pin == chain.rend() ? chain.begin() : pin.base() - 1);
        return chain;
    };
    const std::vector<NodeId> chain = chainOver(node, bones);
    m_moves = chain.empty();
    const NodeId top = m_moves ? node : chain.front();
    std::set<NodeId> changed{top};
    for (const NodeId id : document.branches({&top, 1})) {
        const NodePose& other = m_pose.of(id);
        if (!other.values.flag(Property::Pinned) || id == top || id == node
            || (other.reach() && other.reach()->blend > 0)) {
            continue;
        }
        // A pin's chain may reach up to the top joint of the pull, but excludes that joint if the pull translates it.
        std::vector<NodeId> above = chainOver(id, INT_MAX);
        const auto first = std::ranges::find(above, top);
        above.erase(above.begin(), first == above.end() ? above.begin() : first + (m_moves ? 1 : 0));
        if (!above.empty()) {
            m_limbs.push_back({.tip = id, .joints = above});
            changed.insert(id);
        }
    }
    if (!m_moves) {
        m_limbs.push_back({.tip = node, .joints = chain});
    }
    for (const Limb& limb : m_limbs) {
        changed.insert(limb.joints.begin(), limb.joints.end());
        m_bends[limb.tip] = bendIn(m_pose, limb, 1) ? Vec3::Zero() : guessBend(document, m_pose, limb).bend;
    }
    for (const int index : parentsFirst(document)) {
        if (const NodeId id = document.nodes[index]->id; changed.contains(id)) {
            requireEditable(document, clip, id);
            if (isSolved(m_pose.of(id)) && !m_moves) {
                throw Error(QString("IK turns “%1”. Move its target, or switch it to FK").arg(document.node(id).name));
            }
            m_joints.push_back(id);
        }
    }
}

void Puller::solve(Pose& pose, std::span<const Limb> limbs, const Vec3& offset) const
{
    for (const Rig& rig : rigsOf({limbs.begin(), limbs.end()}, *pose.document)) {
        std::vector<Pull> pulls;
        for (const Limb& limb : rig.limbs) {
            const NodePose& tip = m_pose.of(limb.tip);
            const bool dragged = limb.tip == m_node;
            pulls.push_back({{.bearing = {tip.origin() + (dragged ? offset : Vec3::Zero())},
                              .rotation = dragged ? std::nullopt : std::optional(m_pose.worldTurn(tip)),
                              .bend = m_bends.at(limb.tip)}});
        }
        NodePose& first = pose.nodes[pose.document->indexOf(rig.members.front())];
        pose.rig(first, first.rigged());
        solveRig(pose, rig, pulls);
    }
}

std::pair<Pose, double> Puller::attempt(const Vec3& offset) const
{
    Pose pose = m_pose;
    if (m_moves) {
        NodePose& node = pose.nodes[pose.document->indexOf(m_node)];
        Rigging rigging = node.rigged();
        moveToward(pose, node, rigging, node.origin() + offset, 1);
        pose.rig(node, rigging);
    } else {
        solve(pose, m_limbs, offset);
    }
    // The pins are solved last, so that they take priority.
    const std::span pins = std::span(m_limbs).first(m_limbs.size() - (m_moves ? 0 : 1));
    solve(pose, pins, offset);
    double slip = 0;
    for (const Limb& pin : pins) {
        slip = std::max(slip, pose.of(pin.tip).reach()->shortfall);
    }
    return {std::move(pose), slip};
}

void Puller::pull(Document& document, const EditContext& context, const Vec3& offset) const
{
    constexpr double held = 1e-7;
    auto [pose, slip] = attempt(offset);
    Vec2 range(0, 1);
    for (int step = 0; step < 14 && slip > held; ++step) {
        range[attempt(range.mean() * offset).second > held ? 1 : 0] = range.mean();
    }
    if (slip > held) {
        pose = attempt(range.x() * offset).first;
    }
    for (const NodeId id : m_joints) {
        const Rigging rigging = pose.of(id).rigged();
        keyValues(document, context,
                  m_moves && id == m_node ? vectorValues(id, Property::Position, rigging.position)
                                          : turnValues(document, context, id, rigging.rotation));
    }
}

} // namespace keyarc

#include "core/edit/rig/PastedLimbs.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/Matching.h"
#include "core/eval/Evaluator.h"
#include "core/eval/constraints/Constraint.h"

#include <ranges>

namespace keyarc {
namespace {

/// The joints that are constrained to limbs' tips, as a foot parented to the root is.
class HeldFeet {
public:
    explicit HeldFeet(const Pose& pose)
    {
        for (const NodePose& node : pose.nodes | std::views::reverse) {
            if (node.node->type == NodeType::Joint) {
                m_feet[node.values.choice<NodeId>(Property::PositionSource)] = node.node->id;
            }
        }
    }

    /// noNode if the limb has none.
    [[nodiscard]] NodeId of(const Limb& limb) const { return m_feet.value(limb.tip, noNode); }

    /// The limb's joints, its tip, and any foot.
    [[nodiscard]] std::vector<NodeId> posedBy(const Limb& limb) const
    {
        std::vector<NodeId> nodes = chainOf(limb);
        if (const NodeId foot = of(limb); foot != noNode) {
            nodes.push_back(foot);
        }
        return nodes;
    }

private:
    QHash<NodeId, NodeId> m_feet;
};

class LimbPaster {
public:
    LimbPaster(Document& document, const EditContext& context, const Pose& copied, const PoseMapping& mapping)
        : m_document(document)
        , m_context(context)
        , m_copied(copied)
        , m_mapping(mapping)
        , m_sources(mapping.sources)
        , m_pasted(shown(document))
        , m_inIk(limbsOf(document, *document.clips[context.clip]))
    {
        std::erase_if(m_inIk, [this](const Limb& limb) { return blendIn(m_pasted, limb.tip) <= 0; });
    }

    /// Works out which joints take a solved pose from this copied limb.
    void take(const Limb& limb)
    {
        const auto isCopied = [this](NodeId id) { return m_mapping.copied.contains(id); };
        const std::vector<NodeId> nodes = m_copiedFeet.posedBy(limb);
        if (!isCopied(limb.target) && !isCopied(limb.pole) && std::ranges::none_of(nodes, isCopied)) {
            return;
        }
        const auto goal = std::ranges::find(m_inIk, m_mapping.counterpart(limb.tip), &Limb::tip);
        const bool byControls = isCopied(limb.target) || (isCopied(limb.pole) && std::ranges::none_of(nodes, isCopied));
        if (byControls && goal != m_inIk.end() && (m_sources.contains(goal->target) || m_sources.contains(goal->pole))
            && blendIn(m_copied, limb.tip) >= 1 && blendIn(m_pasted, goal->tip) >= 1) {
            // From IK to IK the pasted controls give the pose, unless a plant overrode the target's own values.
            if (const NodePose& target = m_copied.of(limb.target);
                isCopied(limb.target) && target.rigged().planted > 0) {
                keySolved(target, goal->target, true);
            }
            m_inIk.erase(goal);
            return;
        }
        const Reach* reach = m_copied.of(limb.tip).reach();
        const bool solved = reach != nullptr && reach->blend > 0;
        if (solved) {
            m_solved.insert(nodes.begin(), nodes.end());
        }
        // A control stands for its whole limb, and so does a tip in IK.
        if ((byControls && (solved || goal != m_inIk.end()))
            || (solved && (isCopied(limb.tip) || isCopied(nodes.back())))) {
            std::ranges::for_each(nodes, [this](NodeId id) { m_sources.try_emplace(m_mapping.counterpart(id), id); });
            m_sources.erase(noNode);
        }
    }

    std::set<NodeId> finish(const Document& before)
    {
        const auto isPosed = [this](NodeId id) { return m_sources.contains(id); };
        std::erase_if(m_inIk,
                      [&](const Limb& limb) { return std::ranges::none_of(m_pastedFeet.posedBy(limb), isPosed); });
        std::set<NodeId> overridden;
        for (const Limb& limb : m_inIk) {
            std::ranges::copy(m_pastedFeet.posedBy(limb), std::inserter(overridden, overridden.end()));
        }
        for (const auto& [to, from] : m_sources) {
            if (const NodePose& node = m_copied.of(from); overridden.contains(to) || m_solved.contains(from)) {
                keySolved(node, to, node.values.flag(Property::PositionSource));
            }
        }
        for (const Limb& limb : m_inIk) {
            // Joints that were not pasted keep the angles that IK gave them, not those of their inactive FK keys.
            const Pose old = limbPose(before, m_context, limb);
            for (const NodeId id : chainOf(limb) | std::views::filter(std::not_fn(isPosed))) {
                key(id, turnValues(m_document, m_context, id, old.of(id).rigged().rotation));
            }
        }
        for (const Limb& limb : m_inIk) {
            matchIkToFk(m_document, m_context, limb);
            m_keyed.insert({limb.target, limb.pole == noNode ? limb.target : limb.pole});
            if (const NodeId foot = m_pastedFeet.of(limb); isPosed(foot)) {
                leadTipTo(limb, foot);
            }
        }
        return m_keyed;
    }

private:
    [[nodiscard]] Pose shown(const Document& document) const
    {
        return Evaluator(document, m_context.clip, Secondary::Off).evaluate(m_context.frame, Unkeyed::Show);
    }

    [[nodiscard]] static double blendIn(const Pose& pose, NodeId tip)
    {
        return pose.of(tip).reach() ? pose.of(tip).values.number(Property::IkBlend) : 0;
    }

    void key(NodeId node, const AddressValues& values)
    {
        keyValues(m_document, m_context, values);
        if (m_document.isEditable(node)) {
            m_keyed.insert(node);
        }
    }

    /// The position is keyed only if `moves`, since otherwise IK stretch would be baked into the bone.
    void keySolved(const NodePose& from, NodeId to, bool moves)
    {
        const Rigging rigging = m_mapping.solved(from, to);
        AddressValues values = turnValues(m_document, m_context, to, rigging.rotation);
        values.merge(moves ? vectorValues(to, Property::Position, rigging.position) : AddressValues());
        key(to, values);
    }

    /// Keys the target so that a foot constrained to the tip ends up where its own keys would put it.
    void leadTipTo(const Limb& limb, NodeId foot)
    {
        Pose pose = shown(m_document);
        NodePose& tip = pose.nodes[m_document.indexOf(limb.tip)];
        NodePose free = pose.of(foot);
        pose.rig(free, {free.values.vector(Property::Position), free.values.rotation()});
        Rigging rigging = tip.rigged();
        moveToward(pose, tip, rigging, free.origin(), 1);
        turnToward(pose, tip, rigging, pose.worldTurn(free), 1);
        pose.rig(tip, rigging);
        keyValues(m_document, m_context, valuesOf(m_document, m_context, limb, {matchIn(pose, limb).target}));
    }

    Document& m_document;
    EditContext m_context;
    const Pose& m_copied;
    const PoseMapping& m_mapping;
    std::map<NodeId, NodeId> m_sources; ///< The mapping's sources, plus limbs that are pasted whole.
    Pose m_pasted;
    HeldFeet m_copiedFeet{m_copied};
    HeldFeet m_pastedFeet{m_pasted};
    std::vector<Limb> m_inIk;  ///< The scene's limbs whose controls may have to follow their joints.
    std::set<NodeId> m_solved; ///< The copied nodes that IK posed, overriding their own values.
    std::set<NodeId> m_keyed;
};

} // namespace

std::vector<Limb> limbsKnownTo(const Pose& pose)
{
    std::vector<Limb> limbs;
    for (const NodePose& node : pose.nodes) {
        const PropertyValues& values = node.reach() ? node.values : node.node->values;
        if (!values.flag(Property::IkTarget)) {
            continue;
        }
        const int bones = node.reach() ? node.reach()->bones : values.choice<int>(Property::IkChain);
        limbs.push_back({node.node->id, values.choice<NodeId>(Property::IkTarget),
                         values.choice<NodeId>(Property::IkPole),
                         chainAbove(*pose.document, {}, node.node->id, bones)});
    }
    std::erase_if(limbs, [](const Limb& limb) { return limb.joints.empty(); });
    return limbs;
}

bool takesPastedPose(const Document& document, const Clip& clip, const Address& address)
{
    return infoOf(address.property).topic != Topic::Ik
        || (linkOf(document, clip, address.owner, Property::IkTarget) != noNode
            && (address.property != Property::IkBlend || clip.animates(address)));
}

std::set<NodeId> completeLimbs(Document& document, const Document& before, const EditContext& context,
                               const Pose& copied, const PoseMapping& mapping)
{
    LimbPaster paster(document, context, copied, mapping);
    std::ranges::for_each(limbsKnownTo(copied), [&](const Limb& limb) { paster.take(limb); });
    return paster.finish(before);
}

} // namespace keyarc

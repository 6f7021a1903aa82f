#include "core/eval/rig/Character.h"

#include <QSet>
#include <set>

namespace keyarc {

CharacterRoots::CharacterRoots(const Document& document, const Clip& clip)
    : m_document(document)
    , m_clip(clip)
{
}

NodeId CharacterRoots::of(NodeId node)
{
    if (const auto& skin = m_document.node(node).skin; skin && std::ranges::max(skin->joints) != noNode) {
        node = std::ranges::max(skin->joints);
    }
    // A joint within a skeleton belongs to that, whatever it controls.
    const auto isJoint = [&](NodeId id) { return id != noNode && m_document.node(id).type == NodeType::Joint; };
    if (!isJoint(node) || !isJoint(m_document.node(node).parent)) {
        for (const Limb& limb : std::exchange(m_listed, true) ? std::vector<Limb>() : limbsOf(m_document, m_clip)) {
            m_tips.insert({{limb.target, limb.tip}, {limb.pole, limb.tip}});
        }
        node = m_tips.contains(node) ? m_tips.at(node) : node;
    }
    NodeId joint = noNode;
    NodeId top = node;
    for (const Node* at = m_document.find(node); at != nullptr; at = m_document.find(at->parent)) {
        joint = at->type == NodeType::Joint ? at->id : joint;
        top = at->id;
    }
    return joint != noNode ? joint : top;
}

NodeId characterRoot(const Document& document, const Clip& clip, NodeId node)
{
    return CharacterRoots(document, clip).of(node);
}

std::vector<NodeId> characterOf(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    std::set<NodeId> roots;
    CharacterRoots finder(document, clip);
    std::ranges::for_each(nodes, [&](NodeId id) { roots.insert(finder.of(id)); });
    for (const Shared<Node>& node : nodes.empty() ? std::span(document.nodes) : std::span<const Shared<Node>>()) {
        if (node->type == NodeType::Joint
            && (node->parent == noNode || document.node(node->parent).type != NodeType::Joint)) {
            roots.insert(node->id);
        }
    }
    if (nodes.empty() && roots.size() != 1) {
        return {};
    }
    const std::vector<NodeId> all = document.branches(std::vector(roots.begin(), roots.end()));
    const auto isJoint = [&](NodeId id) { return document.node(id).type == NodeType::Joint; };
    const bool jointed = std::ranges::any_of(all, isJoint);
    std::set<NodeId> members;
    std::ranges::copy_if(all, std::inserter(members, members.end()),
                         [&](NodeId id) { return !jointed || isJoint(id) || clip.animates(id); });
    for (const Limb& limb : limbsOf(document, clip)) {
        if (std::ranges::binary_search(all, limb.tip)) {
            members.insert({limb.tip, limb.target, limb.pole});
        }
    }
    if (clip.cycle
        && std::ranges::any_of(roots, [&](NodeId root) { return document.isWithin(root, clip.cycle->root); })) {
        members.insert(clip.cycle->root);
    }
    members.erase(noNode);
    return {members.begin(), members.end()};
}

std::vector<Limb> limbsAt(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    const QSet<NodeId> given(nodes.begin(), nodes.end());
    const auto isGiven = [&](NodeId id) { return given.contains(id); };
    QSet<NodeId> holding; // The nodes that given joints are constrained to.
    for (const NodeId id : nodes) {
        document.node(id).type == NodeType::Joint
            ? void(holding.insert(linkOf(document, clip, id, Property::PositionSource)))
            : void();
    }
    const std::vector<Limb> all = limbsOf(document, clip);
    std::vector<Limb> limbs;
    std::ranges::copy_if(all, std::back_inserter(limbs), [&](const Limb& limb) {
        return isGiven(limb.tip) || isGiven(limb.target) || isGiven(limb.pole) || holding.contains(limb.tip);
    });
    if (limbs.empty()) {
        std::ranges::copy_if(all, std::back_inserter(limbs),
                             [&](const Limb& limb) { return std::ranges::any_of(limb.joints, isGiven); });
    }
    return limbs;
}

std::vector<ChannelId> settingsPosedBy(const Document& document, const Clip& clip, std::span<const NodeId> nodes)
{
    std::vector<ChannelId> channels;
    const QSet<NodeId> given(nodes.begin(), nodes.end());
    const auto isGiven = [&](NodeId id) { return given.contains(id); };
    for (const Limb& limb : nodes.empty() ? std::vector<Limb>() : limbsOf(document, clip)) {
        if (isGiven(limb.target) && !isGiven(limb.tip)) {
            std::ranges::copy_if(channelsOf(clip, {&limb.tip, 1}), std::back_inserter(channels),
                                 [](const ChannelId& id) { return infoOf(id.address.property).topic == Topic::Ik; });
        }
    }
    return channels;
}

std::vector<NodeId> limbChildren(const Document& document, NodeId node)
{
    const bool jointed = document.node(node).type == NodeType::Joint;
    std::vector<NodeId> children;
    for (const Shared<Node>& other : document.nodes) {
        if (other->parent == node
            && (other->type == NodeType::Joint || (!jointed && other->geometry() && !other->skin))) {
            children.push_back(other->id);
        }
    }
    return children;
}

NodeId hubOf(const Document& document, const Clip& clip, NodeId node)
{
    const NodeId root = characterRoot(document, clip, node);
    std::vector<NodeId> children{root};
    NodeId at = root;
    while (children.size() == 1) {
        at = children.front();
        children = limbChildren(document, at);
    }
    return children.empty() ? root : at;
}

} // namespace keyarc

#include "core/humanoid/JointTree.h"

#include "core/eval/Evaluator.h"
#include "core/eval/rig/RestView.h"

namespace keyarc {
namespace {

std::vector<Vec3> placesIn(const Pose& pose)
{
    std::vector<Vec3> places;
    std::ranges::transform(pose.nodes, std::back_inserter(places), &NodePose::origin);
    return places;
}

} // namespace

std::vector<bool> deformingNodes(const Document& document)
{
    std::vector<bool> deforms(document.nodes.size());
    for (const Shared<Node>& node : document.nodes) {
        if (!node->skin || !node->mesh) {
            continue;
        }
        std::vector<bool> used(node->skin->joints.size());
        for (Eigen::Index entry = 0; entry < node->mesh->weights.size(); ++entry) {
            if (const std::size_t slot = node->mesh->joints(entry);
                node->mesh->weights(entry) > 0 && slot < used.size()) {
                used[slot] = true;
            }
        }
        for (std::size_t slot = 0; slot < used.size(); ++slot) {
            if (const int index = document.indexOf(node->skin->joints[slot]); used[slot] && index >= 0) {
                deforms[index] = true;
            }
        }
    }
    return deforms;
}

JointTree::JointTree(const Document& document)
    : m_document(document)
    , m_children(document.nodes.size())
    , m_ranks(document.nodes.size(), -1)
    , m_sizes(document.nodes.size(), 1)
    , m_places(placesIn(restPose(document)))
    , m_deforms(deformingNodes(document))
    , m_names(document.nodes.size())
{
    std::ranges::transform(document.nodes, std::back_inserter(m_parents),
                           [&](const Shared<Node>& node) { return document.indexOf(node->parent); });
    std::vector<int> pending;
    for (const int node : parentsFirst(document) | std::views::reverse) {
        const Node& own = *document.nodes[node];
        const int above = m_parents[node];
        if (above < 0) {
            pending.push_back(node);
        } else if (isJoint(node) || !m_children[node].empty()
                   || (!isJoint(above) && !own.skin && !infoOf(own.type).equipment)) {
            m_children[above].push_back(node);
            m_sizes[above] += m_sizes[node];
        }
    }
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        m_ranks[node] = static_cast<int>(m_order.size());
        m_order.push_back(node);
        std::ranges::sort(m_children[node]);
        pending.insert(pending.end(), m_children[node].rbegin(), m_children[node].rend());
    }
}

void JointTree::poseAt(int clip, double frame)
{
    m_places = placesIn(Evaluator(m_document, clip, Secondary::Off).evaluate(frame));
}

const JointName& JointTree::name(int node) const
{
    auto& read = m_names[node];
    return read ? *read : read.emplace(readJointName(m_document.nodes[node]->name));
}

bool JointTree::marksEnd(int node) const
{
    const auto isKeyed = [&](int index) {
        return std::ranges::any_of(m_document.clips,
                                   [&](const auto& clip) { return !clip->channels.ofNode(idOf(index)).empty(); });
    };
    const int above = m_parents[node];
    return name(node).end
        || (name(node).part == NamedPart::Unknown && m_children[node].empty() && !deforms(node) && above >= 0
            && (deforms(above) || (isKeyed(above) && !isKeyed(node))));
}

bool JointTree::isWithin(int node, int ancestor) const
{
    return m_ranks[ancestor] >= 0 && m_ranks[node] >= m_ranks[ancestor]
        && m_ranks[node] < m_ranks[ancestor] + m_sizes[ancestor];
}

std::span<const int> JointTree::branch(int node) const
{
    return m_ranks[node] < 0 ? std::span<const int>() : std::span(m_order).subspan(m_ranks[node], m_sizes[node]);
}

std::vector<int> JointTree::path(int above, int end) const
{
    std::vector<int> nodes;
    for (; end != above && end >= 0; end = m_parents[end]) {
        nodes.push_back(end);
    }
    std::ranges::reverse(nodes);
    return nodes;
}

} // namespace keyarc

#include "core/eval/rig/ParentConstraint.h"

#include "core/eval/Links.h"

namespace keyarc {

ParentConstraint::ParentConstraint(const Document& document, const Clip& clip, NodeId node)
    : m_node(node)
{
    const ChannelId id{{node, Property::ParentSource}};
    if (!clip.channel(id)) {
        m_spans.push_back({clip.start, linkOf(document, clip, node, Property::ParentSource)});
        return;
    }
    for (const Key& key : m_track.emplace(trackOf(clip, id, *clip.channel(id))).curve.keys.all()) {
        if (const auto holder = static_cast<NodeId>(std::lround(key.value.x()));
            m_spans.empty() || m_spans.back().holder != holder) {
            m_spans.push_back({key.frame, holder});
        }
    }
}

Affine ParentConstraint::worldOf(const Pose& pose, NodeId holder) const
{
    const int index = pose.document->find(holder) ? pose.document->indexOf(holder) : pose.of(m_node).parent;
    return index < 0 ? Affine::Identity() : pose.nodes[index].world;
}

void ParentConstraint::anchor(const std::function<Pose(double frame)>& poseAt)
{
    Span before{0, noNode};
    for (Span& span : m_spans) {
        if (span.holder != before.holder) {
            const Pose pose = poseAt(span.start);
            if (const Affine holder = worldOf(pose, span.holder); isInvertible(holder.linear())) {
                span.offset = holder.inverse() * worldOf(pose, before.holder) * before.offset;
            }
        }
        before = span;
    }
}

void ParentConstraint::place(const Pose& pose, NodePose& node) const
{
    const double frame = m_track ? repeatedFrame(m_track->curve, m_track->mutedAt.value_or(pose.frame)) : 0;
    const Span& span = *(std::ranges::upper_bound(m_spans.begin() + 1, m_spans.end(), frame, {}, &Span::start) - 1);
    Affine base = worldOf(pose, span.holder) * span.offset;
    if (const double weight = node.values.number(Property::ParentWeight); weight < 1) {
        // About the node's own origin, which then goes straight from the one place to the other.
        const Eigen::Translation3d origin(node.values.local().translation());
        base = blended(worldOf(pose, noNode) * origin, base * origin, weight) * origin.inverse();
    }
    Rigging rigging = node.rigged();
    rigging.base = base;
    pose.rig(node, rigging);
}

} // namespace keyarc

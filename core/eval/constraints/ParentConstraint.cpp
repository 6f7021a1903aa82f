#include "core/eval/Links.h"
#include "core/eval/Track.h"
#include "core/eval/constraints/Constraint.h"

#include <ranges>

namespace keyarc {
namespace {

/// A space switch: from each key on, another node acts as the parent. Only the key is stored. The offset that prevents
/// a jump at the switch is computed from the motion, so no later edit can bring a jump back.
class ParentConstraint : public Constraint {
public:
    ParentConstraint(const Document& document, const Clip& clip, NodeId node);

    [[nodiscard]] std::vector<double> framesToPrepare() const override;
    void prepare(const Pose& pose) override;
    void apply(const Pose& pose, NodePose& node, const AddressValues* changes) const override;

private:
    struct Span {
        double start;
        NodeId parent;                      ///< noNode for the node's parent in the hierarchy.
        Affine offset = Affine::Identity(); ///< In that parent's space.
    };

    [[nodiscard]] Affine worldOf(const Pose& pose, NodeId parent) const;

    const Clip& m_clip;
    NodeId m_node;
    std::optional<Track> m_track;
    std::vector<Span> m_spans; ///< Never empty.
};

ParentConstraint::ParentConstraint(const Document& document, const Clip& clip, NodeId node)
    : m_clip(clip)
    , m_node(node)
{
    const ChannelId id{{node, Property::ParentSource}};
    if (!clip.channel(id)) {
        m_spans.push_back({clip.start, linkOf(document, clip, node, Property::ParentSource)});
        return;
    }
    for (const Key& key : m_track.emplace(trackOf(clip, id, *clip.channel(id))).curve.keys.all()) {
        if (const auto parent = static_cast<NodeId>(std::lround(key.value.x()));
            m_spans.empty() || m_spans.back().parent != parent) {
            m_spans.push_back({key.frame, parent});
        }
    }
}

Affine ParentConstraint::worldOf(const Pose& pose, NodeId parent) const
{
    const int index = pose.document->find(parent) ? pose.document->indexOf(parent) : pose.of(m_node).parent;
    return index < 0 ? Affine::Identity() : pose.nodes[index].world;
}

std::vector<double> ParentConstraint::framesToPrepare() const
{
    std::vector<double> frames;
    std::ranges::transform(m_spans | std::views::drop(m_spans.front().parent == noNode ? 1 : 0),
                           std::back_inserter(frames), &Span::start);
    return frames;
}

void ParentConstraint::prepare(const Pose& pose)
{
    const auto span = std::ranges::lower_bound(m_spans, pose.frame, {}, &Span::start);
    const Span before = span == m_spans.begin() ? Span{0, noNode} : *std::prev(span);
    if (const Affine world = worldOf(pose, span->parent); isInvertible(world.linear())) {
        span->offset = world.inverse() * worldOf(pose, before.parent) * before.offset;
    }
}

void ParentConstraint::apply(const Pose& pose, NodePose& node, const AddressValues*) const
{
    const double time = pose.keyTime(m_clip, node.node->id).time;
    const double frame = m_track ? repeatedFrame(m_track->curve, m_track->mutedAt.value_or(time)) : 0;
    const Span& span = *(std::ranges::upper_bound(m_spans.begin() + 1, m_spans.end(), frame, {}, &Span::start) - 1);
    Affine base = worldOf(pose, span.parent) * span.offset;
    if (const double weight = node.values.number(Property::ParentWeight); weight < 1) {
        // Blending about the node's own origin makes it move in a straight line between the two positions.
        const Eigen::Translation3d origin(node.values.local().translation());
        base = blended(worldOf(pose, noNode) * origin, base * origin, weight) * origin.inverse();
    }
    Rigging rigging = node.rigged();
    rigging.base = base;
    pose.rig(node, rigging);
}

} // namespace

ConstraintType parentConstraint()
{
    return {
        .links = {Property::ParentSource},
        .switches = {Property::ParentSource},
        .keyed = Property::ParentSource,
        .replacesParent = true,
        .make = [](const Document& document, const Clip& clip, const NodePose& fixed) -> std::unique_ptr<Constraint> {
            return std::make_unique<ParentConstraint>(document, clip, fixed.node->id);
        }};
}

} // namespace keyarc

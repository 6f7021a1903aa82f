#include "core/eval/Holds.h"

#include "core/eval/Looping.h"
#include "core/eval/PoseLayout.h"
#include "core/eval/Track.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

/// Leaves out each key that has others within a frame on both sides, or a capture would never be held.
std::vector<double> sparseFrames(const std::set<double>& keyed, double start)
{
    const std::vector<double> all(keyed.begin(), keyed.end());
    std::set<double> kept{start};
    for (std::size_t index = 0; index < all.size(); ++index) {
        const bool crowded = index > 0 && index + 1 < all.size() && all[index] - all[index - 1] < 1.5
            && all[index + 1] - all[index] < 1.5;
        crowded ? void() : void(kept.insert(std::ceil(all[index] - frameTolerance)));
    }
    return {kept.begin(), kept.end()};
}

} // namespace

PoseHolds::PoseHolds(const Document& document, const Clip& clip)
{
    const auto isHold = [](const auto& entry) { return entry.first.property == Property::Hold; };
    const int ofClip = 1 + static_cast<int>(fixedValue(document, clip, {0, Property::ClipHold}).x());
    if (ofClip == 1 && std::ranges::none_of(clip.fixed, isHold)
        && std::ranges::none_of(document.nodes, [](const auto& node) { return node->values.flag(Property::Hold); })) {
        return;
    }
    const auto rhythmFor = [this](int step) {
        step > 1 ? m_rhythms.push_back({step}) : void();
        return step > 1 ? int(m_rhythms.size()) - 1 : -1;
    };
    const int usual = rhythmFor(ofClip);
    std::map<int, std::set<double>> keyed;
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        const int own = static_cast<int>(fixedValue(document, clip, {node.id, Property::Hold}).x());
        const int inherited = node.parent == noNode ? usual : m_rhythmOf.value(node.parent, -1);
        if (const int rhythm = own > 0 ? rhythmFor(own) : (infoOf(node.type).equipment ? -1 : inherited); rhythm >= 0) {
            m_rhythmOf[node.id] = rhythm;
            for (const auto& [id, channel] : clip.channels.ofNode(node.id)) {
                for (const double frame : playedCurve(clip, id, channel).keys.frames()) {
                    keyed[rhythm].insert(clip.shownFrame(id.address, frame));
                }
            }
        }
    }
    for (int index = 0; Rhythm& rhythm : m_rhythms) {
        rhythm.starts = sparseFrames(keyed[index++], clip.start);
    }
}

double PoseHolds::Rhythm::shownAt(double frame) const
{
    const auto next = std::ranges::upper_bound(starts, frame + frameTolerance);
    const double start = next == starts.begin() ? starts.front() : next[-1];
    return start + step * std::floor((frame + frameTolerance - start) / step);
}

double PoseHolds::shownFrame(NodeId node, double frame) const
{
    return holds(node) ? m_rhythms[m_rhythmOf[node]].shownAt(frame) : frame;
}

void PoseHolds::apply(Pose& pose, std::span<const int> order, const std::function<Pose(double)>& poseAt) const
{
    std::map<double, Pose> earlier;
    std::vector<Affine> sourceParents(pose.nodes.size());
    for (const int index : order) {
        const NodePose& node = pose.nodes[index];
        sourceParents[index] = pose.hierarchyWorld(node);
    }
    for (const int index : order) {
        NodePose& node = pose.nodes[index];
        if (const double frame = shownFrame(node.node->id, pose.exposed); holds(node.node->id) && frame != pose.frame) {
            const Pose& source =
                (earlier.contains(frame) ? earlier.find(frame) : earlier.emplace(frame, poseAt(frame)).first)->second;
            node = source.nodes[index];
            sourceParents[index] = source.hierarchyWorld(node);
        }
        const Affine parent = pose.hierarchyWorld(node);
        if (parent.matrix() != sourceParents[index].matrix() && !node.pathState
            && !(node.rigging && node.rigging->base)) {
            node.world = isInvertible(sourceParents[index].linear())
                ? parent * sourceParents[index].inverse() * node.world
                : parent * node.values.local();
        }
        inherit(pose, node);
    }
    pose.layout.reset();
}

} // namespace keyarc

#include "core/edit/clips/GhostEdits.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/edit/keys/KeySelection.h"
#include "core/eval/Track.h"
#include "core/eval/surface/Surface.h"

namespace keyarc {
namespace {

NodeId jointUnder(const Pose& pose, const NodePose& skinned, const Vec3& point, bool turns)
{
    const Mesh& mesh = *skinned.node->geometry();
    Eigen::Index vertex = 0;
    Eigen::Index heaviest = 0;
    (surfaceOf(pose, skinned).worldPositions().colwise() - point).colwise().squaredNorm().minCoeff(&vertex);
    mesh.weights.col(vertex).maxCoeff(&heaviest);
    const NodeId bone = skinned.node->skin->joints.at(mesh.joints(heaviest, vertex));
    if (turns || bone == noNode) {
        return bone;
    }
    // A bone is pulled by its nearer end.
    const NodePose* nearest = &pose.of(bone);
    for (const NodePose& node : pose.nodes) {
        if (node.node->parent == bone && !node.node->geometry()
            && (node.origin() - point).norm() < (nearest->origin() - point).norm()) {
            nearest = &node;
        }
    }
    return nearest->node->id;
}

} // namespace

void toggleCustomGhost(Clip& clip, double frame)
{
    if (clip.ghosts.erase(frame) > 0) {
        return;
    }
    if (clip.ghosts.size() >= limits::customGhosts) {
        throw Error(QString("A clip can have at most %1 custom ghosts").arg(limits::customGhosts));
    }
    clip.ghosts.insert(frame);
}

NodeId posedThrough(const Pose& ghost, const Clip& clip, NodeId surface, const Vec3& point,
                    std::span<const NodeId> selection, bool turns)
{
    const Document& document = *ghost.document;
    if (document.node(surface).skin) {
        return jointUnder(ghost, ghost.of(surface), point, turns);
    }
    NodeId keyed = noNode;
    for (const Node* node = &document.node(surface); node != nullptr; node = document.find(node->parent)) {
        if (std::ranges::count(selection, node->id) > 0 || node->type == NodeType::Joint) {
            return node->id;
        }
        keyed = keyed == noNode && !channelsOf(clip, {&node->id, 1}).empty() ? node->id : keyed;
    }
    return keyed == noNode ? surface : keyed;
}

void confineNewChannels(Document& document, const Document& before, const EditContext& context, double present)
{
    const Clip& old = *before.clips[context.clip];
    const double way = context.frame > present ? 1 : -1;
    for (const ChannelId& id : channelsOf(*document.clips[context.clip], {})) {
        if (const Channel* was = old.channel(id);
            was && (*was == *document.clips[context.clip]->channel(id) || !was->curve.keys.isLevel())) {
            continue;
        }
        std::optional<double> beyond;
        for (const double key : shownKeyFrames(old, channelsOf(old, {&id.address.owner, 1}))) {
            if (way * (key - context.frame) > frameTolerance && (!beyond || way * key < way * *beyond)) {
                beyond = key;
            }
        }
        for (const double frame : {present, beyond.value_or(2 * context.frame - present)}) {
            // In a cycle, the other side may be the edited frame again.
            if (std::abs(old.period() > 0 ? std::remainder(frame - context.frame, old.period()) : frame - context.frame)
                > frameTolerance) {
                setKey(document, {context.clip, frame, true, context.layer, context.stepped}, id.address,
                       playedValue(before, old, id.address, frame));
            }
        }
    }
}

} // namespace keyarc

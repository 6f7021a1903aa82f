#include "core/view/References.h"

#include "core/eval/Track.h"

#include <ranges>

namespace keyarc {

bool isRetimedReference(const NodePose& reference, const Clip& clip)
{
    return reference.values.flag(Property::ReferenceFrame)
        || clip.animates({reference.node->id, Property::ReferenceFrame});
}

int footageFrame(const Pose& pose, const NodePose& reference, const Clip& clip, const FootageTimes& times)
{
    const PropertyValues& values = reference.values;
    if (isRetimedReference(reference, clip)) {
        return std::clamp(static_cast<int>(std::lround(values.number(Property::ReferenceFrame))), 1, times.count()) - 1;
    }
    const double frames =
        (pose.frame - values.number(Property::ReferenceStart)) * values.number(Property::ReferenceSpeed);
    const double time = times.inSeconds ? frames / pose.document->fps + 0.499 * times.step : frames + frameTolerance;
    return std::max(static_cast<int>(std::ranges::upper_bound(times.starts, time) - times.starts.begin()), 1) - 1;
}

FrameRange footageRange(const Pose& pose, const NodePose& reference, const Clip& clip, const FootageTimes& times)
{
    if (const Channel* retime = clip.channel({{reference.node->id, Property::ReferenceFrame}})) {
        return {retime->curve.keys.firstFrame() + retime->offset, retime->curve.keys.lastFrame() + retime->offset};
    }
    const double start = reference.values.number(Property::ReferenceStart);
    return {start, start + times.length(pose.document->fps) / reference.values.number(Property::ReferenceSpeed)};
}

std::vector<NodeId> referencesOf(const Document& document, const Clip& clip)
{
    std::vector<NodeId> ids;
    for (const Shared<Node>& node : document.nodes) {
        if (const Address visible{node->id, Property::Visible}; node->type == NodeType::Reference
            && (clip.animates(visible) || fixedValue(document, clip, visible).x() != 0)) {
            ids.push_back(node->id);
        }
    }
    return ids;
}

std::vector<const NodePose*> referencesInView(const Pose& pose, NodeId camera)
{
    std::vector<const NodePose*> found;
    for (const NodePose& node : pose.nodes) {
        if (node.node->type == NodeType::Reference && node.visible && node.opacity > 0
            && node.values.choice<ReferencePlace>(Property::ReferencePlace) != ReferencePlace::Panel
            && (!node.values.flag(Property::ReferenceCamera)
                || node.values.choice<NodeId>(Property::ReferenceCamera) == camera)) {
            found.push_back(&node);
        }
    }
    return found;
}

Box2 footageArea(const NodePose& reference, const Vec2& size, const Box2& picture)
{
    const PropertyValues& values = reference.values;
    const Vec2 half =
        size * picture.sizes().cwiseQuotient(size).minCoeff() * values.number(Property::ReferenceSize) / 2;
    const Vec2 shift(values.number(Property::ReferenceAcross), -values.number(Property::ReferenceUp));
    const Vec2 centre = picture.center() + shift.cwiseProduct(picture.sizes());
    return {centre - half, centre + half};
}

const NodePose* currentReference(const Pose& pose, std::span<const NodeId> selected)
{
    for (const NodeId id : selected | std::views::reverse) {
        if (pose.of(id).node->type == NodeType::Reference) {
            return &pose.of(id);
        }
    }
    const auto first = std::ranges::find_if(
        pose.nodes, [](const NodePose& node) { return node.node->type == NodeType::Reference && node.visible; });
    return first == pose.nodes.end() ? nullptr : &*first;
}

} // namespace keyarc

#include "core/eval/rig/Switches.h"

#include "core/eval/Looping.h"

namespace keyarc {

std::vector<Switch> switchesOf(const Clip& clip, NodeId tip)
{
    const ChannelId blend{{tip, Property::IkBlend}};
    const Channel* channel = clip.channel(blend);
    const KeyList keys = channel && !channel->mutedAt ? playedCurve(clip, blend).keys : KeyList();
    std::vector<Switch> switches;
    for (int index = 1; index < keys.size(); ++index) {
        const double change = keys.value(index).x() - keys.value(index - 1).x();
        const bool sudden = keys.style(index - 1).interpolation == Interpolation::Step
            || keys.frame(index) - keys.frame(index - 1) < 1 + frameTolerance;
        if (sudden && std::abs(change) >= 1) {
            switches.push_back({keys.frame(index), change > 0});
        }
    }
    return switches;
}

double chainGap(const Pose& a, const Pose& b, NodeId tip, int bones)
{
    double apart = 0;
    double length = 0;
    for (const NodePose* node = &a.of(tip); bones > 0; node = &a.nodes[node->parent], --bones) {
        apart = std::max(apart, (node->origin() - b.of(node->node->id).origin()).norm());
        length += (node->origin() - a.nodes[node->parent].origin()).norm();
    }
    return length > 0 ? apart / length : 0;
}

} // namespace keyarc

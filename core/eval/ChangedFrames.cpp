#include "core/eval/ChangedFrames.h"

#include "core/eval/Links.h"
#include "core/eval/Track.h"
#include "core/eval/physics/SpringSet.h"

namespace keyarc {

FrameRange changedFrames(const Document& before, const Document& after)
{
    constexpr FrameRange always{-HUGE_VAL, HUGE_VAL};
    const Clip& old = *before.clips.front();
    // Some edits are not local in time: a route's length depends on all its keys, a parent constraint on the frame of
    // its switch, and a flight, a spring or a direction of motion on the frames around.
    const auto rides = [&](const Shared<Node>& node) {
        return node->type == NodeType::Path || hasControlGrid(node->type) || old.animates({node->id, Property::Squash})
            || fixedValue(before, old, {node->id, Property::Squash}).x() != 1 || isSprung(before, old, *node)
            || hasParentConstraint(before, old, node->id) || old.animates({node->id, Property::Progress})
            || fixedValue(before, old, {node->id, Property::Orient}).x() != 0;
    };
    const bool local = !old.cycle && old.flights.empty() && std::ranges::none_of(before.nodes, rides);
    Document same = after;
    FrameRange changed{HUGE_VAL, -HUGE_VAL};
    for (const auto& [id, channel] : after.clips.front()->channels) {
        const KeyList& keys = channel.curve.keys;
        const Channel* was = old.channel(id);
        if (!was || was->curve.keys.isSharedWith(keys)) {
            continue;
        }
        const KeyList& oldKeys = same.clips.front().edit().channels.at(id).curve.keys = was->curve.keys;
        if (!local || channel.curve.before != Extrapolation::Constant || channel.curve.after != Extrapolation::Constant
            || channel.mutedAt || keys.size() != oldKeys.size()) {
            return always;
        }
        constexpr int reach = 3; // A key affects its neighbours' tangents, and a contact passes that on.
        for (int index = keys.nextDifference(oldKeys); index < keys.size();
             index = keys.nextDifference(oldKeys, index + 1)) {
            changed.start =
                std::min(changed.start, index < reach ? -HUGE_VAL : keys.frame(index - reach) + channel.offset);
            changed.end = std::max(
                changed.end, index + reach >= keys.size() ? HUGE_VAL : keys.frame(index + reach) + channel.offset);
        }
    }
    return same == before ? changed : always;
}

} // namespace keyarc

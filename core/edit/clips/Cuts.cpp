#include "core/edit/clips/Cuts.h"

#include "core/edit/keys/Setting.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"

namespace keyarc {

void cutTo(Document& document, const EditContext& context, NodeId camera)
{
    // With no camera named, the first one renders. It is stored so that it still renders before the cut.
    if (const Clip& clip = *document.clips[context.clip]; !clip.channel(cutChannel)) {
        const Pose pose = Evaluator(document, context.clip).evaluate(context.frame);
        storeForClip(document, context.clip, cutChannel.address, scalarValue(pose.camera()->node->id));
    }
    keySwitch(document, context, cutChannel.address, camera);
}

std::optional<double> cutAt(const Clip& clip, double frame)
{
    const KeyList keys = clip.channel(cutChannel) ? playedCurve(clip, cutChannel).keys : KeyList();
    const int passed = keys.empty() ? 0 : keys.countUpTo(frame);
    return passed > 1 ? std::optional(keys.frame(passed - 1)) : std::nullopt;
}

void moveCut(Document& document, int clip, double from, double to)
{
    if (!isEditable(document, clip, cutChannel)) {
        return;
    }
    const KeyList keys = playedCurve(*document.clips[clip], cutChannel).keys;
    if (const auto index = keys.indexAt(from); index && *index > 0) {
        Key key = keys.key(*index);
        key.frame = std::clamp(to, std::min(keys.frame(*index - 1) + 1, from),
                               *index + 1 < keys.size() ? std::max(keys.frame(*index + 1) - 1, from) : HUGE_VAL);
        replaceKeys(document, clip, cutChannel, keys.changed({&from, 1}, {&key, 1}));
    }
}

void removeCut(Document& document, int clip, double frame)
{
    if (isEditable(document, clip, cutChannel)) {
        const KeyList keys = playedCurve(*document.clips[clip], cutChannel).keys;
        replaceKeys(document, clip, cutChannel, keys.size() > 2 ? keys.changed({&frame, 1}, {}) : KeyList());
    }
}

} // namespace keyarc

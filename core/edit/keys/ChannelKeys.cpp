#include "core/edit/keys/ChannelKeys.h"

#include "core/eval/Looping.h"

namespace keyarc {

std::optional<double> keyFor(const Clip& clip, const ChannelId& id, double frame)
{
    if (!clip.channel(id)) {
        return {};
    }
    const Curve curve = playedCurve(clip, id);
    const auto index = curve.keys.indexAt(keyedFrame(clip, curve, clip.keyFrame(id.address, frame)));
    return index ? std::optional(curve.keys.frame(*index)) : std::nullopt;
}

void setChannelKey(Document& document, const EditContext& context, const ChannelId& id, const Value& value)
{
    const Clip& old = *document.clips[context.clip];
    // A key that already shapes a curve keeps its interpolation.
    const bool steps =
        context.stepped && (!keyFor(old, id, context.frame) || playedCurve(old, id).keys.size() <= (old.cycle ? 2 : 1));
    keyChannel(document, context.clip, id, old.keyFrame(id.address, context.frame), value);

    const Clip& clip = *document.clips[context.clip];
    if (const auto frame = steps ? keyFor(clip, id, context.frame) : std::nullopt) {
        const KeyList keys = playedCurve(clip, id).keys;
        Key key = keys.key(keys.countUpTo(*frame) - 1);
        key.shape.interpolation = Interpolation::Step;
        replaceKeys(document, context.clip, id, keys.with(key));
    }
}

} // namespace keyarc

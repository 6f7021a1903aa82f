#include "core/curve/Retiming.h"

#include <algorithm>
#include <utility>

namespace keyarc {

double TimeMap::operator()(double frame) const
{
    const double mapped = (scale == 1 ? frame : pivot + scale * (frame - pivot)) + shift;
    // Rounding error must not leave a key a hair off its frame.
    return (wholeFrames || std::abs(mapped - std::round(mapped)) < 1e-9 ? std::round(mapped) : mapped) + 0.0;
}

Key retimedKey(Key key, const Curve& curve, int index, const TimeMap& map, std::span<const double> moving)
{
    const KeyList& keys = curve.keys;
    const auto moves = [&](int other) {
        return other >= 0 && other < keys.size() && std::ranges::binary_search(moving, keys.frame(other));
    };
    const double frame = std::exchange(key.frame, map(key.frame));
    KeyShape& shape = key.shape;
    if (map.scale == 0 || (map.scale == 1 && !map.wholeFrames)) {
        return key;
    }
    for (const auto& [handle, other] : {std::pair(&shape.in, index - 1), std::pair(&shape.out, index + 1)}) {
        // Rounding stretches each segment by a different amount. A handle keeps its fraction of the segment, and an
        // unbroken key keeps its slope.
        const double apart = shape.tangent == Tangent::Free && moves(other) ? map(keys.frame(other)) - key.frame : 0;
        const double stretch = apart == 0 ? map.scale : apart / (keys.frame(other) - frame);
        handle->frames *= stretch;
        handle->value *= shape.broken ? 1 : stretch / map.scale;
    }
    if (map.scale < 0) {
        std::swap(shape.in, shape.out);
        shape.tcb[2] = 0 - shape.tcb[2];
        const KeyShape leaving = keys.shape(moves(index - 1) ? index - 1 : keys.countUpTo(moving.back()) - 1);
        shape.interpolation = leaving.interpolation;
        shape.easing = moves(index - 1) ? leaving.easing.reversed() : leaving.easing;
    }
    return key;
}

KeyList retimed(const Curve& curve, const TimeMap& map)
{
    std::vector<Key> keys;
    keys.reserve(curve.keys.size());
    for (int index = 0; index < curve.keys.size(); ++index) {
        const Key key = retimedKey(curve.keys.key(index), curve, index, map, {});
        if (keys.empty() || key.frame - keys.back().frame > 2 * frameTolerance) {
            keys.push_back(key);
        }
    }
    return KeyList(curve.kind(), keys);
}

} // namespace keyarc

#include "core/curve/Smoothing.h"

#include <algorithm>

namespace keyarc {

Value smoothedValue(const Curve& curve, int index, double radius, const Vec2& span)
{
    const double frame = curve.keys.frame(index);
    const Value own = curve.keys.value(index);
    const double reach = std::min({radius, frame - span.x(), span.y() - frame});
    const int steps = static_cast<int>(std::clamp(std::ceil(reach), 3.0, 64.0));
    Value sum = Value::Zero();
    double total = 1;
    for (int step = 1; step <= steps && reach > 0; ++step) {
        const double offset = reach * step / steps;
        const double weight = std::exp(-4.5 * step * step / (steps * steps));
        sum += weight
            * (difference(curve.kind(), own, evaluate(curve, frame - offset))
               + difference(curve.kind(), own, evaluate(curve, frame + offset)));
        total += 2 * weight;
    }
    return sum.norm() < 1e-12 ? own : advanced(curve.kind(), own, sum / total);
}

} // namespace keyarc

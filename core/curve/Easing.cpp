#include "core/curve/Easing.h"

namespace keyarc {
namespace {

/// The height of a ball dropped from 1, which keeps half its speed at each of three bounces.
double bounceHeight(double t)
{
    double time = 2.75 * t; // In units of the first fall's duration, from the top of the current arc.
    double reach = 1;
    while (time > reach && reach > 0.125) {
        time -= 1.5 * reach;
        reach /= 2;
    }
    return reach * reach - time * time;
}

double easeIn(const Easing& easing, double t)
{
    const double backPull = 1.70158 * easing.amount; // At an amount of 1, it undershoots by a tenth.
    const double decay = 10 / easing.amount;
    switch (easing.shape) {
    case EaseShape::Sine: return 1 - std::cos(t * std::numbers::pi / 2);
    case EaseShape::Cubic: return t * t * t;
    case EaseShape::Back: return t * t * ((backPull + 1) * t - backPull);
    case EaseShape::Elastic:
        return (std::exp2(decay * t) - 1) / (std::exp2(decay) - 1)
            * std::cos(2 * std::numbers::pi * (1 - t) * easing.wobbles);
    case EaseShape::Bounce: break;
    }
    return bounceHeight(1 - t);
}

} // namespace

double Easing::at(double t) const
{
    if (ends == EaseEnds::InOut) {
        return t < 0.5 ? easeIn(*this, 2 * t) / 2 : 1 - easeIn(*this, 2 - 2 * t) / 2;
    }
    return ends == EaseEnds::In ? easeIn(*this, t) : 1 - easeIn(*this, 1 - t);
}

double Easing::departure(double t) const
{
    return at(std::lerp(part[0], part[1], t)) - std::lerp(at(part[0]), at(part[1]), t);
}

Easing Easing::reversed() const
{
    const EaseEnds other = ends == EaseEnds::In ? EaseEnds::Out : EaseEnds::In;
    return {shape, ends == EaseEnds::InOut ? ends : other, {1 - part[1], 1 - part[0]}, -swing, amount, wobbles};
}

} // namespace keyarc

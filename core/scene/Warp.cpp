#include "core/scene/Warp.h"

#include <algorithm>
#include <cmath>

namespace keyarc {

double Warp::shownAt(double ownFrame) const
{
    const auto next = std::ranges::upper_bound(own, ownFrame) - own.begin();
    if (next == 0 || next == std::ssize(own)) {
        return next == 0 ? shown.front() + (ownFrame - own.front()) : shown.back() + (ownFrame - own.back());
    }
    return std::lerp(shown[next - 1], shown[next], (ownFrame - own[next - 1]) / (own[next] - own[next - 1]));
}

double Warp::keyedAt(double frame) const
{
    const auto next = std::ranges::lower_bound(shown, frame);
    const auto nearest =
        next == shown.end() || (next != shown.begin() && frame - next[-1] < *next - frame) ? next - 1 : next;
    return std::abs(*nearest - frame) <= 0.5 ? own[nearest - shown.begin()] : ownAt(frame);
}

} // namespace keyarc

#include "core/geometry/RouteFrames.h"

#include "core/geometry/Rotation.h"

#include <algorithm>

namespace keyarc {

Vec3 transported(const Vec3& up, const Vec3& from, const Vec3& to)
{
    const double cosine = from.dot(to);
    const Vec3 turned = cosine < -0.99 ? up : Vec3(up - (from + to) * (up.dot(to) / (1 + cosine)));
    return levelled(turned, to).value_or(to.unitOrthogonal());
}

std::optional<Vec3> levelled(const Vec3& up, const Vec3& heading)
{
    const Vec3 across = up - heading * heading.dot(up);
    return across.norm() > 1e-6 * up.norm() ? std::optional(across.normalized()) : std::nullopt;
}

RouteFrames::RouteFrames(std::shared_ptr<const Route> route, Orient orient, const Vec3& worldUp)
    : m_route(std::move(route))
    , m_orient(orient)
    , m_worldUp(worldUp)
{
    const Route::Place start = m_route->placeAt(0);
    m_samples.push_back({start, 0, m_route->tangentAt(0)});
    for (const Cubic& cubic : m_route->cubics()) {
        if (m_route->distanceAt({&cubic, 1}) > m_route->distanceAt({&cubic, 0})) {
            m_samples.push_back({{&cubic, 0}, m_route->distanceAt({&cubic, 0}), cubic.tangent(0)});
            addSamples(cubic, 0, 1, 0);
        }
    }
    const auto hasRule = [&](const Sample& sample) { return ruleAt(sample.place, sample.tangent).has_value(); };
    auto first = std::ranges::find_if(m_samples, hasRule);
    first = first == m_samples.end() ? m_samples.begin() : first;
    first->up = ruleAt(first->place, first->tangent)
                    .value_or(levelled(worldUp, first->tangent).value_or(first->tangent.unitOrthogonal()));
    for (auto at = first; at != m_samples.begin(); --at) {
        at[-1].up = transported(at->up, at->tangent, at[-1].tangent);
    }
    for (auto at = first + 1; at != m_samples.end(); ++at) {
        const Vec3 carried = transported(at[-1].up, at[-1].tangent, at->tangent);
        at->up = orient == Orient::Transport ? carried : ruleAt(at->place, at->tangent).value_or(carried);
        if (at->up.dot(carried) < 0) {
            m_flips.push_back((at[-1].distance + at->distance) / 2);
        }
    }
    if (orient == Orient::Transport && m_route->isClosed()) {
        const Sample& front = m_samples.front();
        const Vec3 arriving = transported(m_samples.back().up, m_samples.back().tangent, front.tangent);
        m_twist = toDegrees(std::atan2(arriving.cross(front.up).dot(front.tangent), arriving.dot(front.up)));
    }
}

void RouteFrames::addSamples(const Cubic& cubic, double from, double to, int depth)
{
    constexpr double straightEnough = 0.9997; // The cosine of 1.4°.
    const Vec3 tangent = cubic.tangent(to);
    if (depth < 2 || (depth < 14 && tangent.dot(m_samples.back().tangent) < straightEnough)) {
        addSamples(cubic, from, (from + to) / 2, depth + 1);
        addSamples(cubic, (from + to) / 2, to, depth + 1);
    } else if (!tangent.isZero()) {
        m_samples.push_back({{&cubic, to}, m_route->distanceAt({&cubic, to}), tangent});
    }
}

std::optional<Vec3> RouteFrames::ruleAt(const Route::Place& place, const Vec3& tangent) const
{
    if (m_orient == Orient::Normal) {
        return levelled(Vec3::UnitZ(), tangent) ? std::optional(Vec3::UnitZ().cross(tangent).normalized())
                                                : std::nullopt;
    }
    if (m_orient != Orient::Frenet) {
        return levelled(m_worldUp, tangent);
    }
    const double extent = place.cubic->extent();
    const Vec3 acceleration = place.cubic->acceleration(place.t);
    const Vec3 inward = acceleration - tangent * tangent.dot(acceleration);
    const bool bends = inward.norm() > 1e-6 * extent && place.cubic->velocity(place.t).norm() > 1e-4 * extent;
    return bends ? std::optional(inward.normalized()) : std::nullopt;
}

Vec3 RouteFrames::upAt(double distance) const
{
    distance = m_route->confined(distance);
    const Vec3 tangent = m_route->tangentAt(distance);
    if (const auto up = m_orient == Orient::Transport ? std::nullopt : ruleAt(m_route->placeAt(distance), tangent)) {
        return *up;
    }
    const Sample& before = std::ranges::upper_bound(m_samples, distance, {}, &Sample::distance)[-1];
    const Vec3 up = transported(before.up, before.tangent, tangent);
    return distance > 0 ? turnAbout(tangent, m_twist * distance / m_route->length()) * up : up;
}

} // namespace keyarc

#include "core/geometry/Route.h"

#include <algorithm>

namespace keyarc {
namespace {

/// Five-point Gauss-Legendre quadrature.
double lengthOf(const Cubic& cubic, double from, double to)
{
    constexpr std::array<std::pair<double, double>, 2> pairs{
        {{0.5384693101056831, 0.4786286704993665}, {0.906179845938664, 0.2369268850561891}}};
    const double middle = (from + to) / 2;
    const double half = (to - from) / 2;
    double sum = 128.0 / 225 * cubic.velocity(middle).norm();
    for (const auto& [offset, weight] : pairs) {
        sum += weight * (cubic.velocity(middle - offset * half).norm() + cubic.velocity(middle + offset * half).norm());
    }
    return sum * half;
}

} // namespace

Vec3 Cubic::at(double t) const
{
    const auto& [a, b, c, d] = points;
    const double s = 1 - t;
    return a + 3 * s * s * t * (b - a) + 3 * s * t * t * (c - a) + t * t * t * (d - a);
}

Vec3 Cubic::velocity(double t) const
{
    const auto& [a, b, c, d] = points;
    return 3 * ((1 - t) * (1 - t) * (b - a) + 2 * t * (1 - t) * (c - b) + t * t * (d - c));
}

Vec3 Cubic::acceleration(double t) const
{
    const auto& [a, b, c, d] = points;
    return 6 * ((1 - t) * (c - 2 * b + a) + t * (d - 2 * c + b));
}

Vec3 Cubic::tangent(double t) const
{
    Vec3 direction = velocity(t);
    for (const double nudge : {1e-5, 1e-2}) {
        direction = direction.norm() > 1e-7 * extent() ? direction : velocity(t < 0.5 ? t + nudge : t - nudge);
    }
    return direction.normalized();
}

double Cubic::extent() const
{
    return (points[1] - points[0]).norm() + (points[2] - points[1]).norm() + (points[3] - points[2]).norm();
}

Route::Route(std::vector<Cubic> cubics, bool closed)
    : m_cubics(std::move(cubics))
    , m_closed(closed)
{
    std::vector<Span> spans;
    for (int index = 0; index < std::ssize(m_cubics); ++index) {
        if (const Cubic& cubic = m_cubics[index]; cubic.extent() > 1e-12 * cubic.points[0].norm()) {
            measure(spans, index, 0, 1, lengthOf(cubic, 0, 1), 0);
        }
    }
    m_spans = std::make_shared<const std::vector<Span>>(std::move(spans));
}

Route Route::laidAs(std::vector<Cubic> cubics) const
{
    Route laid = *this;
    laid.m_cubics = std::move(cubics);
    return laid;
}

void Route::measure(std::vector<Span>& spans, int cubic, double from, double to, double estimate, int depth)
{
    const Cubic& curve = m_cubics[cubic];
    const double middle = (from + to) / 2;
    const double first = lengthOf(curve, from, middle);
    const double second = lengthOf(curve, middle, to);
    // Samples can miss a cusp, so the control points of the velocity's Bézier curve are tested too.
    const Vec3 leaving = curve.tangent(from);
    const Vec3 inner = curve.velocity(from) + (to - from) / 2 * curve.acceleration(from);
    const bool turns = leaving.dot(curve.tangent(to)) < 0.5 || leaving.dot(inner) < -1e-7 * curve.extent();
    if (depth < 20 && (turns || std::abs(first + second - estimate) > 1e-10 * curve.extent())) {
        measure(spans, cubic, from, middle, first, depth + 1);
        measure(spans, cubic, middle, to, second, depth + 1);
        return;
    }
    spans.push_back({cubic, from, middle, m_length, first});
    spans.push_back({cubic, middle, to, m_length + first, second});
    m_length = spans.back().distance + second;
}

double Route::confined(double distance) const
{
    const bool wraps = m_closed && m_length > 0;
    return std::clamp(wraps ? distance - m_length * std::floor(distance / m_length) : distance, 0.0, m_length);
}

Route::Place Route::placeAt(double distance) const
{
    if (m_spans->empty()) {
        return {m_cubics.data(), 0};
    }
    distance = confined(distance);
    if (distance == m_length) {
        return {&m_cubics[m_spans->back().cubic], 1};
    }
    const Span& span = std::ranges::upper_bound(*m_spans, distance, {}, &Span::distance)[-1];
    const Cubic& cubic = m_cubics[span.cubic];
    // Newton's method, kept inside a shrinking bracket.
    double low = span.from;
    double high = span.to;
    double t = std::lerp(low, high, std::min((distance - span.distance) / span.length, 1.0));
    for (int step = 0; step < 60; ++step) {
        const double miss = span.distance + lengthOf(cubic, span.from, t) - distance;
        if (std::abs(miss) <= 1e-14 * m_length) {
            break;
        }
        (miss < 0 ? low : high) = t;
        const double next = t - miss / std::max(cubic.velocity(t).norm(), 1e-300);
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return {&cubic, t};
}

Vec3 Route::pointAt(double distance) const
{
    const auto [cubic, t] = placeAt(distance);
    return cubic->at(t);
}

Vec3 Route::tangentAt(double distance) const
{
    const auto [cubic, t] = placeAt(distance);
    const Vec3 tangent = m_spans->empty() ? Vec3::Zero() : cubic->tangent(t);
    return tangent.isZero() ? Vec3(-Vec3::UnitZ()) : tangent;
}

double Route::distanceAt(const Place& place) const
{
    const std::pair wanted(static_cast<int>(place.cubic - m_cubics.data()), place.t);
    const auto next = std::ranges::upper_bound(*m_spans, wanted, {},
                                               [](const Span& span) { return std::pair(span.cubic, span.from); });
    if (next == m_spans->begin()) {
        return 0;
    }
    const Span& span = next[-1];
    return span.distance + (span.cubic == wanted.first ? lengthOf(*place.cubic, span.from, place.t) : span.length);
}

double Route::parameterOf(double progress) const
{
    const double first = m_cubics.front().from;
    const double last = m_cubics.back().to;
    const double rounds = m_closed ? std::floor(progress) : 0;
    const double share = std::clamp(progress - rounds, 0.0, 1.0);
    if (m_spans->empty() || share == 0 || share == 1) {
        return std::lerp(first, last, share + rounds);
    }
    const auto [cubic, t] = placeAt(share * m_length);
    return std::lerp(cubic->from, cubic->to, t) + rounds * (last - first);
}

double Route::progressOf(double parameter) const
{
    const double first = m_cubics.front().from;
    const double range = std::max(m_cubics.back().to - first, 1e-300);
    const double rounds = m_closed ? std::floor((parameter - first) / range) : 0;
    parameter = std::clamp(parameter - rounds * range, first, m_cubics.back().to);
    if (m_spans->empty()) {
        return rounds + (parameter - first) / range;
    }
    const Cubic& cubic = std::ranges::upper_bound(m_cubics, parameter, {}, &Cubic::from)[-1];
    return rounds + distanceAt({&cubic, (parameter - cubic.from) / (cubic.to - cubic.from)}) / m_length;
}

} // namespace keyarc

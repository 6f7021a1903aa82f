#include "core/geometry/Figure.h"

#include <algorithm>
#include <numeric>

namespace keyarc {
namespace {

constexpr int lengthSteps = 24;

Vec2 velocityOn(const Bezier& curve, double t)
{
    const double s = 1 - t;
    return 3 * (s * s * (curve[1] - curve[0]) + 2 * s * t * (curve[2] - curve[1]) + t * t * (curve[3] - curve[2]));
}

Bezier partOf(const Bezier& curve, double from, double to)
{
    const Vec2 first = pointOn(curve, from);
    const Vec2 last = pointOn(curve, to);
    if (isStraight(curve)) {
        return {first, first, last, last};
    }
    return {first, first + (to - from) / 3 * velocityOn(curve, from), last - (to - from) / 3 * velocityOn(curve, to),
            last};
}

/// A cubic with its length up to each of some even steps of its parameter.
struct MeasuredBezier {
    explicit MeasuredBezier(const Bezier& bezier)
        : curve(bezier)
    {
        for (int step = 1; step <= lengthSteps; ++step) {
            const auto speed = [&](double at) { return velocityOn(curve, at / lengthSteps).norm(); };
            lengths[step] =
                lengths[step - 1] + (speed(step - 1) + 4 * speed(step - 0.5) + speed(step)) / 6 / lengthSteps;
        }
    }

    [[nodiscard]] Bezier between(double from, double to) const
    {
        if (isStraight(curve)) {
            const auto at = [&](double length) -> Vec2 {
                return curve[0] + (curve[3] - curve[0]) * length / lengths.back();
            };
            return {at(from), at(from), at(to), at(to)};
        }
        return partOf(curve, parameterAt(from), parameterAt(to));
    }

    [[nodiscard]] double parameterAt(double length) const
    {
        const auto* next = std::lower_bound(lengths.begin() + 1, lengths.end() - 1, length);
        return (double(next - lengths.begin() - 1) + (length - next[-1]) / std::max(*next - next[-1], 1e-300))
            / lengthSteps;
    }

    Bezier curve;
    std::array<double, lengthSteps + 1> lengths{};
};

Figure stretchOf(const Figure& figure, std::span<const MeasuredBezier> segments, double from, double to)
{
    Figure pieces;
    double passed = 0;
    for (auto segment = segments.begin(); const Subpath& subpath : figure) {
        Subpath piece;
        const double first = passed;
        for (int index = 0; index < subpath.segmentCount(); ++index, passed += segment++->lengths.back()) {
            const double low = std::max(from - passed, 0.0);
            if (const double high = std::min(to - passed, segment->lengths.back()); high > low) {
                piece.append(segment->between(low, high));
            }
        }
        if (!piece.knots.empty()) {
            pieces.push_back(from <= first && to >= passed ? subpath : piece);
        }
    }
    return pieces;
}

/// Rebuilds each subpath from what `add` appends for its segments.
Figure rebuilt(const Figure& figure, const std::function<void(Subpath&, const Bezier&)>& add)
{
    Figure result;
    for (const Subpath& subpath : figure) {
        Subpath made{.closed = subpath.closed};
        for (int index = 0; index < subpath.segmentCount(); ++index) {
            add(made, subpath.segment(index));
        }
        if (made.closed && made.knots.size() > 1) {
            made.knots.front().in = made.knots.back().in;
            made.knots.pop_back();
        }
        result.push_back(std::move(made));
    }
    return result;
}

} // namespace

Bezier Subpath::segment(int index) const
{
    const Knot& from = knots[index];
    const Knot& to = knots[(index + 1) % knots.size()];
    return {from.point, from.point + from.out, to.point + to.in, to.point};
}

void Subpath::append(const Bezier& curve)
{
    if (knots.empty()) {
        knots.push_back({curve[0]});
    }
    knots.back().out = curve[1] - curve[0];
    knots.push_back({curve[3], curve[2] - curve[3]});
}

void Subpath::close()
{
    closed = true;
    if (knots.size() > 1
        && (knots.back().point - knots.front().point).norm() <= 1e-7 * boundsOf({*this}).sizes().norm()) {
        knots.front().in = knots.back().in;
        knots.pop_back();
    }
}

Vec2 pointOn(const Bezier& curve, double t)
{
    const double s = 1 - t;
    return s * s * s * curve[0] + 3 * s * t * (s * curve[1] + t * curve[2]) + t * t * t * curve[3];
}

bool isStraight(const Bezier& curve)
{
    return curve[0] == curve[1] && curve[2] == curve[3];
}

std::size_t knotCount(const Figure& figure)
{
    return std::transform_reduce(figure.begin(), figure.end(), std::size_t{0}, std::plus(),
                                 [](const Subpath& subpath) { return subpath.knots.size(); });
}

Figure transformed(Figure figure, const Affine2& map)
{
    for (Subpath& subpath : figure) {
        for (Knot& knot : subpath.knots) {
            knot = {map * knot.point, map.linear() * knot.in, map.linear() * knot.out};
        }
    }
    return figure;
}

Box2 boundsOf(const Figure& figure)
{
    Box2 box;
    for (const Subpath& subpath : figure) {
        std::ranges::for_each(subpath.knots, [&](const Knot& knot) { box.extend(knot.point); });
        for (int index = 0; index < subpath.segmentCount(); ++index) {
            const Bezier curve = subpath.segment(index);
            for (int axis = 0; axis < 2 && !(box.contains(curve[1]) && box.contains(curve[2])); ++axis) {
                // The roots of the derivative, in the form that stays exact where it is nearly linear.
                const double a = (curve[3] - curve[0] + 3 * (curve[1] - curve[2]))[axis];
                const double b = (curve[0] - 2 * curve[1] + curve[2])[axis];
                const double c = (curve[1] - curve[0])[axis];
                const double q = -b - std::copysign(std::sqrt(std::max(b * b - a * c, 0.0)), b);
                for (const double t : {a == 0 ? 0 : q / a, q == 0 ? 0 : c / q}) {
                    box.extend(pointOn(curve, std::clamp(t, 0.0, 1.0)));
                }
            }
        }
    }
    return box;
}

Subpath polyline(std::span<const Vec2> points, bool closed)
{
    Subpath line{.closed = closed};
    std::ranges::transform(points, std::back_inserter(line.knots), [](const Vec2& point) { return Knot{point}; });
    return line;
}

Subpath roundedPolygon(std::span<const Vec2> corners, double radius)
{
    if (radius <= 0) {
        return polyline(corners, true);
    }
    Subpath rounded{.closed = true};
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const Vec2& corner = corners[index];
        const Vec2 back = corners[(index + corners.size() - 1) % corners.size()] - corner;
        const Vec2 on = corners[(index + 1) % corners.size()] - corner;
        const double turn = std::max(std::acos(std::clamp(-back.normalized().dot(on.normalized()), -1.0, 1.0)), 1e-6);
        const double cut = std::min({radius * std::tan(turn / 2), back.norm() / 2, on.norm() / 2});
        const double handle = cut * 4 / 3 * std::tan(turn / 4) / std::tan(turn / 2);
        rounded.knots.push_back({corner + cut * back.normalized(), Vec2::Zero(), -handle * back.normalized()});
        rounded.knots.push_back({corner + cut * on.normalized(), -handle * on.normalized()});
    }
    // It starts where it leaves the first corner.
    std::ranges::rotate(rounded.knots, rounded.knots.begin() + 1);
    return rounded;
}

void appendArc(Subpath& subpath, const Affine2& map, double start, double sweep)
{
    const int pieces = std::max(static_cast<int>(std::ceil(std::abs(sweep) / (std::numbers::pi / 2) - 1e-6)), 1);
    const double reach = 4.0 / 3 * std::tan(sweep / pieces / 4);
    const auto at = [&](int piece, double along) {
        const double angle = start + sweep * piece / pieces;
        return Vec2(map * Vec2(std::cos(angle) - along * std::sin(angle), std::sin(angle) + along * std::cos(angle)));
    };
    for (int piece = 0; piece < pieces; ++piece) {
        subpath.append({at(piece, 0), at(piece, reach), at(piece + 1, -reach), at(piece + 1, 0)});
    }
}

std::vector<Vec2> flattened(const Subpath& subpath, int steps, bool sparing)
{
    std::vector<Vec2> points;
    for (int index = 0; index < subpath.segmentCount(); ++index) {
        const Bezier curve = subpath.segment(index);
        for (int step = 0; step < (sparing && isStraight(curve) ? 1 : steps); ++step) {
            points.push_back(pointOn(curve, double(step) / steps));
        }
    }
    if (!subpath.closed && !subpath.knots.empty()) {
        points.push_back(subpath.knots.back().point);
    }
    return points;
}

Figure trimmed(const Figure& figure, double start, double end, double offset)
{
    const double share = std::abs(end - start);
    if (share >= 1) {
        return figure;
    }
    std::vector<MeasuredBezier> segments;
    double length = 0;
    for (const Subpath& subpath : figure) {
        for (int index = 0; index < subpath.segmentCount(); ++index) {
            length += segments.emplace_back(subpath.segment(index)).lengths.back();
        }
    }
    const double from = std::min(start, end) + offset - std::floor(std::min(start, end) + offset);
    Figure pieces = stretchOf(figure, segments, from * length, (from + share) * length);
    Figure wrapped = stretchOf(figure, segments, 0, (from + share - 1) * length);
    // On one closed curve, the two pieces meet at its start.
    if (figure.size() == 1 && figure.front().closed && !pieces.empty() && !wrapped.empty()) {
        for (int index = 0; index < wrapped.front().segmentCount(); ++index) {
            pieces.front().append(wrapped.front().segment(index));
        }
    } else {
        std::ranges::move(wrapped, std::back_inserter(pieces));
    }
    return pieces;
}

Figure divided(const Figure& figure, double longest)
{
    return rebuilt(figure, [longest](Subpath& made, const Bezier& curve) {
        const double extent =
            (curve[1] - curve[0]).norm() + (curve[2] - curve[1]).norm() + (curve[3] - curve[2]).norm();
        const int pieces = extent > longest ? static_cast<int>(std::min(std::ceil(extent / longest), 256.0)) : 1;
        const Vec2 third = (curve[3] - curve[0]) / 3;
        // With its handles on the line, a straight segment is cut evenly.
        const Bezier even = isStraight(curve) ? Bezier{curve[0], curve[0] + third, curve[3] - third, curve[3]} : curve;
        for (int piece = 0; piece < pieces; ++piece) {
            made.append(partOf(even, double(piece) / pieces, double(piece + 1) / pieces));
        }
    });
}

Figure warped(const Figure& figure, const std::function<Vec2(const Vec2&)>& map)
{
    return rebuilt(figure, [&](Subpath& made, const Bezier& curve) {
        const Vec2 a = made.knots.empty() ? map(curve[0]) : made.knots.back().point;
        const Vec2 b = map(pointOn(curve, 1.0 / 3));
        const Vec2 c = map(pointOn(curve, 2.0 / 3));
        const Vec2 d = map(curve[3]);
        made.append({a, (-5 * a + 18 * b - 9 * c + 2 * d) / 6, (2 * a - 9 * b + 18 * c - 5 * d) / 6, d});
    });
}

} // namespace keyarc

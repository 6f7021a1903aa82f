#include "core/geometry/Stroking.h"

#include <algorithm>

namespace keyarc {
namespace {

Vec2 leftOf(const Vec2& direction)
{
    return Vec2(-direction.y(), direction.x()).normalized();
}

/// Extends the left edge of a stroke round a corner or, if `end`, round an end of the line.
void addJoin(Contour& edge, const Vec2& corner, const Vec2& in, const Vec2& out, const StrokeStyle& style, bool end)
{
    constexpr double step = toRadians(12);
    const double radius = style.width / 2;
    const double sine = in.x() * out.y() - in.y() * out.x();
    const double turn = end || (sine == 0 && in.dot(out) < 0) ? -std::numbers::pi : std::atan2(sine, in.dot(out));
    const bool mitreFits = 2 * radius * std::tan(std::abs(turn) / 2) < std::min(in.norm(), out.norm());
    const bool mitred = !end && style.join == LineJoin::Miter && turn < 0 && style.miterLimit * std::cos(turn / 2) >= 1;
    if (mitred || (turn > -step && (turn <= 0 || mitreFits))) {
        edge.push_back(corner + (leftOf(in) + leftOf(out)).normalized() * radius / std::cos(turn / 2));
    } else if (turn > 0) {
        // Passing through the corner stops the winding number from cancelling on the inside of a tight bend.
        edge.insert(edge.end(), {corner + radius * leftOf(in), corner, corner + radius * leftOf(out)});
    } else if (end ? style.cap == LineCap::Round : style.join == LineJoin::Round) {
        const int steps = static_cast<int>(std::ceil(-turn / step));
        for (int index = 0; index <= steps; ++index) {
            edge.push_back(corner + Eigen::Rotation2Dd(turn * index / steps) * (radius * leftOf(in)));
        }
    } else {
        const Vec2 tip = corner + (end && style.cap == LineCap::Square ? radius : 0) * in.normalized();
        edge.insert(edge.end(), {tip + radius * leftOf(in), tip + radius * leftOf(out)});
    }
}

/// An open line is a loop that goes out and comes back, and so ends at its start and half-way.
Contour leftEdgeOf(const std::vector<Vec2>& loop, const StrokeStyle& style, bool closed)
{
    Contour edge;
    for (std::size_t index = 0; index < loop.size(); ++index) {
        const Vec2& corner = loop[index];
        addJoin(edge, corner, corner - loop[(index + loop.size() - 1) % loop.size()],
                loop[(index + 1) % loop.size()] - corner, style, !closed && index % (loop.size() / 2) == 0);
    }
    return edge;
}

void addStroke(std::vector<Contour>& contours, std::vector<Vec2> line, bool closed, const StrokeStyle& style)
{
    const auto coincide = [&](const Vec2& a, const Vec2& b) { return (a - b).norm() <= 1e-6 * style.width; };
    line.erase(std::unique(line.begin(), line.end(), coincide), line.end());
    while (closed && line.size() > 1 && coincide(line.front(), line.back())) {
        line.pop_back();
    }
    if (line.size() < 2) {
        return;
    }
    const std::vector<Vec2> back(line.rbegin(), line.rend());
    if (closed) {
        contours.push_back(leftEdgeOf(back, style, true));
    } else {
        line.insert(line.end(), back.begin() + 1, back.end() - 1);
    }
    contours.push_back(leftEdgeOf(line, style, closed));
}

void addDashes(std::vector<Contour>& contours, const std::vector<Vec2>& line, const StrokeStyle& style)
{
    double period = 0;
    std::ranges::for_each(style.dashes, [&](double length) { period += length; });
    double left = period * std::floor(style.dashOffset / period) - style.dashOffset + style.dashes.front();
    std::size_t phase = 0;
    while (left < 0) {
        left += style.dashes[++phase % style.dashes.size()];
    }
    std::vector<Vec2> dash{line.front()};
    for (std::size_t index = 1; index < line.size(); ++index) {
        const Vec2 along = (line[index] - line[index - 1]).normalized();
        const double length = (line[index] - line[index - 1]).norm();
        while (left < length) {
            const Vec2 point = line[index - 1] + left * along;
            // A dash of no length still has its caps, which need a direction.
            dash.emplace_back(point + 1e-4 * style.width * along);
            phase % 2 == 0 ? addStroke(contours, dash, false, style) : void();
            dash = {point};
            left += style.dashes[++phase % style.dashes.size()];
        }
        left -= length;
        dash.push_back(line[index]);
    }
    phase % 2 == 0 ? addStroke(contours, dash, false, style) : void();
}

} // namespace

std::vector<Contour> strokeOf(const Figure& figure, const StrokeStyle& style, int steps)
{
    std::vector<Contour> contours;
    for (const Subpath& subpath : figure) {
        std::vector<Vec2> line = flattened(subpath, steps);
        if (line.size() < 2 || style.width <= 0) {
            continue;
        }
        if (style.dashes.empty()) {
            addStroke(contours, std::move(line), subpath.closed, style);
        } else {
            subpath.closed ? line.push_back(Vec2(line.front())) : void();
            addDashes(contours, line, style);
        }
    }
    return contours;
}

} // namespace keyarc

#include "core/edit/physics/Bounces.h"

#include <ranges>

namespace keyarc {

Bounces bouncesOf(double height, Vec2 speed, double gravity, const Throw& settings)
{
    const KeyShape contact{.tangent = Tangent::Contact};
    const KeyShape apex{.tangent = Tangent::Flat};
    constexpr int mostContacts = 24;
    const double rise = std::max(std::round(speed.y() / gravity), 0.0);
    const double top = height + gravity * rise * rise / 2;
    const double down = rise > 0 ? 0 : std::max(-speed.y(), 0.0);
    double impact = std::sqrt(down * down + 2 * gravity * top);
    double frame = rise + std::max(std::round((impact - down) / gravity), top > 0 ? 1.0 : 0.0);
    Bounces bounces{{{0, scalarValue(height), rise > 0 ? contact : apex}},
                    {{0, Value::Zero(), {Interpolation::Linear}}}};
    if (rise > 0) {
        bounces.heights.push_back({rise, scalarValue(top), apex});
    } else if (down > 0 && frame > 0) {
        const double slope = std::min(gravity * frame / 2 - height / frame, 0.0);
        bounces.heights.front().shape = {
            .tangent = Tangent::Free, .broken = true, .out = Handle{1, scalarValue(slope)}.scaled(frame / 3)};
    }
    for (double half = HUGE_VAL; frame > 0 && half >= 1;) {
        const Key& last = bounces.distances.back();
        bounces.distances.push_back(
            {frame, last.value + scalarValue(speed.x() * (frame - last.frame)), {Interpolation::Linear}});
        bounces.heights.push_back({frame, Value::Zero(), contact});
        impact *= settings.bounce;
        speed.x() *= settings.carry;
        half = ++bounces.contacts < mostContacts
            ? std::min(std::round(impact / gravity), settings.bounce < 1 ? half - 1 : half)
            : 0;
        if (half >= 1) {
            bounces.heights.push_back({frame + half, scalarValue(gravity * half * half / 2), apex});
            frame += 2 * half;
        }
    }
    // It rolls to a stop against a steady friction.
    const double stopping = std::round(speed.x() / (std::max(1 - settings.carry, 0.05) * gravity / 2));
    if (Key& last = bounces.distances.back(); stopping > 0) {
        last.shape = contact;
        bounces.distances.push_back({last.frame + stopping, last.value + scalarValue(speed.x() * stopping / 2), apex});
    }
    return bounces;
}

std::vector<Key> turnsOf(const Bounces& bounces, const Eigen::Matrix2Xd& outline)
{
    const auto depthAt = [&](double degrees) {
        return (Eigen::RowVector2d(std::sin(toRadians(degrees)), -std::cos(toRadians(degrees))) * outline).maxCoeff();
    };
    const double radius = depthAt(0);
    const double slack = 0.04 * radius;
    const auto restsAt = [&](double degrees) { return std::abs(depthAt(degrees) - radius) <= slack; };
    std::vector<Key> turns = bounces.distances;
    std::ranges::for_each(turns, [&](Key& key) { key.value *= radius > 0 ? toDegrees(1 / radius) : 0; });
    if (std::ranges::all_of(std::views::iota(1, 24), [&](int step) { return restsAt(15 * step); })) {
        return turns;
    }
    const Curve height{KeyList(CurveKind::Scalar, bounces.heights)};
    const std::vector<Key> rolled = std::exchange(turns, {{0, Value::Zero(), {Interpolation::Linear}}});
    for (int arc = 1; arc <= bounces.contacts; ++arc) {
        const Key from = turns.back();
        const auto clears = [&](double degrees) {
            constexpr int looks = 48;
            return restsAt(from.value.x() + degrees) && std::ranges::all_of(std::views::iota(1, looks), [&](int look) {
                       const double share = double(look) / looks;
                       return evaluate(height, std::lerp(from.frame, rolled[arc].frame, share)).x() + radius + slack
                           >= depthAt(from.value.x() + share * degrees);
                   });
        };
        double quarters = std::clamp(std::round((rolled[arc].value.x() - rolled[arc - 1].value.x()) / 90), 0.0, 16.0);
        while (quarters > 0 && !clears(90 * quarters)) {
            --quarters;
        }
        turns.push_back({rolled[arc].frame, from.value + scalarValue(90 * quarters), {Interpolation::Linear}});
    }
    return turns;
}

} // namespace keyarc

#include "core/edit/physics/Bounces.h"

#include "core/geometry/Rotation.h"

#include <ranges>

namespace keyarc {
namespace {

/// Speeds are in units a frame, and gravity in units a frame squared. Times are rounded to whole frames, and each arc
/// then gets the height that gravity gives it in that time.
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

/// How far the turned points reach below their origin.
double depthOf(const Eigen::Matrix3Xd& points, const Quat& turn)
{
    return points.cols() == 0 ? 0 : -((turn.conjugate() * Vec3::UnitY()).transpose() * points).minCoeff();
}

double thicknessOf(const Eigen::Matrix3Xd& points, const Vec3& direction)
{
    const Eigen::RowVectorXd along = direction.transpose() * points;
    return along.maxCoeff() - along.minCoeff();
}

/// The share of a shape's thickness by which it may miss the floor.
constexpr double slackShare = 0.02;

bool isRound(const Eigen::Matrix3Xd& points, const Vec3& axis)
{
    const double radius = depthOf(points, Quat::Identity());
    return radius > 0 && std::ranges::all_of(std::views::iota(1, 24), [&](int step) {
               return std::abs(depthOf(points, turnAbout(axis, 15 * step)) - radius) <= 2 * slackShare * radius;
           });
}

/// The turns that bring one of the axes upright, the best first: to the broadest side, by the least turn.
std::vector<Quat> levellingsOf(const Eigen::Matrix3Xd& points, std::span<const Vec3> axes, bool topples)
{
    double thinnest = HUGE_VAL;
    std::ranges::for_each(axes, [&](const Vec3& axis) { thinnest = std::min(thinnest, thicknessOf(points, axis)); });
    std::vector<Vec3> ups;
    std::ranges::for_each(axes, [&](const Vec3& axis) { ups.push_back(axis.y() < 0 ? -axis : axis); });
    std::ranges::sort(ups, {}, [&](const Vec3& up) {
        return std::pair(topples && thicknessOf(points, up) > 1.2 * thinnest, -up.y());
    });
    std::vector<Quat> turns;
    std::ranges::transform(ups, std::back_inserter(turns),
                           [](const Vec3& up) { return swingBetween(up, Vec3::UnitY(), Vec3::UnitZ()); });
    return turns;
}

/// Gives each arc the most quarter turns, up to those of rolling, that land the shape as it first landed and clear the
/// floor. False if it cannot clear the floor even with none.
bool addQuarterTurns(Tumble& tumble, const Eigen::Matrix3Xd& points)
{
    const double depth = depthOf(points, tumble.levelling);
    const double thickness = thicknessOf(points, tumble.levelling.conjugate() * Vec3::UnitY());
    const double slack = slackShare * std::max(thickness, 1e-6 * points.cwiseAbs().maxCoeff());
    const Curve height{KeyList(CurveKind::Scalar, tumble.bounces.heights)};
    const std::vector<Key>& distances = tumble.bounces.distances;
    bool cleared = true;
    for (int arc = 1; arc <= tumble.bounces.contacts; ++arc) {
        const Key from = tumble.degrees.back();
        const auto clears = [&](double degrees) {
            constexpr int looks = 48;
            const auto depthAt = [&](double share) {
                return depthOf(points,
                               turnAbout(tumble.axis, from.value.x() + share * degrees)
                                   * Quat::Identity().slerp(arc == 1 ? share : 1, tumble.levelling));
            };
            return std::abs(depthAt(1) - depth) <= slack
                && std::ranges::all_of(std::views::iota(1, looks), [&](int look) {
                       const double share = double(look) / looks;
                       const double frame = std::lerp(from.frame, distances[arc].frame, share);
                       return evaluate(height, frame).x() + depth + slack >= depthAt(share);
                   });
        };
        // A thin shape would spin too fast to see if it rolled on its thickness.
        const double radius = std::max(thickness / 2, points.colwise().norm().maxCoeff() / std::numbers::sqrt3);
        const double rolled = toDegrees((distances[arc].value.x() - distances[arc - 1].value.x()) / radius);
        double quarters = std::clamp(std::round(rolled / 90), 0.0, 16.0);
        while (quarters > 0 && !clears(90 * quarters)) {
            --quarters;
        }
        cleared = cleared && (quarters > 0 || clears(0));
        tumble.degrees.push_back(
            {distances[arc].frame, from.value + scalarValue(90 * quarters), {Interpolation::Linear}});
    }
    return cleared;
}

} // namespace

Quat Tumble::turnAt(double frame) const
{
    const double share = bounces.contacts > 0 ? std::clamp(frame / bounces.distances[1].frame, 0.0, 1.0) : 0;
    return turnAbout(axis, evaluate(Curve{KeyList(CurveKind::Scalar, degrees)}, frame).x())
        * Quat::Identity().slerp(share, levelling);
}

Tumble tumbleOf(const Eigen::Matrix3Xd& points, std::span<const Vec3> axes, double clearance, double gravity,
                double fps, const Throw& settings)
{
    const Vec3 onward(settings.velocity.x(), 0, settings.velocity.z());
    const Vec2 speed = Vec2(onward.norm(), settings.velocity.y()) / fps;
    const auto levelledBy = [&](const Quat& levelling) {
        const double height = clearance - depthOf(points, levelling);
        return Tumble{bouncesOf(std::max(height, 0.0), speed, gravity / (fps * fps), settings),
                      height,
                      levelling,
                      speed.x() > 0 ? Vec3::UnitY().cross(onward).normalized() : Vec3::UnitZ(),
                      {{0, Value::Zero(), {Interpolation::Linear}}}};
    };
    Tumble plain = levelledBy(Quat::Identity());
    if (!settings.rolls || points.isZero(0)) {
        return plain;
    }
    if (isRound(points, plain.axis)) {
        plain.degrees = plain.bounces.distances;
        const double perUnit = toDegrees(1 / depthOf(points, Quat::Identity()));
        std::ranges::for_each(plain.degrees, [&](Key& key) { key.value *= perUnit; });
        return plain;
    }
    for (const Quat& levelling : levellingsOf(points, axes, speed.x() > 0)) {
        if (Tumble tumble = levelledBy(levelling); tumble.bounces.contacts > 0 && addQuarterTurns(tumble, points)) {
            return tumble;
        }
    }
    return plain;
}

} // namespace keyarc

#pragma once

#include "core/geometry/Route.h"

#include <memory>
#include <optional>

namespace keyarc {

/// How a rider's up is chosen. Normal is the left-hand normal of a curve in the XY plane.
enum class Orient { None, Level, Transport, Frenet, Normal };

/// `up`, which is square to `from`, after the least turn that takes that to `to`. An about-turn leaves it alone.
[[nodiscard]] Vec3 transported(const Vec3& up, const Vec3& from, const Vec3& to);
/// The unit vector square to `heading` that is nearest `up`; empty where the two are parallel.
[[nodiscard]] std::optional<Vec3> levelled(const Vec3& up, const Vec3& heading);

/// Which way is up all along a route. Where its rule gives no answer, the last one is transported.
class RouteFrames {
public:
    RouteFrames(std::shared_ptr<const Route> route, Orient orient, const Vec3& worldUp);

    [[nodiscard]] bool isFor(const Route& route, Orient orient, const Vec3& worldUp) const
    {
        return &route == m_route.get() && orient == m_orient && worldUp == m_worldUp;
    }
    /// A unit vector, square to the tangent.
    [[nodiscard]] Vec3 upAt(double distance) const;
    /// The distances at which up must jump by more than a right angle.
    [[nodiscard]] const std::vector<double>& flips() const { return m_flips; }

private:
    struct Sample {
        Route::Place place;
        double distance;
        Vec3 tangent;
        Vec3 up = Vec3::Zero();
    };

    void addSamples(const Cubic& cubic, double from, double to, int depth);
    [[nodiscard]] std::optional<Vec3> ruleAt(const Route::Place& place, const Vec3& tangent) const;

    std::shared_ptr<const Route> m_route;
    Orient m_orient;
    Vec3 m_worldUp;
    std::vector<Sample> m_samples;
    std::vector<double> m_flips;
    double m_twist = 0; ///< Degrees spread along a closed route, so that transport meets itself.
};

} // namespace keyarc

#pragma once

#include "core/geometry/Route.h"

#include <memory>
#include <optional>

namespace keyarc {

/// How a node that follows a route chooses its up vector. Normal is the left-hand normal of a curve in the XY plane.
enum class Orient { None, Level, Transport, Frenet, Normal };

/// Parallel transport: rotates `up`, which is perpendicular to the tangent `from`, by the shortest rotation from `from`
/// to `to`. If the tangent reverses, `up` is not rotated.
[[nodiscard]] Vec3 transported(const Vec3& up, const Vec3& from, const Vec3& to);
/// The unit vector perpendicular to `heading` that is nearest `up`; empty if the two are parallel.
[[nodiscard]] std::optional<Vec3> levelled(const Vec3& up, const Vec3& heading);

/// The up vector all along a route. Where the Orient rule is undefined, the last up vector is parallel-transported.
class RouteFrames {
public:
    RouteFrames(std::shared_ptr<const Route> route, Orient orient, const Vec3& worldUp);

    [[nodiscard]] bool isFor(const Route& route, Orient orient, const Vec3& worldUp) const
    {
        return &route == m_route.get() && orient == m_orient && worldUp == m_worldUp;
    }
    /// A unit vector, perpendicular to the tangent.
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
    double m_twist = 0; ///< Degrees of twist spread along a closed route, so that the transported frame closes up.
};

} // namespace keyarc

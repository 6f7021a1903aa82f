#pragma once

#include "core/geometry/Types.h"

#include <array>
#include <memory>
#include <vector>

namespace keyarc {

/// A cubic Bézier curve that covers from..to of a route's parameter.
struct Cubic {
    std::array<Vec3, 4> points;
    double from = 0;
    double to = 1;

    // `t` is 0 to 1.
    [[nodiscard]] Vec3 at(double t) const;
    [[nodiscard]] Vec3 velocity(double t) const;
    [[nodiscard]] Vec3 acceleration(double t) const;
    /// Of unit length, also where the velocity vanishes; zero only if the cubic is one point.
    [[nodiscard]] Vec3 tangent(double t) const;
    /// The length of the control polygon.
    [[nodiscard]] double extent() const;
};

/// Cubics end to end, measured by arc length to better than 1e-8 of the whole. A gap between two has no length.
///
/// Paths and fitted position curves are both lists of cubics, so one adaptive Gauss-Legendre quadrature and one
/// bracketed Newton search serve both.
class Route {
public:
    struct Place {
        const Cubic* cubic;
        double t;
    };

    /// At least one cubic, in ascending parameters.
    Route(std::vector<Cubic> cubics, bool closed);

    /// With these cubics in place of its own. They must be congruent, since they are not measured again.
    [[nodiscard]] Route laidAs(std::vector<Cubic> cubics) const;

    [[nodiscard]] const std::vector<Cubic>& cubics() const { return m_cubics; }
    [[nodiscard]] bool isClosed() const { return m_closed; }
    [[nodiscard]] double length() const { return m_length; }

    /// Distances wrap on a closed route, and clamp on an open one.
    [[nodiscard]] double confined(double distance) const;
    [[nodiscard]] Place placeAt(double distance) const;
    [[nodiscard]] Vec3 pointAt(double distance) const;
    /// -Z on a route with no length.
    [[nodiscard]] Vec3 tangentAt(double distance) const;
    [[nodiscard]] double distanceAt(const Place& place) const;

    /// Progress is distance divided by length. On a closed route, each lap adds 1 to the progress, and the whole
    /// parameter range to the parameter.
    [[nodiscard]] double parameterOf(double progress) const;
    [[nodiscard]] double progressOf(double parameter) const;

private:
    /// A part of a cubic that is short enough for one quadrature.
    struct Span {
        int cubic;
        double from;
        double to;
        double distance; ///< At `from`.
        double length;
    };

    void measure(std::vector<Span>& spans, int cubic, double from, double to, double estimate, int depth);

    std::vector<Cubic> m_cubics;
    std::shared_ptr<const std::vector<Span>> m_spans; ///< Only for cubics of non-zero length.
    double m_length = 0;
    bool m_closed;
};

} // namespace keyarc

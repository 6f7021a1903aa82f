#pragma once

#include "core/curve/Curve.h"
#include "core/geometry/Rotation.h"
#include "core/scene/Warp.h"

namespace keyarc {

/// The index of a quaternion's fourth line, after its three angles: the degrees turned since the first key. Its slope
/// is the angular speed, and its handles change the rotation's timing but not its arc.
constexpr int timingLine = 3;

/// The index of a progress curve's second line, after its distance along the route: speed, in units a second.
constexpr int speedLine = 1;

/// What a graph needs to know about its node's route.
struct RouteReading {
    double length = 0; ///< The route's length, for a progress curve.
    double fps = 24;
    std::shared_ptr<const Warp> warp; ///< The time warp, for a retimed position curve.
};

/// A curve as lines of numbers against time: itself if it is scalar, or a quaternion's three Euler angles,
/// kept continuous from key to key, and its timing.
class Graph {
public:
    /// The first key's angles are those nearest `near`.
    Graph(Curve curve, EulerOrder order, const Vec3& near = Vec3::Zero(), RouteReading route = {});
    /// The graph of `earlier`'s quaternion curve after an edit. It starts near the old angles, so that it does not jump
    /// by 360° while its first key is dragged, and recomputes only the angles that the edit changes.
    Graph(Curve curve, const Graph& earlier);

    [[nodiscard]] const Curve& curve() const { return m_curve; }
    [[nodiscard]] EulerOrder order() const { return m_order; }
    [[nodiscard]] bool isRotation() const { return m_curve.kind() == CurveKind::Rotation; }

    [[nodiscard]] bool isProgress() const { return m_route.length > 0; }
    [[nodiscard]] bool hasSeveralLines() const { return isRotation() || isProgress(); }
    /// The curve's own frame for a displayed frame. They differ under a time warp.
    [[nodiscard]] double ownFrame(double frame) const { return m_route.warp ? m_route.warp->ownAt(frame) : frame; }
    /// Each key's frame on the curve, which identifies it in a selection, and (frames()) where it is displayed.
    [[nodiscard]] const std::vector<double>& ownFrames() const { return m_route.warp ? m_ownFrames : m_frames; }
    [[nodiscard]] const std::vector<double>& frames() const { return m_frames; }
    [[nodiscard]] const std::vector<double>& values(int line) const { return m_values[line]; }
    [[nodiscard]] Vec4 keyValues(int index) const;

    /// One number for each line.
    [[nodiscard]] Vec4 at(double frame) const;
    /// What each line would read if `value` were keyed at `frame`.
    [[nodiscard]] Vec4 shown(const Value& value, double frame) const;
    /// The handle's offset from its key, as (frames, value).
    [[nodiscard]] Vec2 handle(int index, Side side, int line) const;

    /// The key with one line's value changed. Timing has no value to set.
    [[nodiscard]] Key keyWithValue(int index, int line, double value) const;
    /// The key with new values on its first three lines, and its free handles stretched on each.
    [[nodiscard]] Key keyWithValues(int index, const Vec3& values, const Vec3& stretch = Vec3::Ones()) const;
    /// The key with one line's handle moved. The other lines keep their slopes.
    [[nodiscard]] Key keyWithHandle(int index, Side side, int line, const Vec2& offset) const;

private:
    /// Appends the angles and the timing of the next key.
    void addTurn(const Vec3& near);
    [[nodiscard]] Vec3 handleValues(int index, const Handle& handle) const;
    [[nodiscard]] Handle handleFrom(int index, double frames, const Vec3& values) const;
    [[nodiscard]] double speedOf(double slope) const { return slope * m_route.length * m_route.fps; }
    /// Displayed frames per frame of the curve, on this side of a key.
    [[nodiscard]] double stretchAt(int index, Side side) const;
    [[nodiscard]] Key keyWithSpeed(int index, Side side, double frames, double speed) const;
    /// The unit axis of the turn to or from the neighbouring key; zero if there is none.
    [[nodiscard]] Vec3 turnAxis(int index, Side side) const;
    [[nodiscard]] Key keyWithTiming(int index, Side side, const Vec2& offset) const;

    Curve m_curve;
    EulerOrder m_order;
    RouteReading m_route;
    std::vector<double> m_ownFrames;
    std::vector<double> m_frames;
    std::array<std::vector<double>, 4> m_values;
};

} // namespace keyarc

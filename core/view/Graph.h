#pragma once

#include "core/curve/Curve.h"
#include "core/geometry/Rotation.h"

namespace keyarc {

/// A curve as lines of numbers against time: itself if it is scalar, or a quaternion's three Euler angles,
/// kept continuous from key to key.
class Graph {
public:
    /// The first key's angles are those nearest `near`.
    Graph(Curve curve, EulerOrder order, const Vec3& near = Vec3::Zero());

    [[nodiscard]] const Curve& curve() const { return m_curve; }
    [[nodiscard]] EulerOrder order() const { return m_order; }
    [[nodiscard]] int lineCount() const { return m_curve.kind() == CurveKind::Rotation ? 3 : 1; }

    /// For each key.
    [[nodiscard]] const std::vector<double>& frames() const { return m_frames; }
    [[nodiscard]] const std::vector<double>& values(int line) const { return m_values[line]; }
    [[nodiscard]] Vec3 keyValues(int index) const;

    /// One number for each line.
    [[nodiscard]] Vec3 at(double frame) const;
    /// The numbers that show `value`, were it keyed at `frame`.
    [[nodiscard]] Vec3 shown(const Value& value, double frame) const;
    /// As (frames, value) from the key.
    [[nodiscard]] Vec2 handle(int index, Side side, int line) const;

    /// The key with one line's value changed.
    [[nodiscard]] Key keyWithValue(int index, int line, double value) const;
    /// The key with one line's handle moved. The other lines keep their slopes.
    [[nodiscard]] Key keyWithHandle(int index, Side side, int line, const Vec2& offset) const;

private:
    [[nodiscard]] Vec3 handleValues(int index, const Handle& handle) const;

    Curve m_curve;
    EulerOrder m_order;
    std::vector<double> m_frames;
    std::array<std::vector<double>, 3> m_values;
};

} // namespace keyarc

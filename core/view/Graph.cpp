#include "core/view/Graph.h"

#include "core/curve/Shaping.h"

namespace keyarc {

Graph::Graph(Curve curve, EulerOrder order, const Vec3& near)
    : m_curve(std::move(curve))
    , m_order(order)
    , m_frames(m_curve.keys.frames())
{
    Vec3 last = near;
    for (int index = 0; index < m_curve.keys.size(); ++index) {
        const Value value = m_curve.keys.value(index);
        last = lineCount() == 1 ? Vec3(value.head<3>()) : toEuler(toQuat(value), order, last);
        for (int line = 0; line < lineCount(); ++line) {
            m_values[line].push_back(last[line]);
        }
    }
}

Vec3 Graph::keyValues(int index) const
{
    return lineCount() == 1 ? Vec3(m_values[0][index], 0, 0)
                            : Vec3(m_values[0][index], m_values[1][index], m_values[2][index]);
}

Vec3 Graph::at(double frame) const
{
    return shown(evaluate(m_curve, frame), frame);
}

Vec3 Graph::shown(const Value& value, double frame) const
{
    if (lineCount() == 1) {
        return value.head<3>();
    }
    frame = repeatedFrame(m_curve, frame);
    const int passed = m_curve.keys.countUpTo(frame);
    const int before = std::max(passed - 1, 0);
    const int after = std::min(passed, m_curve.keys.size() - 1);
    const bool holds = before == after || m_curve.keys.shape(before).interpolation == Interpolation::Step;
    const double t = holds ? 0 : (frame - m_frames[before]) / (m_frames[after] - m_frames[before]);
    return toEuler(toQuat(value), m_order, (1 - t) * keyValues(before) + t * keyValues(after));
}

Vec3 Graph::handleValues(int index, const Handle& handle) const
{
    if (lineCount() == 1) {
        return handle.value.head<3>();
    }
    // Damped, so that a handle stays finite in gimbal lock.
    const Mat3 rates = eulerRatesToVelocity(keyValues(index), m_order);
    return (rates.transpose() * rates + 1e-9 * Mat3::Identity()).inverse() * rates.transpose() * handle.value.head<3>();
}

Vec2 Graph::handle(int index, Side side, int line) const
{
    const Handle handle = handleAt(m_curve, index, side);
    return {handle.frames, handleValues(index, handle)[line]};
}

Key Graph::keyWithValue(int index, int line, double value) const
{
    Key key = m_curve.keys.key(index);
    Vec3 values = keyValues(index);
    if (values[line] != value) {
        values[line] = value;
        key.value =
            lineCount() == 1 ? scalarValue(value) : alignedWith(fromEuler(values, m_order), Quat(key.value)).coeffs();
    }
    return key;
}

Key Graph::keyWithHandle(int index, Side side, int line, const Vec2& offset) const
{
    const double frames = side == Side::In ? std::min(offset.x(), -0.01) : std::max(offset.x(), 0.01);
    const Handle old = handleAt(m_curve, index, side);
    Vec3 values = handleValues(index, old.scaled(old.frames == 0 ? 0 : frames / old.frames));
    values[line] = offset.y();
    if (lineCount() == 3) {
        values = eulerRatesToVelocity(keyValues(index), m_order) * values;
    }
    return keyarc::keyWithHandle(m_curve, index, side, {frames, vectorValue(values)});
}

} // namespace keyarc

#include "core/view/Graph.h"

#include "core/curve/Shaping.h"

#include <algorithm>

namespace keyarc {
namespace {

/// The new value of a progress key whose slope grows by `gain`: the one at which the two cubics beside it gain the
/// least squared acceleration. If it kept its value, the shorter segment would run backwards. Anchors and end keys do
/// not move.
double rovedValue(const KeyList& keys, int index, double gain)
{
    const double value = keys.value(index).x();
    if (index == 0 || index + 1 == keys.size() || keys.style(index).anchor) {
        return value;
    }
    const Eigen::Array2d rates(1 / (keys.frame(index) - keys.frame(index - 1)),
                               1 / (keys.frame(index + 1) - keys.frame(index)));
    const double roved = value + gain / 2 * (rates.square()[0] - rates.square()[1]) / rates.cube().sum();
    const auto [low, high] = std::minmax({keys.value(index - 1).x(), value, keys.value(index + 1).x()});
    return std::clamp(roved, low, high);
}

} // namespace

Graph::Graph(Curve curve, EulerOrder order, const Vec3& near, RouteReading route)
    : m_curve(std::move(curve))
    , m_order(order)
    , m_route(std::move(route))
    , m_frames(m_curve.keys.frames())
{
    const KeyList& keys = m_curve.keys;
    if (m_route.warp) {
        m_ownFrames = m_frames;
        std::ranges::for_each(m_frames, [&](double& frame) { frame = m_route.warp->shownAt(frame); });
    }

    for (int index = 0; index < keys.size(); ++index) {
        if (isProgress()) {
            const bool ends = index + 1 == keys.size();
            m_values[0].push_back(keys.value(index).x() * m_route.length);
            m_values[speedLine].push_back(
                keys.size() == 1
                    ? 0
                    : speedOf(segmentAt(m_curve, index - int(ends)).slope(ends ? Side::In : Side::Out).x()));
            continue;
        }
        isRotation() ? addTurn(near) : m_values[0].push_back(keys.value(index).x());
    }
}

Graph::Graph(Curve curve, const Graph& earlier)
    : m_curve(std::move(curve))
    , m_order(earlier.m_order)
    , m_frames(m_curve.keys.frames())
{
    const KeyList& keys = m_curve.keys;
    for (int index = 0; index < keys.size();) {
        addTurn(earlier.keyValues(0).head<3>());
        const int start = index++;
        if (keys.size() != earlier.m_curve.keys.size()
            || keyValues(start).head<3>() != earlier.keyValues(start).head<3>()) {
            continue;
        }
        // This key's angles are unchanged, so the old angles hold up to the next edited key.
        const double gained = m_values[timingLine][start] - earlier.m_values[timingLine][start];
        const int end = std::max(keys.nextDifference(earlier.m_curve.keys, start), index);
        for (int line = 0; line <= timingLine; ++line) {
            std::vector<double>& own = m_values[line];
            own.insert(own.end(), earlier.m_values[line].begin() + index, earlier.m_values[line].begin() + end);
        }
        std::for_each(m_values[timingLine].begin() + index, m_values[timingLine].end(),
                      [&](double& turned) { turned += gained; });
        index = end;
    }
}

void Graph::addTurn(const Vec3& near)
{
    const KeyList& keys = m_curve.keys;
    const int index = static_cast<int>(m_values[0].size());
    const Vec3 before = index == 0 ? near : keyValues(index - 1).head<3>();
    const Quat turn = toQuat(keys.value(index));
    const Vec3& typed = keys.style(index).angles;
    // Typed angles are used unless one is more than 180° from the previous key's, or they do not fit the key.
    const bool asTyped = !typed.isZero(0) && makesTurn(typed, m_order, turn)
        && (index == 0 || (typed - before).cwiseAbs().maxCoeff() <= 180);
    const Vec3 angles = asTyped ? typed : toEuler(turn, m_order, before);
    for (int line = 0; line < 3; ++line) {
        m_values[line].push_back(angles[line]);
    }
    m_values[timingLine].push_back(
        index == 0 ? 0 : m_values[timingLine].back() + degreesBetween(toQuat(keys.value(index - 1)), turn));
}

Vec4 Graph::keyValues(int index) const
{
    return isRotation() ? Vec4(m_values[0][index], m_values[1][index], m_values[2][index], m_values[3][index])
                        : Vec4(m_values[0][index], isProgress() ? m_values[speedLine][index] : 0, 0, 0);
}

Vec4 Graph::at(double frame) const
{
    return shown(evaluate(m_curve, ownFrame(frame)), frame);
}

Vec4 Graph::shown(const Value& value, double frame) const
{
    if (isProgress()) {
        const double step = std::abs(frame - m_frames.back()) < 1e-3 ? -1e-3 : 1e-3;
        return {value.x() * m_route.length,
                speedOf((evaluate(m_curve, frame + step) - evaluate(m_curve, frame)).x() / step), 0, 0};
    }
    if (!isRotation()) {
        return value;
    }
    frame = repeatedFrame(m_curve, frame);
    const int passed = m_curve.keys.countUpTo(frame);
    const int before = std::max(passed - 1, 0);
    const int after = std::min(passed, m_curve.keys.size() - 1);
    const bool holds = before == after || m_curve.keys.style(before).interpolation == Interpolation::Step;
    const double t = holds ? 0 : (frame - m_frames[before]) / (m_frames[after] - m_frames[before]);
    Vec4 numbers = (1 - t) * keyValues(before) + t * keyValues(after);
    numbers.head<3>() = toEuler(toQuat(value), m_order, numbers.head<3>());
    // Measured from the middle of the turn, so that an overshoot does not wrap round.
    const Value from = m_curve.keys.value(before);
    const Value half = difference(m_curve.kind(), from, m_curve.keys.value(after)) / 2;
    const Value rest = difference(m_curve.kind(), advanced(m_curve.kind(), from, half), value);
    numbers[timingLine] = m_values[timingLine][before] + (half + rest).dot(half.normalized());
    return numbers;
}

Vec3 Graph::handleValues(int index, const Handle& handle) const
{
    if (!isRotation()) {
        return handle.value.head<3>() * (isProgress() ? m_route.length : 1);
    }
    // Damped, so that a handle stays finite in gimbal lock.
    const Mat3 rates = eulerRatesToVelocity(keyValues(index).head<3>(), m_order);
    return (rates.transpose() * rates + 1e-9 * Mat3::Identity()).inverse() * rates.transpose() * handle.value.head<3>();
}

Handle Graph::handleFrom(int index, double frames, const Vec3& values) const
{
    return {frames,
            vectorValue(isRotation() ? eulerRatesToVelocity(keyValues(index).head<3>(), m_order) * values
                                     : Vec3(values / (isProgress() ? m_route.length : 1)))};
}

Vec3 Graph::turnAxis(int index, Side side) const
{
    const KeyList& keys = m_curve.keys;
    const int segments = keys.size() - 1;
    if (segments == 0) {
        return Vec3::Zero();
    }
    const int own = side == Side::In ? index - 1 : index;
    const int first = m_curve.wraps() ? (own + segments) % segments : std::clamp(own, 0, segments - 1);
    const Vec3 turn = difference(keys.kind(), keys.value(first), keys.value(first + 1)).head<3>();
    return turn.norm() > 1e-9 ? turn.normalized() : Vec3::Zero();
}

double Graph::stretchAt(int index, Side side) const
{
    const int other = index + (side == Side::In ? -1 : 1);
    const bool stretched = m_route.warp && other >= 0 && other < std::ssize(m_frames);
    return stretched ? (m_frames[other] - m_frames[index]) / (m_ownFrames[other] - m_ownFrames[index]) : 1;
}

Key Graph::keyWithSpeed(int index, Side side, double frames, double speed) const
{
    // Clamped at zero speed, so that an ease is easy to hit and never runs backwards.
    speed = m_values[speedLine][index] >= 0 ? std::max(speed, 0.0) : speed;
    Key key = keyarc::keyWithHandle(m_curve, index, side, Handle{1, scalarValue(speed / speedOf(1))}.scaled(frames));
    key.shape.interpolation = Interpolation::Spline;
    return key;
}

Vec2 Graph::handle(int index, Side side, int line) const
{
    const Handle handle = handleAt(m_curve, index, side);
    if (isProgress() && line == speedLine) {
        return {handle.frames,
                handle.frames == 0 ? 0 : speedOf(handle.value.x() / handle.frames) - m_values[speedLine][index]};
    }
    return {handle.frames * stretchAt(index, side),
            line == timingLine ? handle.value.head<3>().dot(turnAxis(index, side)) : handleValues(index, handle)[line]};
}

Key Graph::keyWithValue(int index, int line, double value) const
{
    Vec4 values = keyValues(index);
    values[line] = value;
    return keyWithValues(index, values.head<3>());
}

Key Graph::keyWithValues(int index, const Vec3& values, const Vec3& stretch) const
{
    Key key = m_curve.keys.key(index);
    if (isProgress()) {
        if (values[speedLine] != m_values[speedLine][index]) {
            key = keyWithSpeed(index, Side::Out, handleAt(m_curve, index, Side::Out).frames, values[speedLine]);
            key.shape.in.value = key.shape.out.value * (key.shape.in.frames / key.shape.out.frames);
            const double gain =
                key.shape.out.value.x() / key.shape.out.frames - m_values[speedLine][index] / speedOf(1);
            key.value.x() = rovedValue(m_curve.keys, index, gain);
        }
        key.value.x() = values.x() == m_values[0][index] ? key.value.x() : values.x() / m_route.length;
    } else if (values != keyValues(index).head<3>()) {
        key.value =
            isRotation() ? alignedWith(fromEuler(values, m_order), Quat(key.value)).coeffs() : scalarValue(values.x());
        // Dense keys are motion capture, not typed, so they save memory by storing no Euler angles.
        key.shape.angles = isRotation() && m_curve.keys.size() < 64 ? unusualAngles(values, m_order) : Vec3::Zero();
    }
    if (stretch != Vec3::Ones()) {
        for (Handle* handle : {&key.shape.in, &key.shape.out}) {
            *handle = handleFrom(index, handle->frames, handleValues(index, *handle).cwiseProduct(stretch));
        }
        key.shape.easing.swing *= isRotation() ? 1 : stretch.x();
    }
    return key;
}

Key Graph::keyWithTiming(int index, Side side, const Vec2& offset) const
{
    Key key = freedKey(m_curve, index);
    key.shape.weighted = m_curve.keys.style(index).weighted;
    key.shape.broken = m_curve.keys.style(index).broken;
    // A handle keeps its direction if that is close to the rotation's axis, and otherwise takes that axis.
    const auto retime = [&](Side which, double frames) {
        Handle& handle = key.shape.handle(which);
        const Vec3 axis = turnAxis(index, which);
        const double along = handle.value.head<3>().dot(axis);
        const Vec3 unit =
            std::abs(along) > 0.5 * handle.value.norm() + 1e-9 ? Vec3(handle.value.head<3>() / along) : axis;
        handle = {frames, vectorValue(unit * offset.y() / offset.x() * frames)};
    };
    retime(side, offset.x());
    if (!key.shape.broken) {
        retime(opposite(side), key.shape.handle(opposite(side)).frames);
    }
    return key;
}

Key Graph::keyWithHandle(int index, Side side, int line, const Vec2& offset) const
{
    const double wanted = offset.x() / stretchAt(index, side);
    const double frames = side == Side::In ? std::min(wanted, -0.01) : std::max(wanted, 0.01);
    if (isProgress() && line == speedLine) {
        return keyWithSpeed(index, side, frames, m_values[speedLine][index] + offset.y());
    }
    if (line == timingLine) {
        return keyWithTiming(index, side, {frames, offset.y()});
    }
    const Handle old = handleAt(m_curve, index, side);
    Vec3 values = handleValues(index, old.scaled(old.frames == 0 ? 0 : frames / old.frames));
    values[line] = offset.y();
    return keyarc::keyWithHandle(m_curve, index, side, handleFrom(index, frames, values));
}

} // namespace keyarc

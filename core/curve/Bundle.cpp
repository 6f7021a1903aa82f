#include "core/curve/Bundle.h"

#include "core/curve/Blending.h"
#include "core/curve/Jumps.h"

namespace keyarc {
namespace {

constexpr int mostRows = 2048;

bool isLinear(const Curve& curve)
{
    return curve.keys.hasOnly(Interpolation::Linear);
}

bool steps(const Curve& curve)
{
    return curve.keys.hasAny(Interpolation::Step);
}

} // namespace

bool Bundle::canJoin(const Curve& a, const Curve& b)
{
    return a.kind() == b.kind() && a.before == b.before && a.after == b.after && a.keys.hasTimesOf(b.keys)
        && isLinear(a) == isLinear(b) && steps(a) == steps(b);
}

Bundle::Bundle(std::vector<Curve> curves)
    : m_curves(std::move(curves))
    , m_width(widthOf(m_curves.front().kind()))
    , m_linear(isLinear(m_curves.front()))
    , m_steps(steps(m_curves.front()))
    , m_rows(m_linear || m_curves.front().keys.size() > mostRows ? 0 : m_curves.front().keys.size() - 1)
{
    const int chunks = m_curves.front().keys.chunkCount();
    m_chunks.reserve(chunks * m_curves.size());
    for (int chunk = 0; chunk < chunks; ++chunk) {
        for (const Curve& curve : m_curves) {
            m_chunks.push_back(curve.keys.numbersIn(chunk).data());
        }
    }
}

void Bundle::evaluate(double time, double frame, Numbers& numbers) const
{
    const Curve& first = m_curves.front();
    const Extrapolation mode = extrapolationAt(first, time);
    if (mode == Extrapolation::Linear || mode == Extrapolation::CycleOffset
        || (time != frame && (m_steps || snapsBetween(first, time, frame)))) {
        for (std::size_t curve = 0; curve < m_curves.size(); ++curve) {
            put(curve, evaluateUnbroken(m_curves[curve], time, frame), numbers);
        }
    } else {
        interpolate(mode == Extrapolation::Constant ? time : repeatedFrame(first, time), numbers);
    }
}

void Bundle::interpolate(double frame, Numbers& numbers) const
{
    const KeyList& keys = m_curves.front().keys;
    const int index = keys.countUpTo(frame) - 1;
    if (index < 0 || index == keys.size() - 1) {
        readKeys(std::max(index, 0), numbers);
        return;
    }
    const double start = keys.frame(index);
    const double share = (frame - start) / (keys.frame(index + 1) - start);
    if (m_linear) {
        share == 0 ? readKeys(index, numbers) : blendKeys(index, share, numbers);
    } else if (m_rows.empty()) {
        for (std::size_t curve = 0; curve < m_curves.size(); ++curve) {
            put(curve, segmentAt(m_curves[curve], index).at(frame), numbers);
        }
    } else {
        Row& row = m_rows[index];
        std::call_once(row.made, [&] { makeRow(index, row); });
        Eigen::Map<Eigen::VectorXd>(numbers.data(), row.powers.rows()) = cubicAt(row.powers, share);
        normalise(numbers);
        for (const auto& [curve, segment] : row.others) {
            put(curve, segment.at(frame), numbers);
        }
    }
}

void Bundle::readKeys(int index, Numbers& numbers) const
{
    const auto [chunk, offset] = m_curves.front().keys.placeOf(index);
    const auto chunks = std::span(m_chunks).subspan(chunk * m_curves.size(), m_curves.size());
    for (std::size_t curve = 0; curve < chunks.size(); ++curve) {
        const double* key = chunks[curve] + std::ptrdiff_t{offset} * m_width;
        put(curve, m_width == 1 ? scalarValue(*key) : Value(key), numbers);
    }
    normalise(numbers);
}

void Bundle::blendKeys(int index, double share, Numbers& numbers) const
{
    const KeyList& keys = m_curves.front().keys;
    const KeyList::Place early = keys.placeOf(index);
    const KeyList::Place late = keys.placeOf(index + 1);
    const std::size_t count = m_curves.size();
    const auto keyOf = [&](std::size_t curve, KeyList::Place place) {
        return m_chunks[place.chunk * count + curve] + std::ptrdiff_t{place.offset} * m_width;
    };
    if (m_width == 1) {
        for (std::size_t curve = 0; curve < count; ++curve) {
            numbers[curve] = *keyOf(curve, early) + share * (*keyOf(curve, late) - *keyOf(curve, early));
        }
        return;
    }
    // After a jump in time no key is in the cache. Prefetching them all lets the cache misses overlap.
    for (std::size_t curve = 0; curve < count; ++curve) {
        __builtin_prefetch(keyOf(curve, early));
        __builtin_prefetch(keyOf(curve, late) + 3);
    }
    const ShortArc arc(share);
    for (std::size_t curve = 0; curve < count; ++curve) {
        put(curve, arc.between(Value(keyOf(curve, early)), Value(keyOf(curve, late))), numbers);
    }
}

void Bundle::makeRow(int index, Row& row) const
{
    row.powers.setZero(std::ssize(m_curves) * m_width, 4);
    for (int curve = 0; curve < std::ssize(m_curves); ++curve) {
        const Segment segment = segmentAt(m_curves[curve], index);
        if (!segment.isCubic()) {
            row.others.emplace_back(curve, segment);
        } else if (m_width == 1) {
            row.powers.row(curve) = segment.powers().row(0);
        } else {
            row.powers.middleRows<4>(Eigen::Index{4} * curve) = segment.powers();
        }
    }
}

void Bundle::put(std::size_t curve, const Value& value, Numbers& numbers) const
{
    if (m_width == 1) {
        numbers[curve] = value.x();
    } else {
        Value::Map(&numbers[4 * curve]) = value;
    }
}

void Bundle::normalise(Numbers& numbers) const
{
    for (std::size_t curve = 0; m_curves.front().kind() == CurveKind::Rotation && curve < m_curves.size(); ++curve) {
        Value::Map(&numbers[4 * curve]) = toQuat(Value(&numbers[4 * curve])).coeffs();
    }
}

} // namespace keyarc

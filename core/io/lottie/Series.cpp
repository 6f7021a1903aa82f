#include "core/io/lottie/Series.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Fitting.h"
#include "core/eval/Looping.h"

namespace keyarc::lottie {
namespace {

constexpr double moment = 1e-5; // Frames.
const Vec2 evenHandles(1.0 / 3, 2.0 / 3);

struct FittedKey {
    int sample = 0;
    bool holds = false;
    Vec2 times = evenHandles; ///< The X of the two handles of the easing curve that leaves it, and their Y.
    Vec2 shares = evenHandles;
};

/// Lottie eases all of a value's numbers alike, along the straight line from one key to the next.
class SeriesFit {
public:
    SeriesFit(const SampleTimes& times, const Series& series, double tolerance, const KeyHints& hints)
        : m_times(times)
        , m_series(series)
        , m_tolerance(tolerance)
        , m_hints(hints)
    {
    }

    std::vector<FittedKey> keys()
    {
        for (int first = 0, last = 0; last < m_times.count(); ++last) {
            if (last + 1 == m_times.count() || jumpsAfter(last)) {
                fit(first, last);
                // A hold needs no key at its end.
                m_keys.empty() || m_keys.back().sample < first || !m_keys.back().holds ? m_keys.push_back({last, true})
                                                                                       : void();
                first = last + 1;
            }
        }
        return m_keys;
    }

private:
    [[nodiscard]] Eigen::Map<const Eigen::VectorXd> at(int sample) const
    {
        const Row& row = m_series.at(sample);
        return {row.data(), std::ssize(row)};
    }

    [[nodiscard]] double distance(int from, int to) const
    {
        return at(from).size() != at(to).size()
            ? HUGE_VAL
            : (at(from).data() == at(to).data() ? 0 : (at(from) - at(to)).lpNorm<Eigen::Infinity>());
    }

    [[nodiscard]] bool jumpsAfter(int sample) const
    {
        const double step = distance(sample, sample + 1);
        return step == HUGE_VAL
            || (m_times.isLimit(sample) && step > m_tolerance
                && step > 0.01 * std::min(distance(sample - 1, sample), 1e9));
    }

    [[nodiscard]] bool isLevel(int first, int last) const
    {
        return std::ranges::all_of(std::views::iota(first, last + 1),
                                   [&](int sample) { return distance(first, sample) <= m_tolerance / 4; });
    }

    /// The best easing curve with these time handles, if it is within the tolerance.
    [[nodiscard]] std::optional<FittedKey> eased(int first, int last, const Vec2& handles) const
    {
        const Segment timing{.interpolation = Interpolation::Spline, .out = {handles.x()}, .in = {handles.y() - 1}};
        const Eigen::VectorXd chord = at(last) - at(first);
        std::vector<Vec3> bases;
        Mat2 normal = 1e-9 * Mat2::Identity();
        Vec2 right = 1e-9 * handles;
        for (int sample = first + 1; sample < last; ++sample) {
            const double t = timing.parameterAt((m_times.time(sample) - m_times.time(first))
                                                / (m_times.time(last) - m_times.time(first)));
            const Vec3& basis = bases.emplace_back(3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t);
            normal += basis.head<2>() * basis.head<2>().transpose();
            right +=
                basis.head<2>() * ((at(sample) - at(first)).dot(chord) / (chord.squaredNorm() + 1e-300) - basis.z());
        }
        // Two samples would fit any curve, and so prove nothing.
        const Vec2 shares = bases.size() > 2 ? Vec2((normal.inverse() * right).cwiseMax(-8).cwiseMin(8)) : handles;
        for (int sample = first + 1; sample < last; ++sample) {
            const double share = bases[sample - first - 1].dot(shares.homogeneous());
            if ((at(first) + share * chord - at(sample)).lpNorm<Eigen::Infinity>() > m_tolerance) {
                return {};
            }
        }
        return FittedKey{first, false, handles, shares};
    }

    /// The animator's key that is nearest the middle; or else a whole frame there, or any sample.
    [[nodiscard]] int cutBetween(int first, int last) const
    {
        const double middle = (m_times.frame(first) + m_times.frame(last)) / 2;
        const auto isInside = [&](double frame) {
            return frame > m_times.frame(first) + 2 * moment && frame < m_times.frame(last) - 2 * moment;
        };
        const auto later = m_hints.lower_bound(middle);
        const double after = later == m_hints.end() ? HUGE_VAL : later->first;
        const double before = later == m_hints.begin() ? -HUGE_VAL : std::prev(later)->first;
        const bool back = middle - before < after - middle;
        for (const double frame :
             {back ? before : after, back ? after : before, m_times.frame(0) + std::round(middle - m_times.frame(0))}) {
            if (isInside(frame)) {
                return std::clamp(m_times.sampleAt(frame), first + 1, last - 1);
            }
        }
        return (first + last) / 2;
    }

    void fit(int first, int last)
    {
        if (first == last) {
            return;
        }
        const auto hint = m_hints.lower_bound(m_times.frame(first) - frameTolerance);
        const bool weighted = hint != m_hints.end() && hint->first < m_times.frame(first) + frameTolerance
            && !hint->second.isApprox(evenHandles, 1e-6);
        std::optional<FittedKey> key = isLevel(first, last) ? FittedKey{first, true} : eased(first, last, evenHandles);
        key = key || !weighted ? key : eased(first, last, hint->second);
        if (!key) {
            const int cut = cutBetween(first, last);
            fit(first, cut);
            fit(cut, last);
        } else if (!key->holds || m_keys.empty() || !m_keys.back().holds || distance(m_keys.back().sample, first) > 0
                   || distance(first, last) > 0) {
            m_keys.push_back(*key);
        }
    }

    const SampleTimes& m_times;
    const Series& m_series;
    double m_tolerance;
    const KeyHints& m_hints;
    std::vector<FittedKey> m_keys;
};

Json plainValue(const Row& row)
{
    Json list = Json::array();
    std::ranges::transform(row, std::back_inserter(list), rounded);
    return row.size() == 1 ? list.front() : list;
}

} // namespace

SampleTimes::SampleTimes(const Take& take)
{
    const Clip& clip = take.clip();
    if (clip.end - clip.start > limits::lottieFrames) {
        throw Error(QString("the clip is longer than the limit of %1 frames for a Lottie").arg(limits::lottieFrames));
    }
    std::vector<double> marks = take.marksOf(take.evaluator());
    // Keys that are closer than the samples are of no use to a player.
    marks.resize(std::ssize(marks) > 8 * (clip.end - clip.start + 1) ? 0 : marks.size());
    std::ranges::copy(wholeFrames(clip.start, clip.end), std::back_inserter(marks));
    std::ranges::sort(marks);
    for (const double mark : marks) {
        if (m_frames.empty()) {
            m_frames.push_back(mark);
        } else if (const double last = m_frames.back(); mark > last + 0.01) {
            const int steps = static_cast<int>(std::ceil(4 * (mark - last) - 1e-6));
            for (int step = 1; step < steps; ++step) {
                m_frames.push_back(std::lerp(last, mark, double(step) / steps));
            }
            m_frames.insert(m_frames.end(), {mark - moment, mark});
        }
    }
}

bool SampleTimes::isLimit(int sample) const
{
    return sample + 1 < count() && m_frames[sample + 1] - m_frames[sample] < 2 * moment;
}

int SampleTimes::sampleAt(double frame) const
{
    return static_cast<int>(std::lower_bound(m_frames.begin(), m_frames.end() - 1, frame - frameTolerance)
                            - m_frames.begin());
}

KeyHints hintsOf(const Take& take, NodeId node, std::initializer_list<Property> properties, int index)
{
    KeyHints hints;
    for (const auto& [id, channel] : take.clip().channels.ofNode(node)) {
        if ((properties.size() > 0 && std::ranges::count(properties, id.address.property) == 0)
            || (index >= 0 && id.address.index != index)) {
            continue;
        }
        const Curve curve = playedCurve(take.clip(), id, channel);
        for (int key = 0; key < curve.keys.size(); ++key) {
            Vec2& handles = hints.try_emplace(curve.keys.frame(key), evenHandles).first->second;
            if (const Segment segment = key + 1 < curve.keys.size() ? segmentAt(curve, key) : Segment();
                isCurved(segment.interpolation)) {
                const double length = segment.end - segment.start;
                handles = Vec2(segment.out.frames / length, 1 + segment.in.frames / length).cwiseMax(0).cwiseMin(1);
            }
        }
    }
    return hints;
}

void Series::set(int sample, Row values)
{
    if (m_changes.empty() || m_changes.back().second != values) {
        m_numbers += values.size();
        m_changes.emplace_back(sample, std::move(values));
    }
}

const Row& Series::at(int sample) const
{
    return std::prev(std::upper_bound(m_changes.begin() + 1, m_changes.end(), sample,
                                      [](int wanted, const auto& change) { return wanted < change.first; }))
        ->second;
}

bool Series::any(const std::function<bool(double)>& passes) const
{
    return std::ranges::any_of(m_changes,
                               [&](const auto& change) { return std::ranges::any_of(change.second, passes); });
}

std::size_t Series::widest() const
{
    return std::ranges::max(m_changes | std::views::values
                            | std::views::transform([](const Row& row) { return row.size(); }));
}

Json rounded(double value)
{
    return json::number(std::isfinite(value) ? std::round(value * 1e4) / 1e4 + 0.0 : 0);
}

Json fixed(const Json& value)
{
    return {{"a", 0}, {"k", value}};
}

Json KeyFitter::property(const Series& series, double tolerance, const KeyHints& hints,
                         const std::function<Json(const Row&)>& encode) const
{
    const auto valueAt = [&](int sample) { return encode ? encode(series.at(sample)) : plainValue(series.at(sample)); };
    const std::vector<FittedKey> keys =
        series.lastChange() == 0 ? std::vector<FittedKey>(1) : SeriesFit(m_times, series, tolerance, hints).keys();
    if (keys.size() == 1) {
        return fixed(valueAt(0));
    }
    Json list = Json::array();
    for (const FittedKey& key : keys) {
        const Json value = valueAt(key.sample);
        // Players keep times as floats, which could not tell a moment from the frame after it.
        Json object{{"t", rounded(m_times.time(key.sample) - (m_times.isLimit(key.sample) ? 1e-3 : 0))},
                    {"s", value.is_array() ? value : Json::array({value})}};
        if (key.holds || &key == &keys.back()) {
            object["h"] = 1;
        } else {
            const auto handle = [&](int end) {
                return Json{{"x", json::number(std::round(key.times[end] * 1e6) / 1e6)},
                            {"y", json::number(std::round(key.shares[end] * 1e6) / 1e6)}};
            };
            object["o"] = handle(0);
            object["i"] = handle(1);
        }
        list.push_back(std::move(object));
    }
    return {{"a", 1}, {"k", std::move(list)}};
}

} // namespace keyarc::lottie

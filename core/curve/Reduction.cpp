#include "core/curve/Reduction.h"

#include "core/curve/Shaping.h"

#include <algorithm>
#include <utility>

namespace keyarc {
namespace {

struct Sample {
    double frame;
    Value value;
    double middle; ///< The centre of the allowed range of errors; zero on a rotation.
    double radius;
};

/// The least-squares equations of one segment in the slopes at its two ends.
struct Equations {
    Eigen::Matrix2d matrix = Eigen::Matrix2d::Zero();
    Eigen::Matrix<double, 2, 4> sums = Eigen::Matrix<double, 2, 4>::Zero();
};

struct Knot {
    int key = 0;
    bool needed = false; ///< An end of the run or of a jump.
    Value slope = Value::Zero();
    // These describe the segment that leaves the knot.
    bool fitted = false; ///< False for an old segment or a hold, which are kept exactly.
    Equations equations;
};

/// Adds knots where the fit is worst until it is within tolerance, and then removes each knot that is not needed. The
/// slopes at all knots are solved together by least squares.
class Reducer {
public:
    Reducer(const Curve& curve, int first, int last, double tolerance, const Leeway& leeway)
        : m_curve(curve)
        , m_first(first)
    {
        const KeyList& keys = curve.keys;
        const auto addSample = [&](double frame, const Value& value) {
            const Vec2 room =
                leeway ? Vec2(leeway(frame).cwiseMin(tolerance).cwiseMax(-tolerance)) : Vec2(-tolerance, tolerance);
            m_samples.push_back({frame, value, room.mean(), std::max((room.y() - room.x()) / 2, 1e-12)});
        };
        const auto jumps = [&](int index) {
            return keys.style(index).interpolation == Interpolation::Step && keys.value(index) != keys.value(index + 1);
        };
        for (int index = first; index <= last; ++index) {
            m_sampleOf.push_back(static_cast<int>(m_samples.size()));
            addSample(keys.frame(index), keys.value(index));
            if (index == first || index == last || jumps(index - 1) || jumps(index)) {
                m_knots.push_back({index, true});
            }
            if (index < last && keys.frame(index + 1) - std::floor(keys.frame(index)) > 1 + frameTolerance) {
                const Segment segment = segmentAt(curve, index);
                const double stride = std::ceil((segment.end - segment.start) / 4096);
                for (int step = 1; std::floor(segment.start) + step * stride < segment.end - frameTolerance; ++step) {
                    const double frame = std::floor(segment.start) + step * stride;
                    addSample(frame, segment.at(frame));
                }
            }
        }
        for (std::size_t index = 0; index + 1 < m_knots.size(); ++index) {
            connect(m_knots[index], m_knots[index + 1]);
        }
    }

    Fit run()
    {
        while (refine()) {}
        while (prune()) {}
        return finish();
    }

private:
    [[nodiscard]] std::span<const Sample> samplesBetween(const Knot& from, const Knot& to) const
    {
        return {m_samples.begin() + m_sampleOf[from.key - m_first] + 1,
                m_samples.begin() + m_sampleOf[to.key - m_first]};
    }

    [[nodiscard]] Segment segmentOf(const Knot& from, const Knot& to) const
    {
        const KeyList& keys = m_curve.keys;
        const double third = (keys.frame(to.key) - keys.frame(from.key)) / 3;
        return {keys.kind(),
                Interpolation::Spline,
                keys.frame(from.key),
                keys.frame(to.key),
                keys.value(from.key),
                keys.value(to.key),
                Handle{1, from.fitted ? from.slope : Value::Zero()}.scaled(third),
                Handle{1, from.fitted ? to.slope : Value::Zero()}.scaled(-third)};
    }

    /// Sets up the segment's equations. A cubic differs from its chord by a sum of two Hermite basis functions, and a
    /// short spherical spline nearly does.
    void connect(Knot& from, const Knot& to) const
    {
        Segment line = segmentOf(from, to);
        line.interpolation = Interpolation::Linear;
        const auto samples = samplesBetween(from, to);
        const auto isLevel = [&](const Sample& sample) { return sample.value == line.from; };
        from.fitted = to.key > from.key + 1 && !(line.from == line.to && std::ranges::all_of(samples, isLevel));
        from.equations = {};
        if (!from.fitted) {
            return;
        }
        const double length = line.end - line.start;
        auto& [matrix, sums] = from.equations;
        // Regularises the slopes toward the chord's where there are few samples.
        matrix.diagonal().setConstant(2e-3 * length * length / static_cast<double>(samples.size() + 1));
        for (const Sample& sample : samples) {
            const double t = (sample.frame - line.start) / length;
            const Vec2 basis = length * t * (1 - t) * Vec2(1 - t, -t);
            matrix += basis * basis.transpose();
            sums += basis
                * (difference(line.kind, line.at(sample.frame), sample.value) + scalarValue(sample.middle)).transpose();
        }
        sums += matrix * Vec2::Ones() * (difference(line.kind, line.from, line.to) / length).transpose();
    }

    /// Solves the tridiagonal system for the slopes of `count` knots from `first`. The other slopes stay as they are.
    static void solve(std::span<Knot> knots, int first, int count)
    {
        std::vector<double> carried(count);
        for (int row = 0; row < count; ++row) {
            Knot& knot = knots[first + row];
            const bool last = first + row + 1 == std::ssize(knots);
            const Equations leaving = last ? Equations() : knot.equations;
            double diagonal = leaving.matrix(0, 0) + 1e-30;
            Value sum = leaving.sums.row(0);
            if (first + row > 0) {
                const Knot& before = knots[first + row - 1];
                const double link = before.equations.matrix(0, 1);
                diagonal += before.equations.matrix(1, 1) - (row > 0 ? link * carried[row - 1] : 0);
                sum += before.equations.sums.row(1).transpose() - link * before.slope;
            }
            carried[row] = leaving.matrix(0, 1) / diagonal;
            knot.slope = sum / diagonal;
        }
        for (int row = count - 1; row >= 0; --row) {
            if (first + row + 1 < std::ssize(knots)) {
                knots[first + row].slope -= carried[row] * knots[first + row + 1].slope;
            }
        }
    }

    /// The frame whose error is farthest outside the allowed range, if any is outside.
    [[nodiscard]] std::optional<double> worstFrame(const Knot& from, const Knot& to) const
    {
        std::optional<double> frame;
        double worst = 1;
        const Segment segment = segmentOf(from, to);
        for (const Sample& sample : from.fitted ? samplesBetween(from, to) : std::span<const Sample>()) {
            const Value error = difference(segment.kind, sample.value, segment.at(sample.frame));
            if (const double excess = (error - scalarValue(sample.middle)).norm() / sample.radius; excess > worst) {
                worst = excess;
                frame = sample.frame;
            }
        }
        return frame;
    }

    bool refine()
    {
        solve(m_knots, 0, static_cast<int>(m_knots.size()));
        std::vector<Knot> knots;
        for (std::size_t index = 0; index + 1 < m_knots.size(); ++index) {
            const Knot& next = m_knots[index + 1];
            Knot& from = knots.emplace_back(m_knots[index]);
            if (const auto frame = worstFrame(from, next)) {
                // The new knot is kept away from the ends of a long segment, so that fewer rounds are needed.
                const int margin = 1 + (next.key - from.key) / 16;
                Knot added{std::clamp(m_curve.keys.countUpTo(*frame) - 1, from.key + margin, next.key - margin)};
                connect(from, added);
                connect(added, next);
                knots.push_back(added);
            }
        }
        knots.push_back(m_knots.back());
        return std::exchange(m_knots, knots).size() != knots.size();
    }

    /// Refits the slopes from knot `changed` on, leaving the last unless `lastIsFree`. Returns whether every segment is
    /// then within tolerance.
    bool refits(std::span<Knot> knots, int changed, bool lastIsFree) const
    {
        const int count = static_cast<int>(knots.size());
        for (int index = changed; index + 1 < count; ++index) {
            connect(knots[index], knots[index + 1]);
        }
        solve(knots, changed, count - changed - (lastIsFree ? 0 : 1));
        for (int index = 0; index + 1 < count; ++index) {
            if (worstFrame(knots[index], knots[index + 1])) {
                return false;
            }
        }
        return true;
    }

    /// Tries removing each knot and, failing that, replacing it and the next with one knot half-way between them.
    bool prune()
    {
        std::vector<Knot> kept{m_knots.front()};
        for (auto knot = m_knots.begin() + 1; knot != m_knots.end(); ++knot) {
            bool removed = false;
            for (const bool merges : {false, true}) {
                if (removed || knot->needed || (merges && knot[1].needed)) {
                    break;
                }
                const auto behind = std::min<std::ptrdiff_t>(std::ssize(kept), 2);
                const auto ahead = std::min<std::ptrdiff_t>(m_knots.end() - knot - 1, merges ? 3 : 2);
                std::vector<Knot> trial(kept.end() - behind, kept.end());
                trial.insert(trial.end(), knot + 1, knot + 1 + ahead);
                trial[behind].key = merges ? (knot->key + knot[1].key) / 2 : knot[1].key;
                removed = refits(trial, static_cast<int>(behind) - 1, knot + 1 + ahead == m_knots.end());
                if (removed) {
                    std::copy_n(trial.begin(), behind, kept.end() - behind);
                    std::copy_n(trial.begin() + behind, ahead, knot + 1);
                }
            }
            if (!removed) {
                kept.push_back(*knot);
            }
        }
        return std::exchange(m_knots, kept).size() != kept.size();
    }

    Fit finish()
    {
        const KeyList& old = m_curve.keys;
        std::vector<Key> keys{freedKey(m_curve, m_first)};
        Fit fit;
        for (std::size_t index = 0; index + 1 < m_knots.size(); ++index) {
            const Knot& from = m_knots[index];
            const Knot& to = m_knots[index + 1];
            Key next = freedKey(m_curve, to.key);
            KeyShape& shape = keys.back().shape;
            if (to.key > from.key + 1) {
                const Segment segment = segmentOf(from, to);
                const bool steps = !from.fitted && shape.interpolation == Interpolation::Step;
                shape.interpolation = steps ? Interpolation::Step : Interpolation::Spline;
                shape.easing = {};
                shape.out = segment.out;
                next.shape.in = segment.in;
                for (const Sample& sample : samplesBetween(from, to)) {
                    fit.error =
                        std::max(fit.error, difference(old.kind(), sample.value, segment.at(sample.frame)).norm());
                }
            }
            keys.push_back(next);
        }
        for (Key& key : keys) {
            key.shape.broken = !isInLine(key.shape.in, key.shape.out);
        }
        const std::vector<double> frames = old.frames();
        fit.keys = m_knots.size() == m_sampleOf.size()
            ? old
            : old.changed(std::span(frames).subspan(m_first, m_sampleOf.size()), keys);
        return fit;
    }

    const Curve& m_curve;
    int m_first;
    std::vector<Sample> m_samples;
    std::vector<int> m_sampleOf; ///< The index in m_samples of each key, counted from m_first.
    std::vector<Knot> m_knots;
};

} // namespace

Fit reduceKeys(const Curve& curve, int first, int last, double tolerance, const Leeway& leeway)
{
    return Reducer(curve, first, last, tolerance, leeway).run();
}

} // namespace keyarc

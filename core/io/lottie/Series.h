#pragma once

#include "core/bake/Take.h"
#include "core/io/Json.h"

namespace keyarc::lottie {

using json::Json;

/// The frames at which a clip is sampled: four a frame, each key, and a moment before each key and whole frame, which
/// shows any jump there.
class SampleTimes {
public:
    explicit SampleTimes(const Take& take);

    [[nodiscard]] int count() const { return static_cast<int>(m_frames.size()); }
    [[nodiscard]] double frame(int sample) const { return m_frames[sample]; }
    /// Counted from the clip's start, as Lottie does.
    [[nodiscard]] double time(int sample) const { return m_frames[sample] - m_frames.front(); }
    /// Whether it is the moment before the next sample.
    [[nodiscard]] bool isLimit(int sample) const;
    [[nodiscard]] int sampleAt(double frame) const;

private:
    std::vector<double> m_frames;
};

/// Where the animator put keys, which fitted keys keep to. Each has the time handles of the segment that leaves it, as
/// shares of that.
using KeyHints = std::map<double, Vec2>;

/// Those of the properties' channels; of every one of the node's, if there are no properties. An `index` picks one
/// component.
[[nodiscard]] KeyHints hintsOf(const Take& take, NodeId node, std::initializer_list<Property> properties = {},
                               int index = -1);

using Row = std::vector<double>;

/// The values that one property of a Lottie takes, at every sample.
class Series {
public:
    /// Samples must ascend. One that is left out keeps the value before it.
    void set(int sample, Row values);
    void set(int sample, double value) { set(sample, Row{value}); }

    [[nodiscard]] const Row& at(int sample) const;
    [[nodiscard]] bool isEmpty() const { return m_changes.empty(); }
    /// Whether any of its numbers ever passes the test.
    [[nodiscard]] bool any(const std::function<bool(double)>& passes) const;
    [[nodiscard]] std::size_t widest() const;
    [[nodiscard]] std::size_t storedNumbers() const { return m_numbers; }
    [[nodiscard]] int lastChange() const { return m_changes.back().first; }

private:
    std::vector<std::pair<int, Row>> m_changes;
    std::size_t m_numbers = 0;
};

/// To the precision that is written.
[[nodiscard]] Json rounded(double value);

/// Fits Lottie properties to series, with as few keys as their tolerances allow.
class KeyFitter {
public:
    explicit KeyFitter(const SampleTimes& times)
        : m_times(times)
    {
    }

    /// `encode` makes a value of a row. Without it, a row is a number or a list of them.
    [[nodiscard]] Json property(const Series& series, double tolerance, const KeyHints& hints = {},
                                const std::function<Json(const Row&)>& encode = {}) const;

private:
    const SampleTimes& m_times;
};

/// A property that never changes.
[[nodiscard]] Json fixed(const Json& value);

} // namespace keyarc::lottie

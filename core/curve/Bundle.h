#pragma once

#include "core/curve/Curve.h"

#include <mutex>

namespace keyarc {

/// Curves that are keyed on the same frames, evaluated together: one search serves them all, and a segment's cubic
/// coefficients are computed once, when it is first played. Linear keys are read in place, so a motion capture is never
/// copied. The results are exactly those of each curve alone. It may be used from any thread.
class Bundle {
public:
    static constexpr std::size_t mostCurves = 128;
    /// Room for all the numbers of any bundle.
    using Numbers = std::array<double, 4 * mostCurves>;

    [[nodiscard]] static bool canJoin(const Curve& a, const Curve& b);
    explicit Bundle(std::vector<Curve> curves);

    /// Writes the value of each curve in turn at `time`, without the jumps between `time` and `frame`, as
    /// evaluateUnbroken() does.
    void evaluate(double time, double frame, Numbers& numbers) const;

private:
    /// One segment of every curve.
    struct Row {
        std::once_flag made;
        Eigen::Matrix<double, Eigen::Dynamic, 4> powers;
        std::vector<std::pair<int, Segment>> others; ///< The segments that are not cubics, each with its curve's index.
    };

    void interpolate(double frame, Numbers& numbers) const;
    void readKeys(int index, Numbers& numbers) const;
    void blendKeys(int index, double share, Numbers& numbers) const;
    void makeRow(int index, Row& row) const;
    void put(std::size_t curve, const Value& value, Numbers& numbers) const;
    void normalise(Numbers& numbers) const;

    std::vector<Curve> m_curves;
    int m_width;
    bool m_linear;
    bool m_steps;
    std::vector<const double*> m_chunks; ///< The numbers of each curve's first chunk, then of its second, and so on.
    /// Empty for linear keys, and for keys so dense that a segment is rarely played twice.
    mutable std::vector<Row> m_rows;
};

} // namespace keyarc

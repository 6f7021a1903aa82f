#pragma once

#include "core/curve/Curve.h"
#include "core/io/fbx/Objects.h"

namespace keyarc::fbx {

/// A curve in the frames of its take.
struct KeyedCurve {
    Curve curve{KeyList()}; ///< Without keys if the file has none.
    /// A curve that repeats only so many times holds its value outside these frames.
    double first = -HUGE_VAL;
    double last = HUGE_VAL;

    [[nodiscard]] bool exists() const { return !curve.keys.empty(); }
    [[nodiscard]] double at(double frame) const { return evaluate(curve, std::clamp(frame, first, last)).x(); }
};

/// Reads the curves of one take as keys of the same kinds, so that nothing is baked.
class CurveReader {
public:
    /// `start` is the tick that becomes frame 0.
    CurveReader(const File& file, std::int64_t start);

    /// Reads an AnimationCurve or, before version 7000, a Channel. Throws Error.
    [[nodiscard]] KeyedCurve read(const Record& record);
    /// A whole frame, if the tick is within rounding of one.
    [[nodiscard]] double frameOf(double tick) const;

private:
    struct Clock {
        std::vector<double> frames;
        std::optional<KeyList::Times> shared; ///< Empty unless the frames ascend.
    };

    [[nodiscard]] KeyList readModern(const Record& record, bool wraps);
    [[nodiscard]] KeyList readLegacy(const Record& record, bool wraps) const;
    [[nodiscard]] const Clock& clockOf(const Record& times);

    const File& m_file;
    double m_start;
    std::unordered_map<Text, Clock> m_clocks; ///< By the bytes of their times, which baked curves have in common.
};

} // namespace keyarc::fbx

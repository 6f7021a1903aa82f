#pragma once

#include "core/physics/Balance.h"

namespace keyarc {

/// Frames on which a body does what no force on it could cause.
struct WeightMark {
    /// Hangs: in the air, it does not fall as fast as it should. Unpushed: it speeds up, slows or turns by more than
    /// its contacts could account for.
    enum Kind { Hangs, Unpushed } kind = Hangs;
    NodeId node = noNode;
    FrameRange frames;
};

/// "“Hips” hangs in the air from frame 12 to 18".
[[nodiscard]] QString describe(const Document& document, const WeightMark& mark);

/// Weighs a body on each whole frame of a clip, a frame at a time.
class WeightScan {
public:
    WeightScan(std::shared_ptr<const Scales> scales, const Document& document, int clip);

    [[nodiscard]] bool isDone() const { return std::ssize(m_samples) >= m_count; }
    void advance();

    // These need a finished scan.
    [[nodiscard]] std::vector<WeightMark> marks() const;
    /// From each last frame on the ground to the next first one, where that is long enough to be a jump.
    [[nodiscard]] std::vector<FrameRange> airborne() const;
    [[nodiscard]] bool everTouches() const;

private:
    struct Sample {
        Vec3 centre;
        bool touches = false;
        bool flies = false; ///< In a flight at full strength, which is right by its own gravity.
    };

    [[nodiscard]] std::optional<WeightMark::Kind> faultAt(int index) const;

    std::shared_ptr<const Scales> m_scales;
    Evaluator m_evaluator;
    double m_first = 0; ///< The frame of the first sample. A cycle is sampled past both its ends.
    int m_count = 0;
    std::vector<Sample> m_samples;
};

} // namespace keyarc

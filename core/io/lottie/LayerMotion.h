#pragma once

#include "core/geometry/Figure.h"
#include "core/io/lottie/Series.h"

namespace keyarc::lottie {

/// How far each part of a transform may stray.
struct MotionBudget {
    double position = 0; ///< In its parent's space.
    double share = 0;    ///< In radians, or as a change of scale.
};

struct MotionHints {
    KeyHints x;
    KeyHints y;
    KeyHints rotation;
    KeyHints scale;
};

/// A layer's transform at every sample. Its space has Y down, so angles are clockwise.
class LayerMotion {
public:
    void set(int sample, const Vec2& position, double degrees, const Vec2& scale, double shear = 0);
    /// Takes the angle nearest to the last one or, on the first sample, to `degrees`.
    void set(int sample, const Affine2& matrix, double degrees = 0);

    /// Lottie transforms, each the parent of the next. A shear takes two, since some players ignore Lottie's skew.
    [[nodiscard]] std::vector<Json> transforms(const KeyFitter& fitter, const MotionBudget& budget,
                                               const MotionHints& hints = {}) const;

private:
    Series m_x;
    Series m_y;
    Series m_degrees;
    Series m_scale;
    /// With a shear: the angle and the scale of the outer transform, and the angle of the inner.
    std::array<Series, 3> m_sheared;
};

[[nodiscard]] Json restingTransform();

} // namespace keyarc::lottie

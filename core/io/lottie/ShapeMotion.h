#pragma once

#include "core/eval/art/Figures.h"
#include "core/io/lottie/Series.h"

namespace keyarc::lottie {

/// A shape's curves and paints at every sample, in the space of its layer.
class ShapeMotion {
public:
    /// `figure` is in the layer's space already, and `toLayer` takes figure space there, as nearly as it can.
    void set(int sample, const Figure& figure, const PropertyValues& values, const Affine2& toLayer);

    /// The layer's "shapes". What they cannot hold is added to `lost`.
    [[nodiscard]] Json items(const KeyFitter& fitter, double tolerance, const Take& take, NodeId node,
                             QStringList& lost) const;

    [[nodiscard]] bool isFilled() const;
    [[nodiscard]] bool isStroked() const;
    [[nodiscard]] std::size_t storedNumbers() const;

private:
    struct BrushMotion {
        void set(int sample, const Brush& brush, bool on);

        GradientKind gradient = GradientKind::None;
        std::size_t stopCount = 0;
        Series color;
        Series opacity;
        Series start;
        Series end;
        Series stops;
        Series alphas;
        Series highlight;
        Series highlightAngle;
        /// For an elliptical gradient: the angle and the scale that make it of a circle, and their inverses.
        std::array<Series, 4> ellipse;
        Series ellipseStart;
        Series ellipseEnd;
    };
    class Writer;

    std::vector<Series> m_paths; ///< Six numbers for each knot.
    std::vector<bool> m_closed;
    std::array<BrushMotion, 2> m_brushes; ///< The fill and the stroke.
    Series m_width;
    std::array<Series, 3> m_trim;
    std::vector<Series> m_dashes; ///< The last is the offset.
};

} // namespace keyarc::lottie

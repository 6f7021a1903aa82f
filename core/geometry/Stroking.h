#pragma once

#include "core/geometry/Figure.h"
#include "core/geometry/Filling.h"

namespace keyarc {

enum class LineJoin { Round, Miter, Bevel };
enum class LineCap { Round, Butt, Square };

struct StrokeStyle {
    double width = 0;
    LineJoin join = LineJoin::Round;
    LineCap cap = LineCap::Round;
    double miterLimit = 4;      ///< In widths.
    std::vector<double> dashes; ///< Lengths that are drawn and skipped in turn. Empty for a solid line.
    double dashOffset = 0;

    /// How far the stroke can lie from its curve.
    [[nodiscard]] double reach() const
    {
        return width / 2 * (join == LineJoin::Miter ? std::max(miterLimit, 1.5) : 1.5);
    }
};

/// Contours that wind round all that the stroke covers. Curves are flattened in `steps` to a segment.
[[nodiscard]] std::vector<Contour> strokeOf(const Figure& figure, const StrokeStyle& style, int steps);

} // namespace keyarc

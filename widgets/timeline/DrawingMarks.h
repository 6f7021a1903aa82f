#pragma once

#include "widgets/timeline/Guides.h"

namespace keyarc {

/// The timeline's marks for the frames that are drawn over. They take no lane, or the first stroke would resize the
/// view under the pen.
struct DrawingMarks {
    const Guides& guides;
    QRect area;

    void paint(QPainter& painter) const;
    /// The frame of the drawing under the pixel.
    [[nodiscard]] std::optional<double> drawingAt(const Vec2& pixel) const;
    /// Moves the drawing under the press; null if there is none.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
};

} // namespace keyarc

#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/timeline/Guides.h"

namespace keyarc {

/// The timeline's lane of camera cuts, with a block for each stretch in which one camera is active.
struct CutLane {
    [[nodiscard]] static int heightFor(const Clip& clip);

    const Guides& guides;
    QRect area;

    void paint(QPainter& painter) const;
    /// The frame of the cut under the pixel.
    [[nodiscard]] std::optional<double> cutAt(const Vec2& pixel) const;
    /// Moves the cut under the press; null if there is none.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
};

} // namespace keyarc

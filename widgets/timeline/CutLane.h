#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/timeline/Guides.h"

namespace keyarc {

/// A block for each camera's turn, in a clip that cuts between them.
struct CutLane {
    [[nodiscard]] static int heightFor(const Clip& clip);

    const Guides& guides;
    QRect area;

    void paint(QPainter& painter) const;
    /// The frame of the cut under the pixel.
    [[nodiscard]] std::optional<double> cutAt(const Vec2& pixel) const;
    /// Moves that cut; null if there is none.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
};

} // namespace keyarc

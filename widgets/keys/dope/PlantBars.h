#pragma once

#include "widgets/keys/dope/DopeTree.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// The plants of one foot, as bars in its row of the dope sheet. A cycle's come round again.
struct PlantBars {
    const TimeView& view;
    DopeRow row;

    void paint(QPainter& painter) const;
    /// Slides a bar, or moves one of its ends or the tip of an ease; null if the press is on none.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
};

} // namespace keyarc

#pragma once

#include "widgets/keys/dope/DopeTree.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// The plants of one foot or the flights of one body, as bars in its row of the dope sheet. In a cycle the bars repeat
/// with the period.
struct RangeBars {
    const TimeView& view;
    DopeRow row;

    void paint(QPainter& painter) const;
    /// Slides a bar, or moves one of its ends or the end of its ease in or out. Null if the press is on no bar.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
    /// The index of the plant or the flight under the pointer, or -1.
    [[nodiscard]] int indexAt(const Pointer& pointer) const;
    [[nodiscard]] QString hint() const;
};

} // namespace keyarc

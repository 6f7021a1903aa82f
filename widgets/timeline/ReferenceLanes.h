#pragma once

#include "widgets/timeline/Guides.h"
#include "widgets/viewport/review/ReferenceStore.h"

namespace keyarc {

/// The timeline's bars for the clip's references, from each one's first picture to its last.
struct ReferenceLanes {
    const Guides& guides;
    ReferenceStore& store;
    int top;

    [[nodiscard]] int height() const;
    void paint(QPainter& painter) const;
    /// noNode if no bar is under the pixel.
    [[nodiscard]] NodeId referenceAt(const Vec2& pixel) const;
    /// Selects the reference under the press, and moves it in time; null if there is none.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
};

} // namespace keyarc

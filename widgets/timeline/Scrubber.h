#pragma once

#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// The clip's range, with a mark on each frame where the selection has keys or unkeyed changes wait.
class Scrubber : public TimeView {
    Q_OBJECT

public:
    explicit Scrubber(Editor& editor);

    void frameClip();

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer&) override { return scrubDrag(); }
    [[nodiscard]] QString idleHint() const override
    {
        return "Drag: scrub   ·   Alt+drag or right drag: pan   ·   Wheel: zoom   ·   A: show the whole clip";
    }
    void prepare() override;
    void paintContent(QPainter& painter) override;

private:
    std::optional<Vec2> m_framedRange;
};

} // namespace keyarc

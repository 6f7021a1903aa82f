#pragma once

#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// The clip's range, with a mark on each frame where the selection has keys or unkeyed changes wait. It grows a lane
/// for a sound, and one for markers.
class Scrubber : public TimeView {
    Q_OBJECT

public:
    Scrubber(Editor& editor, const SoundTrack& sound);

    void frameClip();

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer& press) override;
    [[nodiscard]] QString idleHint() const override
    {
        return "Drag: scrub   ·   Shift+drag: carry the pose to another frame   ·   Alt+drag or right drag: pan   ·   "
               "Wheel: zoom   ";
    }
    void prepare() override;
    void paintContent(QPainter& painter) override;

private:
    [[nodiscard]] QRect soundLane() const;

    std::optional<Vec2> m_framedRange;
};

} // namespace keyarc

#pragma once

#include "widgets/timeline/CutLane.h"
#include "widgets/timeline/ReachWatcher.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// Shows the clip's range, and marks the frames where the selection has keys, where there are unkeyed changes, and
/// where IK fails. The shutter interval is drawn round the playhead. Lanes appear for camera cuts, sound and markers.
class Scrubber : public TimeView {
    Q_OBJECT

public:
    Scrubber(SceneEditor& editor, const SoundTrack& sound);

    void frameClip();
    [[nodiscard]] const std::vector<ReachMark>& reachMarks() const { return m_reach.marks(); }

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer& press) override;
    void hover(const Pointer&) override { showHint(); }
    [[nodiscard]] QString idleHint() const override;
    void prepare() override;
    void paintContent(QPainter& painter) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QRect soundLane() const;
    [[nodiscard]] CutLane cutLane() const;
    void paintCustomGhosts(QPainter& painter) const;
    [[nodiscard]] QRectF areaOf(const ReachMark& mark) const;
    void paintReach(QPainter& painter) const;

    ReachWatcher m_reach{editor()};
    std::optional<Vec2> m_framedRange;
};

} // namespace keyarc

#pragma once

#include "widgets/timeline/ClipWatcher.h"
#include "widgets/timeline/CutLane.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// Shows the clip's range, and marks the frames where the selection has keys, where there are unkeyed changes, where
/// IK fails, and where a body's motion is impossible. The shutter interval is drawn round the playhead. Lanes appear
/// for camera cuts, sound and markers.
class Scrubber : public TimeView {
    Q_OBJECT

public:
    Scrubber(SceneEditor& editor, const SoundTrack& sound);

    void frameClip();
    [[nodiscard]] const std::vector<ReachMark>& reachMarks() const { return m_watcher.reachMarks(); }
    [[nodiscard]] const std::vector<WeightMark>& weightMarks() const { return m_watcher.weightMarks(); }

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
    void paintWeight(QPainter& painter) const;

    ClipWatcher m_watcher{editor()};
    std::optional<Vec2> m_framedRange;
};

} // namespace keyarc

#pragma once

#include "widgets/timeline/ClipWatcher.h"
#include "widgets/timeline/CutLane.h"
#include "widgets/timeline/DrawingMarks.h"
#include "widgets/timeline/ReferenceLanes.h"
#include "widgets/timeline/SoundLanes.h"
#include "widgets/timeline/TimeView.h"

namespace keyarc {

/// Shows the clip's range, and marks the frames where the selection has keys, where there are unkeyed changes, where
/// IK fails, and where a body's motion is impossible. The shutter interval is drawn round the playhead. Lanes appear
/// for camera cuts, references, sounds and markers.
class Scrubber : public TimeView {
    Q_OBJECT

public:
    Scrubber(SceneEditor& editor, const SoundTrack& sound, ReferenceStore& references);

    void frameClip();
    /// The index of the sound under the mouse.
    [[nodiscard]] std::optional<int> pointedSound() const { return m_sounds.soundAt(pointer().position); }
    [[nodiscard]] const std::vector<ReachMark>& reachMarks() const { return m_watcher.reachMarks(); }
    [[nodiscard]] const std::vector<WeightMark>& weightMarks() const { return m_watcher.weightMarks(); }

signals:
    /// The reference has been selected.
    void referenceMenuRequested(const QPoint& screenPosition);

protected:
    std::unique_ptr<Drag> contentDragAt(const Pointer& press) override;
    void hover(const Pointer& pointer) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    [[nodiscard]] QString idleHint() const override;
    void prepare() override;
    void paintContent(QPainter& painter) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void layOutLanes();
    void editSound(int index);
    void showLaneMenu(const QPoint& screenPosition);
    [[nodiscard]] DrawingMarks drawingMarks() const;
    [[nodiscard]] ReferenceLanes referenceLanes() const;
    [[nodiscard]] CutLane cutLane() const;
    void paintCustomGhosts(QPainter& painter) const;
    [[nodiscard]] QRectF areaOf(const ReachMark& mark) const;
    void paintReach(QPainter& painter) const;
    void paintWeight(QPainter& painter) const;

    ReferenceStore& m_references;
    SoundLanes m_sounds{guides(), sound()};
    ClipWatcher m_watcher{editor()};
    std::optional<Vec2> m_framedRange;
};

} // namespace keyarc

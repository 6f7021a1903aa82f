#pragma once

#include "core/eval/rig/ReachScan.h"
#include "core/ops/SceneEditor.h"

#include <QTimer>

namespace keyarc {

/// Scans the open clip for IK failures after each change. It works a few milliseconds at a time, so that a long clip
/// never blocks the window.
class ReachWatcher : public QObject {
    Q_OBJECT

public:
    explicit ReachWatcher(const SceneEditor& editor);

    /// The results of the last completed scan.
    [[nodiscard]] const std::vector<ReachMark>& marks() const { return m_marks; }

signals:
    void scanned();

private:
    void work();

    const SceneEditor& m_editor;
    QTimer m_timer;
    std::optional<ReachScan> m_scan;
    std::vector<ReachMark> m_marks;
};

} // namespace keyarc

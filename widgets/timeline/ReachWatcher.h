#pragma once

#include "core/eval/rig/ReachScan.h"
#include "core/ops/SceneEditor.h"

#include <QTimer>

namespace keyarc {

/// Scans the open clip after each change, a few milliseconds at a time, so that a long clip never holds up the window.
class ReachWatcher : public QObject {
    Q_OBJECT

public:
    explicit ReachWatcher(const SceneEditor& editor);

    /// Of the last scan to finish.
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

#pragma once

#include "core/eval/rig/ReachScan.h"
#include "core/ops/SceneEditor.h"
#include "core/physics/WeightScan.h"

#include <QTimer>

namespace keyarc {

/// Scans the open clip after each change, for IK failures and for the impossible frames of the body whose weight is
/// shown. It works a few milliseconds at a time, so that a long clip never blocks the window.
class ClipWatcher : public QObject {
    Q_OBJECT

public:
    explicit ClipWatcher(const SceneEditor& editor);

    /// The results of the last completed scan.
    [[nodiscard]] const std::vector<ReachMark>& reachMarks() const { return m_reachMarks; }
    [[nodiscard]] const std::vector<WeightMark>& weightMarks() const { return m_weightMarks; }

signals:
    void scanned();

private:
    void work();

    const SceneEditor& m_editor;
    QTimer m_timer;
    std::optional<ReachScan> m_reach;
    std::shared_ptr<const Scales> m_scales;
    std::optional<WeightScan> m_weight;
    std::vector<ReachMark> m_reachMarks;
    std::vector<WeightMark> m_weightMarks;
};

} // namespace keyarc

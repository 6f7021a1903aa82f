#include "widgets/timeline/ReachWatcher.h"

#include <QDeadlineTimer>

namespace keyarc {

ReachWatcher::ReachWatcher(const SceneEditor& editor)
    : m_editor(editor)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &ReachWatcher::work);
    connect(&editor, &SceneEditor::documentChanged, this, [this] {
        m_scan.reset();
        m_timer.start(80);
    });
}

void ReachWatcher::work()
{
    ReachScan& scan = m_scan ? *m_scan : m_scan.emplace(m_editor.document(), m_editor.clipIndex());
    for (const QDeadlineTimer slice(5); !scan.isDone() && !slice.hasExpired();) {
        scan.advance();
    }
    if (!scan.isDone()) {
        m_timer.start(1);
        return;
    }
    const bool changes = !m_marks.empty() || !scan.marks().empty();
    m_marks = scan.marks();
    m_scan.reset();
    if (changes) {
        emit scanned();
    }
}

} // namespace keyarc

#include "widgets/timeline/ClipWatcher.h"

#include <QDeadlineTimer>

namespace keyarc {

ClipWatcher::ClipWatcher(const SceneEditor& editor)
    : m_editor(editor)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &ClipWatcher::work);
    connect(&editor, &SceneEditor::documentChanged, this, [this] {
        m_reach.reset();
        m_timer.start(80);
    });
}

void ClipWatcher::work()
{
    if (!m_reach) {
        m_weight.reset();
        m_scales = shownScales(m_editor.document(), m_scales);
        if (m_scales) {
            m_weight.emplace(m_scales, m_editor.document(), m_editor.clipIndex());
        }
    }
    ReachScan& reach = m_reach ? *m_reach : m_reach.emplace(m_editor.document(), m_editor.clipIndex());
    for (const QDeadlineTimer slice(5); !reach.isDone() || (m_weight && !m_weight->isDone());) {
        if (slice.hasExpired()) {
            m_timer.start(1);
            return;
        }
        m_weight && !m_weight->isDone() ? m_weight->advance() : reach.advance();
    }
    const bool hadMarks = !m_reachMarks.empty() || !m_weightMarks.empty();
    m_reachMarks = reach.marks();
    m_weightMarks = m_weight ? m_weight->marks() : std::vector<WeightMark>();
    m_reach.reset();
    m_weight.reset();
    if (hadMarks || !m_reachMarks.empty() || !m_weightMarks.empty()) {
        emit scanned();
    }
}

} // namespace keyarc

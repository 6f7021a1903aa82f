#include "widgets/controls/OperationDrag.h"

namespace keyarc {

void OperationDrag::start()
{
    m_start = m_editor.snapshot();
    m_editor.beginGesture();
}

void OperationDrag::show(const QString& id, const Arguments& arguments)
{
    if (std::exchange(m_asked, {id, arguments}) == std::pair(id, arguments)) {
        return;
    }
    m_editor.attempt([&] {
        try {
            Progress progress;
            m_editor.previewState(m_outcome.emplace(operationCalled(id).outcome(*m_start, arguments, progress)).state);
            m_refusal.clear();
        } catch (const Error& error) {
            m_refusal = error.message();
        }
    });
}

void OperationDrag::finish()
{
    m_outcome ? m_editor.commit(*m_outcome) : m_editor.cancelGesture();
    if (!m_refusal.isEmpty()) {
        emit m_editor.warned(m_refusal);
    }
}

} // namespace keyarc

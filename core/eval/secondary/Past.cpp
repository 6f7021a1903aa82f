#include "core/eval/secondary/Past.h"

namespace keyarc {

std::shared_ptr<const Pose> Past::before(const Pose& now, double frames) const
{
    constexpr std::size_t mostKept = 32;
    const std::pair times(now.exposed, now.frame - frames);
    if (const std::scoped_lock lock(m_mutex); m_recent.contains(times)) {
        return m_recent[times];
    }
    std::call_once(m_once, [this] { m_evaluator = std::make_unique<Evaluator>(*m_document, m_clip); });
    auto pose = std::make_shared<const Pose>(m_evaluator->evaluateWithin(times.first, times.second, nullptr));
    const std::scoped_lock lock(m_mutex);
    if (m_recent.size() == mostKept) {
        m_recent.clear();
    }
    return m_recent[times] = pose;
}

} // namespace keyarc

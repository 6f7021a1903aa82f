#include "core/ops/History.h"

#include <set>

namespace keyarc {

void History::push(const QString& label, EditorState before, EditorState after)
{
    constexpr int mostSteps = 2000;
    const auto step = std::make_shared<const Step>(Step{label, std::move(before), std::move(after)});
    m_steps.resize(m_index);
    m_steps.push_back(step);
    const int dropped = std::max(count() - mostSteps, 0);
    m_steps.erase(m_steps.begin(), m_steps.begin() + dropped);
    moveTo(count(), m_clean > m_index ? -1 : std::max(m_clean - dropped, -1));
    m_restore(step->after);
    emit indexChanged();
}

void History::clear()
{
    m_steps.clear();
    moveTo(0, 0);
    emit indexChanged();
}

void History::copyFrom(const History& other)
{
    m_steps = other.m_steps;
    moveTo(other.m_index, other.m_clean);
}

int History::stepsBeyond(const History& other) const
{
    const std::set known(other.m_steps.begin(), other.m_steps.end());
    return static_cast<int>(std::count_if(m_steps.begin(), m_steps.begin() + m_index,
                                          [&](const auto& step) { return !known.contains(step); }));
}

void History::setIndex(int index)
{
    index = std::clamp(index, 0, count());
    if (const int steps = index - m_index; steps != 0) {
        moveTo(index, m_clean);
        m_restore(steps < 0 ? m_steps[index]->before : m_steps[index - 1]->after);
        emit indexChanged();
        emit stepped(steps);
    }
}

void History::moveTo(int index, int clean)
{
    const bool wasClean = isClean();
    m_index = index;
    m_clean = clean;
    if (isClean() != wasClean) {
        emit cleanChanged(isClean());
    }
}

} // namespace keyarc

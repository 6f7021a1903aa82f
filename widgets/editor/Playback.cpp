#include "widgets/editor/Playback.h"

namespace keyarc {

std::optional<double> frameAfter(double from, double elapsed, double first, double last, bool loops, bool cyclic)
{
    const double passed = std::floor(from - first + elapsed);
    if (!loops) {
        return first + passed <= last ? std::optional(first + passed) : std::nullopt;
    }
    return first + std::fmod(passed, std::max(cyclic ? std::ceil(last - first) : std::floor(last - first) + 1, 1.0));
}

Playback::Playback(SceneEditor& editor)
    : m_editor(editor)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Playback::advance);
    connect(&editor, &SceneEditor::opened, this, &Playback::stop);
}

void Playback::play()
{
    if (const FrameRange range = m_editor.clip().playedRange();
        m_editor.frame() >= range.end || m_editor.frame() < range.start) {
        m_editor.setFrame(range.start);
    }
    m_editor.setPlaying(true);
    restartClock();
    m_rateClock.start();
    m_framesShown = 0;
    advance();
}

void Playback::stop()
{
    m_timer.stop();
    m_editor.setPlaying(false);
    emit rateMeasured(0);
}

void Playback::restartClock()
{
    m_range = m_editor.clip().playedRange();
    m_shown = m_editor.frame();
    m_from = m_shown >= m_range.start && m_shown <= m_range.end ? m_shown : m_range.start;
    m_fps = m_editor.document().fps;
    m_clock.start();
}

void Playback::advance()
{
    const Clip& clip = m_editor.clip();
    if (m_editor.frame() != m_shown || m_editor.document().fps != m_fps || m_range != clip.playedRange()) {
        restartClock();
    }
    const double elapsed = static_cast<double>(m_clock.nsecsElapsed()) * 1e-9 * m_fps;
    const auto frame =
        frameAfter(m_from, elapsed, m_range.start, m_range.end, m_loops, clip.period() == m_range.end - m_range.start);
    m_framesShown += frame != m_shown ? 1 : 0;
    m_shown = frame.value_or(m_range.end);
    m_editor.setFrame(m_shown);
    if (!frame) {
        stop();
        return;
    }
    if (m_rateClock.elapsed() >= 1000) {
        emit rateMeasured(m_framesShown * 1000.0 / static_cast<double>(m_rateClock.restart()));
        m_framesShown = 0;
    }
    const double untilNext = 1 - std::fmod(m_from - m_range.start + elapsed, 1);
    m_timer.start(static_cast<int>(std::ceil(untilNext * 1000 / m_fps)));
}

} // namespace keyarc

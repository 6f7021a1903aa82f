#include "widgets/controls/PreviewScrubber.h"

#include <QHBoxLayout>

namespace keyarc {

PreviewScrubber::PreviewScrubber(SceneEditor& editor)
    : m_editor(editor)
{
    m_play->setText("Play");
    m_play->setToolTip("Play the clip as it would be");
    m_play->setCheckable(true);
    m_slider->setAccessibleName("Playhead");
    m_slider->setToolTip("Scrub through the clip to judge the result");
    fitClip();
    m_slider->setValue(static_cast<int>(editor.frame()));
    m_frame->setNum(m_slider->value());
    connect(m_slider, &QSlider::valueChanged, this, [this](int frame) {
        m_frame->setNum(frame);
        m_editor.setFrame(frame);
        emit moved();
    });
    connect(m_slider, &QSlider::sliderPressed, this, &PreviewScrubber::stop);
    connect(m_play, &QToolButton::toggled, this, [this](bool on) {
        m_playedFrom = m_slider->value() - m_slider->minimum();
        m_clock.start();
        on ? m_tick.start(15) : m_tick.stop();
    });
    connect(&m_tick, &QTimer::timeout, this, [this] {
        const double played = m_playedFrom + static_cast<double>(m_clock.elapsed()) / 1000 * m_editor.document().fps;
        m_slider->setValue(m_slider->minimum()
                           + static_cast<int>(std::fmod(played, m_slider->maximum() - m_slider->minimum() + 1)));
    });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_slider);
    row->addWidget(m_frame);
    row->addWidget(m_play);
}

void PreviewScrubber::fitClip()
{
    m_slider->setRange(static_cast<int>(m_editor.clip().start), static_cast<int>(m_editor.clip().end));
    m_frame->setMinimumWidth(fontMetrics().horizontalAdvance(QString::number(m_slider->maximum())) + 4);
}

} // namespace keyarc

#include "widgets/sound/SoundTrack.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "widgets/controls/Controls.h"
#include "widgets/sound/Decoder.h"
#include "widgets/sound/Speaker.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>
#include <utility>

namespace keyarc {
namespace {

bool mayReplaceSound(QWidget& window, const Sound& old, const Sound& sound)
{
    QMessageBox box(QMessageBox::Question, "Keyarc",
                    QString("A clip holds one sound. Replace %1 with %2?").arg(old.name, sound.name),
                    QMessageBox::Cancel, &window);
    box.setTextFormat(Qt::PlainText);
    const QAbstractButton* replace = box.addButton("Replace", QMessageBox::DestructiveRole);
    box.setDefaultButton(QMessageBox::Cancel);
    box.exec();
    return box.clickedButton() == replace;
}

} // namespace

SoundTrack::SoundTrack(SceneEditor& editor)
    : m_editor(editor)
{
    connect(&editor, &SceneEditor::documentChanged, this, &SoundTrack::followClip);
    connect(&m_poll, &QTimer::timeout, this, &SoundTrack::collectDecoding);
    connect(&editor, &SceneEditor::frameChanged, this, [this] { followPlayhead(true); });
    connect(&editor, &SceneEditor::modesChanged, this, [this] { followPlayhead(false); });
}

SoundTrack::~SoundTrack() = default;

void SoundTrack::add(QWidget& window, const QString& path)
{
    // When several files are dropped, the next arrives while this one's dialog is open, so it is queued.
    m_adding << path;
    if (m_adding.size() > 1) {
        return;
    }
    for (; !m_adding.isEmpty(); m_adding.removeFirst()) {
        try {
            addNow(window, QString(m_adding.front()));
        } catch (const std::exception& error) {
            showMessage(&window, "The sound could not be added.", QString::fromUtf8(error.what()));
        }
    }
}

void SoundTrack::addNow(QWidget& window, const QString& path)
{
    const auto sound = loadSound(path);
    m_editor.cancelGesture();
    const auto samples = computeInJob(&window, "Reading " + sound->name + "…",
                                      [sound](Progress& progress) { return decodeSound(*sound, progress); });
    if (!samples) {
        return;
    }
    // A scene that was dropped with the sound may open while the question is up, and bring a sound of its own.
    for (std::shared_ptr<const Sound> old; m_editor.clip().sound && m_editor.clip().sound != old;) {
        old = m_editor.clip().sound;
        if (!mayReplaceSound(window, *old, *sound)) {
            return;
        }
    }
    m_editor.perform("sound.add", {{"file", QVariant::fromValue(InputFile{.path = path, .sound = sound})}});
    if (m_sound == sound) {
        adopt(*samples);
        emit m_editor.announced("Added " + sound->name + ". Drag its waveform in the timeline to move it");
    }
}

void SoundTrack::adopt(const std::shared_ptr<const Samples>& samples)
{
    m_poll.stop();
    m_decoding.reset();
    m_samples = samples;
    if (samples && !m_speaker) {
        m_speaker = std::make_unique<Speaker>();
    }
    followPlayhead(false);
    emit decoded();
}

void SoundTrack::followClip()
{
    if (m_editor.clip().sound == m_sound) {
        return;
    }
    m_sound = m_editor.clip().sound;
    adopt(nullptr);
    if (m_sound) {
        m_poll.start(20);
    }
}

void SoundTrack::collectDecoding()
{
    // Decoding starts here and not in followClip(), so that a sound which is being added is not decoded twice.
    if (!m_decoding) {
        m_decoding.emplace([sound = m_sound](Progress& progress) { return decodeSound(*sound, progress); });
    }
    try {
        if (const auto samples = m_decoding->take()) {
            adopt(*samples);
        }
    } catch (const std::exception& error) {
        adopt(nullptr);
        emit m_editor.warned("The sound cannot be played. " + QString::fromUtf8(error.what()));
    }
}

double SoundTrack::secondsAt(double frame) const
{
    return (frame - m_editor.clip().soundStart) / m_editor.document().fps;
}

std::optional<FrameRange> SoundTrack::range() const
{
    const double start = m_editor.clip().soundStart;
    return m_samples ? std::optional(FrameRange{start, start + m_samples->seconds() * m_editor.document().fps})
                     : std::nullopt;
}

float SoundTrack::peakBetween(double from, double to) const
{
    return m_samples ? m_samples->peakBetween(secondsAt(from), secondsAt(to)) : 0;
}

void SoundTrack::setMuted(bool muted)
{
    m_muted = muted;
    followPlayhead(false);
}

void SoundTrack::followPlayhead(bool moved)
{
    const double now = secondsAt(m_editor.frame());
    const double oneFrame = 1 / m_editor.document().fps;
    const bool wentBack = now < std::exchange(m_last, now);
    const bool audible = m_samples && !m_muted && now >= 0 && now < m_samples->seconds();
    if (m_cue && (!audible || !m_editor.isPlaying())) {
        m_cue.reset();
        m_speaker->stop();
        emit silenced();
    }
    if (!audible || (!m_editor.isPlaying() && !moved)) {
        return;
    }
    // Playback follows the same clock as the sound, so they go out of sync only when the playhead jumps.
    const double heard = m_cue.value_or(HUGE_VAL) + (m_cue ? static_cast<double>(m_sinceCue.elapsed()) / 1000 : 0);
    if (m_editor.isPlaying() && !wentBack && std::abs(heard - now) < oneFrame + 0.05) {
        return;
    }
    const double end = m_editor.isPlaying() ? m_samples->seconds() : now + std::max(oneFrame, 0.06);
    m_cue = m_editor.isPlaying() ? std::optional(now) : std::nullopt;
    m_sinceCue.start();
    m_speaker->play(m_samples, now, end);
    emit cued(now, end);
}

} // namespace keyarc

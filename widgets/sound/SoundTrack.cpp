#include "widgets/sound/SoundTrack.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Files.h"
#include "widgets/sound/Decoder.h"
#include "widgets/sound/Speaker.h"

#include <QFileInfo>
#include <utility>

namespace keyarc {

SoundTrack::SoundTrack(Editor& editor)
    : m_editor(editor)
{
    connect(&editor, &Editor::documentChanged, this, &SoundTrack::followClip);
    connect(&editor, &Editor::opened, this, [this] { delete m_adding; });
    connect(&editor, &Editor::frameChanged, this, [this] { followPlayhead(true); });
    connect(&editor, &Editor::modesChanged, this, [this] { followPlayhead(false); });
}

SoundTrack::~SoundTrack() = default;

void SoundTrack::add(const QString& path)
{
    try {
        if (QFileInfo(path).size() > limits::soundBytes) {
            throw Error(path + QString(": it is larger than the limit of %1 MiB").arg(limits::soundBytes >> 20));
        }
        const auto sound = std::make_shared<const Sound>(Sound{QFileInfo(path).fileName(), readBytes(path)});
        emit m_editor.announced("Reading " + sound->name + "…");
        delete m_adding;
        m_adding =
            decodeSound(*sound, this, [=, this](const std::shared_ptr<const Samples>& samples, const QString& failure) {
                if (!samples) {
                    emit refused(path + ": " + failure);
                    return;
                }
                m_editor.cancelGesture();
                delete m_decoding;
                m_sound = sound;
                m_editor.edit("Add sound", [&](EditorState& state, const EditContext&) {
                    Clip& clip = state.document.clips[state.clip].edit();
                    clip.sound = sound;
                    clip.soundStart = clip.start;
                });
                adopt(samples);
                emit m_editor.announced("Added " + sound->name + ". Drag its waveform in the timeline to move it");
            });
    } catch (const Error& error) {
        emit refused(error.message());
    }
}

void SoundTrack::adopt(const std::shared_ptr<const Samples>& samples)
{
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
    delete m_decoding;
    adopt(nullptr);
    if (m_sound) {
        m_decoding =
            decodeSound(*m_sound, this, [this](const std::shared_ptr<const Samples>& samples, const QString& failure) {
                adopt(samples);
                if (!samples) {
                    emit m_editor.warned(m_sound->name + " cannot be played: " + failure);
                }
            });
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
    // The picture follows the same clock, so the two part only where the playhead jumps.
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

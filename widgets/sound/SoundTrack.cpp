#include "widgets/sound/SoundTrack.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "widgets/controls/Controls.h"
#include "widgets/media/Decoder.h"
#include "widgets/media/Footage.h"
#include "widgets/sound/Speaker.h"

#include <QFileInfo>
#include <utility>

namespace keyarc {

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
    m_editor.cancelGesture();
    const auto read = computeInJob(&window, "Reading " + QFileInfo(path).fileName() + "…", [path](Progress& progress) {
        const bool video = videoExtensions().contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
        const auto sound = video ? std::make_shared<const Sound>(soundOfVideo(path, progress)) : loadSound(path);
        return std::pair(sound, decodeSound(*sound, progress));
    });
    if (!read) {
        return;
    }
    m_samples.insert(*read);
    if (m_editor.perform("sound.add", {{"file", QVariant::fromValue(InputFile{.path = path, .sound = read->first})}})) {
        emit m_editor.announced("Added " + read->first->name + ". Drag its waveform in the timeline to move it");
    }
}

std::optional<Voice> SoundTrack::voiceOf(const SoundStrip& strip) const
{
    const auto found = m_samples.find(strip.sound);
    return found != m_samples.end() && found->second ? std::optional(Voice{strip, found->second}) : std::nullopt;
}

void SoundTrack::followClip()
{
    std::set<const Sound*> used;
    for (const Shared<Clip>& clip : m_editor.document().clips) {
        std::ranges::for_each(clip->sounds, [&](const SoundStrip& strip) { used.insert(strip.sound.get()); });
    }
    std::erase_if(m_samples, [&](const auto& entry) { return !used.contains(entry.first.get()); });

    Mix mix{m_editor.document().fps};
    for (const SoundStrip& strip : m_editor.clip().sounds) {
        if (const auto voice = voiceOf(strip)) {
            mix.voices.push_back(*voice);
        } else if (!m_awaited && !m_samples.contains(strip.sound)) {
            m_awaited = strip.sound;
            m_decoding.emplace([sound = m_awaited](Progress& progress) { return decodeSound(*sound, progress); });
            m_poll.start(20);
        }
    }
    if (mix.fps != m_mix->fps || !std::ranges::equal(mix.voices, m_mix->voices, {}, &Voice::strip, &Voice::strip)) {
        if (!mix.voices.empty() && !m_speaker) {
            m_speaker = std::make_unique<Speaker>();
        }
        m_mix = std::make_shared<Mix>(std::move(mix));
        m_remixed = true;
        followPlayhead(false);
        emit decoded();
    }
}

void SoundTrack::collectDecoding()
{
    try {
        const auto samples = m_decoding ? m_decoding->take() : std::nullopt;
        if (!samples) {
            return;
        }
        m_samples[m_awaited] = *samples;
    } catch (const std::exception& error) {
        m_samples[m_awaited] = nullptr;
        emit m_editor.warned("The sound cannot be played. " + QString::fromUtf8(error.what()));
    }
    m_poll.stop();
    m_decoding.reset();
    m_awaited.reset();
    followClip();
}

void SoundTrack::setMuted(bool muted)
{
    m_muted = muted;
    followPlayhead(false);
}

void SoundTrack::followPlayhead(bool moved)
{
    const double now = m_editor.frame();
    const double fps = m_mix->fps;
    const bool wentBack = now < std::exchange(m_last, now);
    double last = -HUGE_VAL;
    for (const Voice& voice : m_mix->voices) {
        // Playback runs on through a silence, so that a sound which begins between two frames is on time.
        last = m_editor.isPlaying() || voice.strip.start < now + 1 ? std::max(last, voice.range(fps).end) : last;
    }
    // The device is a little behind the playhead, so the end of the last sound is given time to be heard.
    const bool audible = !m_muted && now < last + (m_cue && !wentBack ? fps : 0);
    if (m_cue && (!audible || !m_editor.isPlaying())) {
        m_cue.reset();
        m_speaker->stop();
        emit silenced();
    }
    if (!audible || (!m_editor.isPlaying() && !moved)) {
        return;
    }
    // Playback follows the same clock as the sound, so they go out of sync only when the playhead jumps.
    const double heard = m_cue ? *m_cue + static_cast<double>(m_sinceCue.elapsed()) / 1000 * fps : HUGE_VAL;
    if (!std::exchange(m_remixed, false) && m_editor.isPlaying() && !wentBack
        && std::abs(heard - now) < 1 + 0.05 * fps) {
        return;
    }
    const double end = m_editor.isPlaying() ? last : now + std::max(1.0, 0.06 * fps);
    m_cue = m_editor.isPlaying() ? std::optional(now) : std::nullopt;
    m_sinceCue.start();
    m_speaker->play(m_mix, now, end);
    emit cued(now, end);
}

} // namespace keyarc

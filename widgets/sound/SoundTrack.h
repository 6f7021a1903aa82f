#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Jobs.h"
#include "widgets/media/Mix.h"

#include <QElapsedTimer>
#include <QTimer>

namespace keyarc {

class Speaker;

/// The current clip's sounds: decodes them, plays their mix in step with the playhead, and sounds each frame that is
/// scrubbed to.
class SoundTrack : public QObject {
    Q_OBJECT

public:
    explicit SoundTrack(SceneEditor& editor);
    ~SoundTrack() override;

    /// Adds the file to the clip, as one undo step. Of a video, only the sound is kept. Dialogs over `window` show
    /// progress, and say why a file is refused.
    void add(QWidget& window, const QString& path);

    /// Empty until the strip's sound has been decoded, and if it cannot be.
    [[nodiscard]] std::optional<Voice> voiceOf(const SoundStrip& strip) const;
    /// The clip's sounds that have been decoded.
    [[nodiscard]] const Mix& mix() const { return *m_mix; }

    [[nodiscard]] bool isMuted() const { return m_muted; }
    void setMuted(bool muted);

signals:
    void decoded();
    /// Emitted as this part of the clip starts to sound. Times are frames.
    void cued(double from, double to);
    void silenced();

private:
    /// Throws Error.
    void addNow(QWidget& window, const QString& path);
    void followClip();
    void collectDecoding();
    void followPlayhead(bool moved);

    SceneEditor& m_editor;
    /// Null for a sound that cannot be decoded.
    std::map<std::shared_ptr<const Sound>, std::shared_ptr<const Samples>> m_samples;
    std::shared_ptr<const Mix> m_mix = std::make_shared<Mix>();
    std::shared_ptr<const Sound> m_awaited;
    std::optional<Pending<std::shared_ptr<const Samples>>> m_decoding;
    QTimer m_poll;
    QStringList m_adding; ///< The file that is being added, and those that were dropped with it.
    std::unique_ptr<Speaker> m_speaker;
    std::optional<double> m_cue; ///< The frame at which playback began.
    bool m_remixed = false;      ///< Since then.
    QElapsedTimer m_sinceCue;
    double m_last = 0; ///< The frame that the playhead was last on.
    bool m_muted = false;
};

} // namespace keyarc

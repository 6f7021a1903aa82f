#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/editor/Jobs.h"

#include <QElapsedTimer>
#include <QTimer>

namespace keyarc {

struct Samples;
class Speaker;

/// The current clip's sound: decodes it, plays it in step with the playhead, and sounds each frame that is scrubbed to.
class SoundTrack : public QObject {
    Q_OBJECT

public:
    explicit SoundTrack(SceneEditor& editor);
    ~SoundTrack() override;

    /// Puts the file in the clip, as one undo step. Dialogs over `window` show progress, ask before the clip's sound is
    /// replaced, and say why a file is refused.
    void add(QWidget& window, const QString& path);

    /// The frames that the sound covers; empty until it has been decoded.
    [[nodiscard]] std::optional<FrameRange> range() const;
    /// The peak amplitude between two frames, 0 to 1.
    [[nodiscard]] float peakBetween(double from, double to) const;

    [[nodiscard]] bool isMuted() const { return m_muted; }
    void setMuted(bool muted);

signals:
    void decoded();
    /// Emitted as this part of the sound starts to play. Times are seconds.
    void cued(double from, double to);
    void silenced();

private:
    /// Throws Error.
    void addNow(QWidget& window, const QString& path);
    void followClip();
    void collectDecoding();
    void followPlayhead(bool moved);
    void adopt(const std::shared_ptr<const Samples>& samples);
    [[nodiscard]] double secondsAt(double frame) const;

    SceneEditor& m_editor;
    std::shared_ptr<const Sound> m_sound;
    std::shared_ptr<const Samples> m_samples;
    std::optional<Pending<std::shared_ptr<const Samples>>> m_decoding;
    QTimer m_poll;
    QStringList m_adding; ///< The file that is being added, and those that were dropped with it.
    std::unique_ptr<Speaker> m_speaker;
    std::optional<double> m_cue; ///< Where in the sound playback began.
    QElapsedTimer m_sinceCue;
    double m_last = 0; ///< Where in the sound the playhead last was.
    bool m_muted = false;
};

} // namespace keyarc

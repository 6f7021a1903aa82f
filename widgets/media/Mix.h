#pragma once

#include "core/scene/Clip.h"
#include "widgets/media/Samples.h"

namespace keyarc {

/// A clip's sound with its samples.
struct Voice {
    SoundStrip strip;
    std::shared_ptr<const Samples> samples;

    /// How long it is heard, once trimmed.
    [[nodiscard]] double seconds() const;
    [[nodiscard]] FrameRange range(double fps) const { return {strip.start, strip.start + seconds() * fps}; }
    /// Its volume with its fades, which are linear. `time` is in seconds from its start.
    [[nodiscard]] double gainAt(double time) const;
    /// The peak amplitude between two such times, with its gain; 0 outside its trim.
    [[nodiscard]] double peakBetween(double from, double to) const;
};

/// All that a clip sounds. The speaker and the videos both take their samples from here.
struct Mix {
    double fps = 24;
    std::vector<Voice> voices;

    /// Samples are counted from frame 0.
    [[nodiscard]] qint64 sampleAt(double frame) const { return std::llround(frame / fps * sampleRate); }
    /// The sum of the voices that are not muted, clipped to full scale.
    [[nodiscard]] QByteArray samples(qint64 first, qint64 count) const;
};

} // namespace keyarc

#pragma once

#include <QByteArray>
#include <span>
#include <vector>

namespace keyarc {

/// All sound is played and mixed as 16-bit stereo, at this many samples a second.
constexpr int sampleRate = 48'000;
constexpr int soundChannels = 2;
constexpr int bytesPerSample = soundChannels * sizeof(qint16); ///< For both channels.

/// A decoded sound.
struct Samples {
    QByteArray bytes;
    std::vector<float> peaks; ///< 0 to 1: the loudest sample of each millisecond.

    /// Left and right in turn.
    [[nodiscard]] std::span<const qint16> levels() const
    {
        return {reinterpret_cast<const qint16*>(bytes.constData()), bytes.size() / sizeof(qint16)};
    }
    [[nodiscard]] qint64 count() const { return bytes.size() / bytesPerSample; }
    [[nodiscard]] double seconds() const { return static_cast<double>(count()) / sampleRate; }
    void findPeaks();
    /// The peak amplitude between two times in seconds; 0 outside the sound.
    [[nodiscard]] float peakBetween(double from, double to) const;
};

} // namespace keyarc

#pragma once

#include <QAudioFormat>
#include <QByteArray>
#include <vector>

namespace keyarc {

/// A decoded sound.
struct Samples {
    QAudioFormat format; ///< Always 16-bit.
    QByteArray bytes;
    std::vector<float> peaks; ///< 0 to 1: the loudest sample of each millisecond.

    [[nodiscard]] double seconds() const { return static_cast<double>(peaks.size()) / 1000; }
    void findPeaks();
    /// The peak amplitude between two times in seconds; 0 outside the sound.
    [[nodiscard]] float peakBetween(double from, double to) const;
    /// The index into `bytes` of the sample at this time.
    [[nodiscard]] qsizetype byteAt(double seconds) const;
};

} // namespace keyarc

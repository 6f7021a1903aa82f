#include "widgets/output/MovieSound.h"

#include "core/base/Error.h"
#include "widgets/media/Decoder.h"
#include "widgets/media/Mix.h"

namespace keyarc {

void writeMovieSound(QFileDevice& file, const Clip& clip, double fps, std::span<const double> frames,
                     Progress& progress)
{
    Mix mix{fps};
    std::map<const Sound*, std::shared_ptr<const Samples>> decoded;
    for (const SoundStrip& strip : clip.sounds) {
        if (auto& samples = decoded[strip.sound.get()]; !strip.muted) {
            samples = samples ? samples : decodeSound(*strip.sound, progress);
            mix.voices.push_back({strip, samples});
        }
    }
    // A frame is seldom a whole number of samples, so a run of frames is read on from its first, without a seam.
    qint64 shift = 0;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        progress.check();
        const qint64 first = mix.sampleAt(double(index));
        if (index == 0 || std::abs(frames[index] - frames[index - 1] - 1) > frameTolerance) {
            shift = mix.sampleAt(frames[index]) - first;
        }
        file.write(mix.samples(first + shift, mix.sampleAt(double(index + 1)) - first));
    }
    if (!file.flush() || file.error() != QFileDevice::NoError) {
        throw Error("The sound cannot be written: " + file.errorString());
    }
}

} // namespace keyarc

#include "widgets/media/Mix.h"

namespace keyarc {

double Voice::seconds() const
{
    return std::max(std::min(strip.to > 0 ? strip.to : HUGE_VAL, samples->seconds()) - strip.from, 0.0);
}

double Voice::gainAt(double time) const
{
    const auto ramp = [](double passed, double length) { return passed < length ? std::max(passed / length, 0.0) : 1; };
    return strip.volume * (strip.fadeIn > 0 ? ramp(time, strip.fadeIn) : 1)
        * (strip.fadeOut > 0 ? ramp(seconds() - time, strip.fadeOut) : 1);
}

double Voice::peakBetween(double from, double to) const
{
    from = std::max(from, 0.0);
    to = std::min(to, seconds());
    return from < to ? gainAt((from + to) / 2) * samples->peakBetween(strip.from + from, strip.from + to) : 0;
}

QByteArray Mix::samples(qint64 first, qint64 count) const
{
    std::vector<float> sum(count * soundChannels);
    for (const Voice& voice : voices) {
        const qint64 start = sampleAt(voice.strip.start);
        const qint64 skipped = std::llround(voice.strip.from * sampleRate);
        const qint64 length = std::min(std::llround(voice.seconds() * sampleRate), voice.samples->count() - skipped);
        const std::span levels = voice.samples->levels();
        const qint64 end = voice.strip.muted ? first : std::min(first + count, start + length);
        for (qint64 at = std::max(first, start); at < end; ++at) {
            const auto gain = static_cast<float>(voice.gainAt(double(at - start) / sampleRate));
            for (int channel = 0; channel < soundChannels; ++channel) {
                sum[(at - first) * soundChannels + channel] +=
                    gain * float(levels[(at - start + skipped) * soundChannels + channel]);
            }
        }
    }
    QByteArray bytes(count * bytesPerSample, Qt::Uninitialized);
    std::ranges::transform(sum, reinterpret_cast<qint16*>(bytes.data()),
                           [](float level) { return static_cast<qint16>(std::clamp(level, -32768.0F, 32767.0F)); });
    return bytes;
}

} // namespace keyarc

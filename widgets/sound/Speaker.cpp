#include "widgets/sound/Speaker.h"

#include <QAudioDevice>
#include <QAudioSink>
#include <QMediaDevices>
#include <atomic>

namespace keyarc {

namespace {

/// Mixes a part of a clip as the device asks for it.
class MixSource : public QIODevice {
public:
    MixSource(std::shared_ptr<const Mix> mix, double from, double to)
        : m_mix(std::move(mix))
        , m_next(m_mix->sampleAt(from))
        , m_soundsUntil(m_mix->sampleAt(to))
        // A device waits for its buffer to fill before it starts, so a short sound is padded with silence.
        , m_end(std::max<qint64>(m_soundsUntil, m_next + sampleRate * 2 / 5))
    {
    }

    [[nodiscard]] bool isSequential() const override { return true; }
    [[nodiscard]] qint64 bytesAvailable() const override { return (m_end - m_next) * bytesPerSample; }

protected:
    qint64 readData(char* data, qint64 most) override
    {
        const qint64 count = std::min(most / bytesPerSample, m_end - m_next);
        const QByteArray heard = m_mix->samples(m_next, std::clamp<qint64>(m_soundsUntil - m_next, 0, count));
        std::fill(std::ranges::copy(heard, data).out, data + count * bytesPerSample, 0);
        m_next += count;
        return count * bytesPerSample;
    }
    qint64 writeData(const char*, qint64) override { return -1; }

private:
    std::shared_ptr<const Mix> m_mix;
    qint64 m_next;
    qint64 m_soundsUntil;
    qint64 m_end;
};

} // namespace

class Speaker::Output : public QObject {
public:
    /// The number of the newest request. Older ones, which scrubbing has overtaken, are dropped.
    std::atomic<int> latest = 0;

    void stop() { m_sink.reset(); }

    void play(const QAudioDevice& device, const std::shared_ptr<const Mix>& mix, double from, double to)
    {
        stop();
        QAudioFormat format;
        format.setSampleFormat(QAudioFormat::Int16);
        format.setChannelConfig(QAudioFormat::ChannelConfigStereo);
        format.setSampleRate(sampleRate);
        m_source = std::make_unique<MixSource>(mix, from, to);
        m_source->open(QIODevice::ReadOnly | QIODevice::Unbuffered);
        m_sink = std::make_unique<QAudioSink>(device, format);
        m_sink->start(m_source.get());
    }

private:
    std::unique_ptr<QIODevice> m_source;
    std::unique_ptr<QAudioSink> m_sink;
};

Speaker::Speaker()
    : m_output(new Output)
{
    (void)QMediaDevices::defaultAudioOutput(); // Connecting takes a while, which the first cue must not wait for.
    m_output->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, m_output, &QObject::deleteLater);
    m_thread.start();
}

Speaker::~Speaker()
{
    m_thread.quit();
    m_thread.wait();
}

void Speaker::play(const std::shared_ptr<const Mix>& mix, double from, double to)
{
    QMetaObject::invokeMethod(
        m_output, [=, output = m_output, request = ++m_output->latest, device = QMediaDevices::defaultAudioOutput()] {
            if (request == output->latest && !device.isNull()) {
                output->play(device, mix, from, to);
            }
        });
}

void Speaker::stop()
{
    ++m_output->latest;
    QMetaObject::invokeMethod(m_output, [output = m_output] { output->stop(); });
}

} // namespace keyarc

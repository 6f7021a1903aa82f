#include "widgets/sound/Speaker.h"

#include <QAudioDevice>
#include <QAudioSink>
#include <QBuffer>
#include <QMediaDevices>
#include <atomic>

namespace keyarc {

class Speaker::Output : public QObject {
public:
    /// The number of the newest request. Older ones, which scrubbing has overtaken, are dropped.
    std::atomic<int> latest = 0;

    void stop() { m_sink.reset(); }

    void play(const QAudioDevice& device, const std::shared_ptr<const Samples>& samples, double from, double to)
    {
        stop();
        m_samples = samples;
        const qsizetype first = samples->byteAt(from);
        m_source = std::make_unique<QBuffer>();
        m_source->setData(QByteArray::fromRawData(samples->bytes.constData() + first, samples->byteAt(to) - first));
        // A device waits for its buffer to fill before it starts, so a short sound is padded with silence.
        const qsizetype least = samples->format.bytesForDuration(400'000);
        if (m_source->size() < least) {
            m_source->buffer().append(least - m_source->size(), 0);
        }
        m_source->open(QIODevice::ReadOnly);
        m_sink = std::make_unique<QAudioSink>(device, samples->format);

        m_sink->start(m_source.get());
    }

private:
    std::shared_ptr<const Samples> m_samples;
    std::unique_ptr<QBuffer> m_source;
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

void Speaker::play(const std::shared_ptr<const Samples>& samples, double from, double to)
{
    QMetaObject::invokeMethod(
        m_output, [=, output = m_output, request = ++m_output->latest, device = QMediaDevices::defaultAudioOutput()] {
            if (request == output->latest && !device.isNull()) {
                output->play(device, samples, from, to);
            }
        });
}

void Speaker::stop()
{
    ++m_output->latest;
    QMetaObject::invokeMethod(m_output, [output = m_output] { output->stop(); });
}

} // namespace keyarc

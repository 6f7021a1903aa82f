#include "widgets/sound/Decoder.h"

#include "core/base/Limits.h"

#include <QAudioBuffer>
#include <QAudioDecoder>
#include <QBuffer>
#include <QTimer>
#include <utility>

namespace keyarc {
namespace {

class Decoding : public QObject {
public:
    Decoding(const Sound& sound, QObject* parent, Decoded done)
        : QObject(parent)
        , m_done(std::move(done))
    {
        m_samples->format.setSampleFormat(QAudioFormat::Int16);
        m_samples->format.setChannelConfig(QAudioFormat::ChannelConfigStereo);
        m_samples->format.setSampleRate(48'000);
        m_source.setData(sound.bytes);
        m_source.open(QIODevice::ReadOnly);
        connect(&m_decoder, &QAudioDecoder::bufferReady, this, &Decoding::read);
        connect(&m_decoder, &QAudioDecoder::finished, this, [this] { end({}); }, Qt::QueuedConnection);
        connect(
            &m_decoder, qOverload<QAudioDecoder::Error>(&QAudioDecoder::error), this,
            [this] { end("it is not a sound that can be read (" + m_decoder.errorString() + ")"); },
            Qt::QueuedConnection);
        m_decoder.setAudioFormat(m_samples->format);
        m_decoder.setSourceDevice(&m_source);
        m_decoder.start();
        // Qt 6.4 says nothing at all when FFmpeg cannot open the bytes.
        QTimer::singleShot(2000, this,
                           [this] { m_samples->bytes.isEmpty() ? end("it is not a sound that can be read") : void(); });
    }

private:
    void read()
    {
        const QAudioBuffer buffer = m_decoder.read();
        if (!m_done) {
            return;
        }
        m_samples->bytes.append(buffer.constData<char>(), buffer.byteCount());
        if (m_samples->byteAt(limits::soundSeconds) < m_samples->bytes.size()) {
            end(QString("it is longer than the limit of %1 minutes").arg(limits::soundSeconds / 60));
        }
    }

    void end(QString failure)
    {
        if (failure.isEmpty() && m_samples->bytes.isEmpty()) {
            failure = "it holds no sound";
        }
        if (const Decoded done = std::exchange(m_done, {})) {
            m_samples->findPeaks();
            deleteLater();
            done(failure.isEmpty() ? m_samples : nullptr, failure);
        }
    }

    Decoded m_done;
    std::shared_ptr<Samples> m_samples = std::make_shared<Samples>();
    QBuffer m_source;
    QAudioDecoder m_decoder;
};

} // namespace

QObject* decodeSound(const Sound& sound, QObject* parent, const Decoded& done)
{
    // Qt's FFmpeg back end comes with the library; its GStreamer one needs a plug-in for each format.
    if (qEnvironmentVariableIsEmpty("QT_MEDIA_BACKEND")) {
        qputenv("QT_MEDIA_BACKEND", "ffmpeg");
    }
    return new Decoding(sound, parent, done);
}

} // namespace keyarc

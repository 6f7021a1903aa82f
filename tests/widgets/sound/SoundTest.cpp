#include "core/io/SceneFile.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/Colors.h"
#include "widgets/sound/SoundTrack.h"
#include "widgets/timeline/Scrubber.h"

#include <QDataStream>
#include <QSignalSpy>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// A mono WAV file: half a second of silence, and half of a loud tone.
QByteArray beep()
{
    constexpr quint32 rate = 8000;
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out.setByteOrder(QDataStream::LittleEndian);
    out.writeRawData("RIFF", 4);
    out << 36 + 2 * rate;
    out.writeRawData("WAVEfmt ", 8);
    out << quint32{16} << quint16{1} << quint16{1} << rate << 2 * rate << quint16{2} << quint16{16};
    out.writeRawData("data", 4);
    out << 2 * rate;
    for (quint32 index = 0; index < rate; ++index) {
        out << static_cast<qint16>(index < rate / 2 ? 0 : 30000 * std::sin(index * 0.4));
    }
    return bytes;
}

} // namespace

class SoundTest : public WindowDriver {
    Q_OBJECT

private slots:
    void aSoundIsAddedMovedAndSaved()
    {
        answerFileDialog(writeFile("beep.wav", beep()));
        choose("sound.add");
        QTRY_VERIFY(editor().clip().sound);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), scrubber.height() - 25); };
        const auto isDrawnAt = [&](double frame) {
            return scrubber.grab().toImage().pixelColor(toPoint(at(frame)).toPoint()).green() > 120;
        };
        QVERIFY(!isDrawnAt(8.5) && isDrawnAt(15.5));
        drag(scrubber, {at(15), at(25)});
        QVERIFY(!isDrawnAt(15.5) && isDrawnAt(25.5));
        const Document reopened = readScene(writeScene(document())).document;
        QVERIFY(reopened.clips[0]->sound->bytes == beep() && reopened.clips[0]->soundStart == 11);
        QCOMPARE(undoSteps(), 2);
    }

    void itIsCuedFromThePlayhead()
    {
        SoundTrack sound(editor());
        sound.add(writeFile("beep.wav", beep()));
        QTRY_VERIFY(sound.range());
        COMPARE_NEAR(sound.peakBetween(14, 15), 0.75, 0.3);
        QCOMPARE(sound.peakBetween(2, 12), 0.0F);

        const QSignalSpy cues(&sound, &SoundTrack::cued);
        const QSignalSpy silences(&sound, &SoundTrack::silenced);
        editor().setFrame(7);
        QCOMPARE(cues.last()[0].toDouble(), 0.25);
        editor().setPlaying(true);
        COMPARE_NEAR(cues.last()[1].toDouble(), 1, 0.01);
        editor().setFrame(1);
        QCOMPARE(cues.last()[0].toDouble(), 0.0);
        editor().setPlaying(false);
        QCOMPARE(silences.size(), 1);
    }

    void aFileThatIsNoSoundIsRefused()
    {
        QString said;
        onDialog([&](QWidget& dialog) {
            said = dialog.property("text").toString();
            dialog.close();
        });
        window().openFile(writeFile("notes.wav", "These are only words."));
        QTRY_VERIFY(!said.isEmpty());
        VERIFY_CONTAINS(said, "notes.wav");
        QCOMPARE(undoSteps(), 0);
    }
};

KEYARC_TEST(SoundTest)
#include "SoundTest.moc"

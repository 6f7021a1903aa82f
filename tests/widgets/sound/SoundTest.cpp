#include "core/io/scene/SceneFile.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/Colors.h"
#include "widgets/sound/SoundTrack.h"
#include "widgets/timeline/Scrubber.h"

#include <QDataStream>
#include <QDir>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QSignalSpy>
#include <QTcpServer>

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

    QString m_said;

    /// Closes the next message box.
    void answer()
    {
        m_said.clear();
        onDialog([this](QWidget& dialog) {
            m_said = dynamic_cast<QMessageBox&>(dialog).text();
            dialog.close();
        });
    }

    void drop(const QStringList& paths) const
    {
        QMimeData data;
        QList<QUrl> urls;
        std::ranges::transform(paths, std::back_inserter(urls), &QUrl::fromLocalFile);
        data.setUrls(urls);
        QDragEnterEvent entering({300, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropping({300, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window(), &entering);
        QApplication::sendEvent(&window(), &dropping);
    }

    /// Three seconds of a tone, encoded by ffmpeg. `part` is the file's extension and then any options.
    [[nodiscard]] QByteArray tone(const QString& part) const
    {
        const QStringList words = part.split(' ');
        const QString path = pathOf("tone." + words.front());
        QProcess::execute("ffmpeg",
                          QStringList{"-v", "error", "-y", "-f", "lavfi", "-i", "aevalsrc=0.8*sin(3000*t):d=3"}
                              + words.mid(1) + QStringList{path});
        return readBytes(path);
    }

    /// As a scene that is opened brings it.
    void putInClip(const QByteArray& bytes) const
    {
        editor().edit("Set sound", [&](EditorState& state, const EditContext&) {
            state.document.clips[0].edit().sounds = {{std::make_shared<Sound>(Sound{"track", bytes})}};
        });
    }

private slots:
    void aSoundIsAddedMovedAndSaved()
    {
        answerFileDialog(writeFile("beep.wav", beep()));
        choose("sound.add");
        QTRY_COMPARE(editor().clip().sounds.size(), 1);
        auto& scrubber = find<Scrubber>();
        const auto at = [&](double frame) { return Vec2(scrubber.timeAxis().pixelOf(frame), scrubber.height() - 25); };
        const auto isDrawnAt = [&](double frame) {
            return scrubber.grab().toImage().pixelColor(toPoint(at(frame)).toPoint()).green() > 120;
        };
        QVERIFY(!isDrawnAt(8.5) && isDrawnAt(15.5));
        drag(scrubber, {at(15), at(25)});
        QVERIFY(!isDrawnAt(15.5) && isDrawnAt(25.5));
        const Document reopened = readScene(writeScene(document())).document;
        QVERIFY(reopened.clips[0]->sounds.at(0).sound->bytes == beep() && reopened.clips[0]->sounds[0].start == 11);
        QCOMPARE(undoSteps(), 2);
    }

    void itIsCuedFromThePlayhead()
    {
        SoundTrack sound(editor());
        sound.add(window(), writeFile("beep.wav", beep()));
        QTRY_COMPARE(sound.mix().voices.size(), 1);
        const QSignalSpy cues(&sound, &SoundTrack::cued);
        const QSignalSpy silences(&sound, &SoundTrack::silenced);
        editor().setFrame(7);
        QCOMPARE(cues.last()[0].toDouble(), 7);
        editor().setPlaying(true);
        QCOMPARE(cues.last()[1].toDouble(), 25);
        editor().setFrame(1);
        QCOMPARE(cues.last()[0].toDouble(), 1);
        editor().perform("sound.duplicate", {{"start", 20}});
        QCOMPARE(cues.last()[1].toDouble(), 44);
        editor().setPlaying(false);
        QCOMPARE(silences.size(), 1);
    }

    void aFileThatIsNoSoundIsRefused()
    {
        answer();
        window().openFile(writeFile("notes.wav", "These are only words."));
        QTRY_VERIFY(!m_said.isEmpty());
        VERIFY_CONTAINS(m_said, "notes.wav");
        QCOMPARE(undoSteps(), 0);
    }

    void soundsThatOverlapTakeALaneEach()
    {
        const int bare = find<Scrubber>().height();
        drop({writeFile("voice.wav", beep()), writeFile("music.wav", beep())});
        QTRY_COMPARE(editor().clip().sounds.size(), 2);
        const int lane = (find<Scrubber>().height() - bare) / 2;
        QVERIFY(lane > 20);
        editor().perform("sound.edit", {{"sound", 2}, {"start", 30}});
        QVERIFY(find<Scrubber>().height() >= bare + lane && find<Scrubber>().height() < bare + 2 * lane);
        QCOMPARE(lostOnReopening(document()), QString());
    }

    void aDragEditsThePartThatItGrips_data()
    {
        QTest::addColumn<Vec2>("from"); // A frame, and pixels down the lane.
        QTest::addColumn<Vec2>("to");
        QTest::addColumn<Qt::KeyboardModifiers>("modifiers");
        QTest::addColumn<SoundStrip>("expected");
        const Qt::KeyboardModifiers none;
        QTest::newRow("start") << Vec2(1.05, 20) << Vec2(7.05, 20) << none << SoundStrip{.start = 7, .from = 0.25};
        QTest::newRow("end") << Vec2(24.95, 20) << Vec2(18.95, 20) << none << SoundStrip{.start = 1, .to = 0.75};
        QTest::newRow("fade in") << Vec2(1.1, 3) << Vec2(13.1, 3) << none << SoundStrip{.start = 1, .fadeIn = 0.5};
        QTest::newRow("fade out") << Vec2(24.9, 3) << Vec2(18.9, 3) << none << SoundStrip{.start = 1, .fadeOut = 0.25};
        QTest::newRow("volume") << Vec2(9, 20) << Vec2(9, 60) << (none | Qt::ControlModifier)
                                << SoundStrip{.start = 1, .volume = 0.5};
        QTest::newRow("copy") << Vec2(9, 20) << Vec2(39, 20) << (none | Qt::ShiftModifier) << SoundStrip{.start = 31};
    }

    void aDragEditsThePartThatItGrips()
    {
        QFETCH(Vec2, from);
        QFETCH(Vec2, to);
        QFETCH(Qt::KeyboardModifiers, modifiers);
        QFETCH(SoundStrip, expected);
        auto& scrubber = find<Scrubber>();
        const int top = scrubber.height();
        window().openFile(writeFile("beep.wav", beep()));
        settle();
        const auto at = [&](const Vec2& place) {
            return Vec2(scrubber.timeAxis().pixelOf(place.x()), top + place.y());
        };
        drag(scrubber, {at(from), at((from + to) / 2), at(to)}, modifiers);
        expected.sound = editor().clip().sounds.front().sound;
        QVERIFY(editor().clip().sounds.back() == expected);
        QCOMPARE(undoSteps(), 2);
        QCOMPARE(lostOnReopening(document()), QString());
    }

    void aSoundIsDecodedToItsEnd_data()
    {
        QTest::addColumn<QStringList>("parts");
        QTest::newRow("two rates") << QStringList{"mp3 -ar 44100", "mp3 -ar 22050"};
        // Too long for ffmpeg to go back to the start within its own buffer.
        QTest::newRow("index at the end") << QStringList{"m4a -c:a alac -ac 2 -ar 96000"};
        QTest::newRow("stereo and then mono") << QStringList{"mp3 -ac 2", "mp3 -ac 1"};
    }

    void aSoundIsDecodedToItsEnd()
    {
        QFETCH(QStringList, parts);
        QByteArray joined;
        std::ranges::for_each(parts, [&](const QString& part) { joined += tone(part); });
        const SoundTrack sound(editor());
        putInClip(joined);
        QTRY_VERIFY_WITH_TIMEOUT(!sound.mix().voices.empty(), 30'000);
        const double seconds = 3.0 * static_cast<double>(parts.size());
        COMPARE_NEAR(sound.mix().voices[0].seconds(), seconds, 0.17); // MP3 pads each part.
        COMPARE_NEAR(sound.mix().voices[0].peakBetween(seconds - 0.5, seconds - 0.45), 0.7, 0.2);
    }

    void aPlaylistInASceneIsNotFollowed_data()
    {
        QTest::addColumn<QString>("playlist");
        const QString stream = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n%1/tone.mp3\n#EXT-X-ENDLIST\n";
        QTest::newRow("a file in the working folder") << "ffconcat version 1.0\nfile tone.mp3\n";
        QTest::newRow("a file anywhere") << stream.arg("file://FOLDER");
        QTest::newRow("an address") << stream.arg("http://127.0.0.1:PORT");
    }

    void aPlaylistInASceneIsNotFollowed()
    {
        QFETCH(QString, playlist);
        QVERIFY(!tone("mp3").isEmpty());
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const auto comeBack = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        QVERIFY(QDir::setCurrent(pathOf({})));
        putInClip(
            playlist.replace("PORT", QString::number(server.serverPort())).replace("FOLDER", pathOf({})).toUtf8());
        QTRY_VERIFY_WITH_TIMEOUT(message().contains("cannot be played"), 10'000);
        QVERIFY(!server.hasPendingConnections());
    }

    void aMissingFfmpegIsNamed()
    {
        const auto putBack = qScopeGuard([before = qgetenv("PATH")] { qputenv("PATH", before); });
        qputenv("PATH", pathOf({}).toUtf8());
        answer();
        window().openFile(writeFile("beep.wav", beep()));
        QTRY_VERIFY(!m_said.isEmpty());
        VERIFY_CONTAINS(m_said, "needs the ffmpeg program");
        putInClip(beep());
        QTRY_VERIFY(message().contains("needs the ffmpeg program"));
    }
};

KEYARC_TEST(SoundTest)
#include "SoundTest.moc"

#include "core/io/scene/SceneFile.h"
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

    /// Presses the next message box's button of this role, or else closes it.
    void answer(QMessageBox::ButtonRole role = QMessageBox::InvalidRole)
    {
        m_said.clear();
        onDialog([this, role](QWidget& dialog) {
            auto& box = dynamic_cast<QMessageBox&>(dialog);
            m_said = box.text();
            for (QAbstractButton* button : box.buttons()) {
                box.buttonRole(button) == role ? QTest::mouseClick(button, Qt::LeftButton) : void();
            }
            box.close();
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
            state.document.clips[0].edit().sound = std::make_shared<Sound>(Sound{"track", bytes});
        });
    }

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
        sound.add(window(), writeFile("beep.wav", beep()));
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
        answer();
        window().openFile(writeFile("notes.wav", "These are only words."));
        QTRY_VERIFY(!m_said.isEmpty());
        VERIFY_CONTAINS(m_said, "notes.wav");
        QCOMPARE(undoSteps(), 0);
    }

    void aSecondSoundReplacesTheFirstOnlyIfTheUserAgrees_data()
    {
        QTest::addColumn<QString>("way");
        QTest::addColumn<bool>("agrees");
        for (const char* way : {"menu", "drop", "drop of both"}) {
            QTest::addRow("%s, replace", way) << way << true;
            QTest::addRow("%s, cancel", way) << way << false;
        }
    }

    void aSecondSoundReplacesTheFirstOnlyIfTheUserAgrees()
    {
        QFETCH(QString, way);
        QFETCH(bool, agrees);
        const QStringList paths{writeFile("voice.wav", beep()), writeFile("music.wav", beep())};
        const auto role = agrees ? QMessageBox::DestructiveRole : QMessageBox::RejectRole;
        if (way != "drop of both") {
            window().openFile(paths[0]);
            QTRY_VERIFY(editor().clip().sound);
        }
        if (way == "menu") {
            m_said.clear();
            onDialog([&](QWidget& dialog) {
                auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
                name->setText(paths[1]);
                QTest::keyClick(name, Qt::Key_Return);
                answer(role);
            });
            choose("sound.add");
        } else {
            answer(role);
            drop(way == "drop" ? paths.mid(1) : paths);
        }
        QTRY_VERIFY(!m_said.isEmpty());
        VERIFY_CONTAINS(m_said, "voice.wav");
        VERIFY_CONTAINS(m_said, "music.wav");
        QTRY_COMPARE(undoSteps(), agrees ? 2 : 1);
        QCOMPARE(editor().clip().sound->name, agrees ? "music.wav" : "voice.wav");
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
        QTRY_VERIFY_WITH_TIMEOUT(sound.range(), 30'000);
        const double frames = 72.0 * static_cast<double>(parts.size());
        COMPARE_NEAR(sound.range().value_or(FrameRange()).end, frames, 4); // MP3 pads each part.
        COMPARE_NEAR(sound.peakBetween(frames - 12, frames - 11), 0.7, 0.2);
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

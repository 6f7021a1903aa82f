#include "tests/support/WindowDriver.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

using namespace keyarc;
using namespace keyarc::test;

namespace {

struct Run {
    int status;
    QByteArray output;
    QString errors;
};

const QTemporaryDir folder;

Run keyarcWith(const QStringList& arguments)
{
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(qEnvironmentVariable("KEYARC"), arguments);
    process.waitForFinished();
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { writeBytes(folder.filePath("arm.gltf"), skinnedArm().file()); }

    void aConvertedFileSamplesInTheOrderGiven()
    {
        QCOMPARE(keyarcWith({"convert", "arm.gltf", "arm.keyarc"}).status, 0);
        const auto lines = keyarcWith({"sample", "arm.keyarc", "--seconds=1,-1:0:0.5", "--bounds", "--vertices", "Arm"})
                               .output.trimmed()
                               .split('\n');
        QCOMPARE(lines.size(), 4);
        const QJsonDocument bent = QJsonDocument::fromJson(lines[0]);
        QCOMPARE(bent["frame"].toDouble(), 24.0);
        COMPARE_NEAR(bent["nodes"]["Hand"][12].toDouble(), -2, 1e-6);
        COMPARE_NEAR(bent["bounds"]["max"][1].toDouble(), 2.5, 1e-6);
        QCOMPARE(bent["vertices"].toArray().size(), 6);
        QCOMPARE(QJsonDocument::fromJson(lines[2])["frame"].toDouble(), -12.0);
    }

    void aRenderIsNumberedByFrame()
    {
        QCOMPARE(keyarcWith({"render", "arm.gltf", "f###.png", "--frames=-1,24", "--size", "64x48"}).status, 0);
        const QImage first(folder.filePath("f-001.png"));
        QCOMPARE(first.size(), QSize(64, 48));
        QVERIFY(first.pixel(32, 24) != first.pixel(0, 0));
        QVERIFY(QImage(folder.filePath("f024.png")) != first);
    }

    void failuresHaveAStatusAndACause_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no times") << "sample arm.gltf" << 2 << "--frames";
        QTest::newRow("bad times") << "sample arm.gltf --frames 5:1" << 2 << "5:1";
        QTest::newRow("endless times") << "sample arm.gltf --frames 0:1:1e-12" << 2 << "limit";
        QTest::newRow("bad size") << "render arm.gltf a.png --size 0x9" << 2 << "0x9";
        QTest::newRow("no file") << "convert gone.bvh out.keyarc" << 1 << "gone.bvh";
        QTest::newRow("no clip") << "sample arm.gltf --frames 0 --clip 3" << 1 << "clip 3";
        QTest::newRow("no node") << "sample arm.gltf --frames 0 --vertices Leg" << 1 << "Leg";
    }

    void failuresHaveAStatusAndACause()
    {
        QFETCH(QString, command);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Run run = keyarcWith(command.split(' '));
        QCOMPARE(run.status, status);
        VERIFY_CONTAINS(run.errors.section('\n', 0, 0), cause);
    }
};

KEYARC_WINDOW_TEST_MAIN(CommandLineTest)
#include "CommandLineTest.moc"

#include "core/io/scene/SceneFile.h"
#include "tests/app/Running.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QDir>
#include <QTcpServer>
#include <QThread>
#include <unistd.h>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Large enough to take some milliseconds to write.
QByteArray heavyScene(const QString& name)
{
    Document document = sceneOf(R"("nodes": [{"id": ")" + name.toUtf8() + R"("}])");
    document.clips[0].edit().sounds = {{std::make_shared<Sound>(Sound{name, QByteArray(3 << 20, name[0].toLatin1())})}};
    return writeScene(document);
}

bool hasFileOpenIn(const QProcess& process, const QString& path)
{
    const QFileInfoList files =
        QDir(QString("/proc/%1/fd").arg(process.processId())).entryInfoList(QDir::Files | QDir::System);
    return std::ranges::any_of(files,
                               [&](const QFileInfo& file) { return file.symLinkTarget().startsWith(path + '/'); });
}

} // namespace

class SafetyTest : public QObject {
    Q_OBJECT

private slots:
    void aKillDuringASaveLeavesTheOldFileOrTheNew()
    {
        const QByteArray old = heavyScene("old");
        const QByteArray fresh = heavyScene("new");
        writeBytes(folder.filePath("new.keyarc"), fresh);
        QVERIFY(QDir(folder.path()).mkdir("saves"));
        const QString saves = QDir(folder.filePath("saves")).canonicalPath();
        const QString path = saves + "/scene.keyarc";
        Random random;
        int kills = 0;
        int olds = 0;
        for (int attempt = 0; kills < 100; ++attempt) {
            QVERIFY(attempt < 1000);
            writeBytes(path, old);
            QProcess process;
            process.start(keyarcProgram(), {"convert", folder.filePath("new.keyarc"), path});
            QVERIFY(process.waitForStarted());
            while (!hasFileOpenIn(process, saves) && !process.waitForFinished(0)) {}
            QThread::usleep(static_cast<unsigned long>(std::exp(random.between(0, 9.5))));
            process.kill();
            process.waitForFinished();
            kills += process.exitStatus() == QProcess::CrashExit ? 1 : 0;
            const QByteArray left = writeScene(loadFile(path).document);
            QVERIFY(left == old || left == fresh);
            olds += left == old ? 1 : 0;
        }
        QVERIFY(olds > 0);
    }

    void aFailedSaveSaysWhyAndKeepsTheOldFile_data()
    {
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<bool>("writable");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("cause");
        // Root may write anywhere, until it gives that right up.
        const QString humble = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
        for (const char* name : {"kept.keyarc", "kept.glb"}) {
            QTest::addRow("no room for %s", name) << "trap '' XFSZ; ulimit -f 1; " << true << name << "too large";
            QTest::addRow("read-only folder for %s", name) << humble << false << name << "Permission denied";
        }
    }

    void aFailedSaveSaysWhyAndKeepsTheOldFile()
    {
        QFETCH(QString, prefix);
        QFETCH(bool, writable);
        QFETCH(QString, name);
        QFETCH(QString, cause);
        const QTemporaryDir target;
        writeBytes(target.filePath(name), "precious");
        const QFile::Permissions permissions = QFile::permissions(target.path());
        QFile::setPermissions(target.path(), writable ? permissions : QFile::ReadOwner | QFile::ExeOwner);
        const Run run = runProgram("sh",
                                   {"-c", prefix + R"(env LC_ALL=C.UTF-8 "$KEYARC" convert "$0" "$1")",
                                    sourcePath("tests/data/version1-2d.keyarc"), target.filePath(name)});
        QFile::setPermissions(target.path(), permissions);
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, name + ": cannot be written");
        VERIFY_CONTAINS(run.errors, cause);
        QCOMPARE(readBytes(target.filePath(name)), "precious");
        QCOMPARE(QDir(target.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }

    /// Qt sets the C library's locale for the window, and for an export that has an SVG to draw.
    void filesAreTheSameUnderAnyLocale()
    {
        const QString turkish = "tr_TR.UTF-8"; // It has a decimal comma, and its own capital I.
        QCOMPARE(runProgram("localedef", {"-i", "tr_TR", "-f", "UTF-8", folder.filePath(turkish)}).status, 0);
        const auto filesUnder = [&](const QString& locale) {
            const QTemporaryDir output;
            for (const QString extension : {"keyarc", "gltf", "glb", "bvh", "obj"}) {
                const QString path = output.filePath("scene." + extension);
                const QStringList convert{"LOCPATH=" + folder.path(), "LC_ALL=" + locale, keyarcProgram(), "convert"};
                runProgram("env", convert + QStringList{sourcePath("tests/data/version1.keyarc"), path});
                runProgram("env", convert + QStringList{path, path + ".keyarc"});
            }
            QMap<QString, QByteArray> files;
            for (const QFileInfo& file : QDir(output.path()).entryInfoList(QDir::Files)) {
                files[file.fileName()] = readBytes(file.filePath());
            }
            return files;
        };
        QCOMPARE(runProgram("env", {"LOCPATH=" + folder.path(), "LC_ALL=" + turkish, "locale", "decimal_point"}).output,
                 ",\n");
        const auto plain = filesUnder("C");
        QCOMPARE(plain.size(), 14); // With the OBJ's library and three pictures.
        QVERIFY(filesUnder(turkish) == plain);
    }

    void aGltfNeverReachesTheNetwork()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const QString uri = "http://127.0.0.1:" + QString::number(server.serverPort());
        GltfBuilder model = skinnedArm();
        model.add("images", R"({"uri": ")" + uri + R"(/skin.png"})");
        writeBytes(folder.filePath("picture.gltf"), model.file());
        model.add("buffers", R"({"byteLength": 4, "uri": ")" + uri + R"(/more.bin"})");
        writeBytes(folder.filePath("buffer.gltf"), model.file());
        const Run picture = keyarcWith({"info", "picture.gltf"});
        const Run buffer = keyarcWith({"info", "buffer.gltf"});
        QVERIFY(picture.status == 0 && buffer.status == 1);
        VERIFY_CONTAINS(picture.errors, "skin.png\" is missing");
        VERIFY_CONTAINS(buffer.errors, "more.bin");
        QVERIFY(!server.waitForNewConnection(0));
    }
};

KEYARC_TEST(SafetyTest)
#include "SafetyTest.moc"

#include "core/io/Files.h"
#include "tests/app/Running.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace keyarc;
using namespace keyarc::test;

class ApplyTest : public QObject {
    Q_OBJECT

    static Run applied(const QStringList& words)
    {
        QFile::remove(folder.filePath("out.keyarc"));
        return keyarcWith(QStringList{"apply", "two.keyarc", "out.keyarc"} + words);
    }

private slots:
    void initTestCase()
    {
        saveFile(
            sceneOf(
                R"("nodes": [{"id": "a"}, {"id": "b, c"}], "clips": [{"name": "One"}, {"name": "Two", "start": 2, "end": 9}])"),
            folder.filePath("two.keyarc"));
    }

    void itActsOnTheChosenNodesClipAndFrame()
    {
        QCOMPARE(applied({"property.key", "property=position", "value=1,-2.5,3", "--select", "b, c", "--clip", "Two",
                          "--frame", "4"})
                     .status,
                 0);
        const Document out = loadFile(folder.filePath("out.keyarc")).document;
        QCOMPARE(out.clips[1]->channels.at({{2, Property::Position, 1}}).curve.keys.frames(), std::vector{4.0});
        COMPARE_NEAR(worldOf(out, "b, c", 4, 1).translation(), Vec3(1, -2.5, 3), 0);
        QVERIFY(out.clips[0]->channels.empty());
    }

    void aFailureIsNamedAndWritesNothing_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no id") << QStringList() << 2 << "ID";
        QTest::newRow("an unknown id") << QStringList{"clip.levitate"} << 2 << "levitate";
        QTest::newRow("no equals sign") << QStringList{"clip.add", "Walk"} << 2 << "NAME=VALUE";
        QTest::newRow("a word for a number") << QStringList{"time.insert", "frames=plenty"} << 2 << "frames";
        QTest::newRow("a word for a flag") << QStringList{"time.insert", "selected=maybe"} << 2 << "true or false";
        QTest::newRow("a range for a frame") << QStringList{"clip.add", "--frame", "1:3"} << 2 << "--frame";
        QTest::newRow("an unknown node") << QStringList{"key.set", "--select", "z"} << 1 << "“z”";
        QTest::newRow("an unknown clip") << QStringList{"clip.add", "--clip", "Three"} << 2 << "“One” and “Two”";
        QTest::newRow("an option for exports") << QStringList{"clip.add", "--splines"} << 2 << "--splines";
        QTest::newRow("a refusal") << QStringList{"key.set"} << 1 << "Select a node";
    }

    void aFailureIsNamedAndWritesNothing()
    {
        QFETCH(QStringList, words);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Run run = applied(words);
        QCOMPARE(run.status, status);
        VERIFY_CONTAINS(run.errors, cause);
        QVERIFY(!QFile::exists(folder.filePath("out.keyarc")));
    }

    void theTableAndAFileAreDescribedAsJson()
    {
        const QJsonArray table = QJsonDocument::fromJson(keyarcWith({"ops", "--json"}).output).array();
        const auto smooth = std::find_if(table.begin(), table.end(),
                                         [](const QJsonValue& entry) { return entry["id"] == "curves.smooth"; });
        QVERIFY(smooth != table.end());
        QCOMPARE(QJsonValue(*smooth)["parameters"][0]["default"], 3);
        const QJsonDocument one = QJsonDocument::fromJson(keyarcWith({"ops", "curves.reduce", "--json"}).output);
        QCOMPARE(one.array().size(), 1);
        QCOMPARE(one[0]["parameters"][0]["maximum"], 45);
        const QJsonDocument scene = QJsonDocument::fromJson(keyarcWith({"info", "two.keyarc", "--json"}).output);
        QCOMPARE(scene["fps"], 24);
        QCOMPARE(scene["clips"][1]["end"], 9);
    }
};

KEYARC_TEST(ApplyTest)
#include "ApplyTest.moc"

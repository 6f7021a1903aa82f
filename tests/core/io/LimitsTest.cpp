#include "core/io/bvh/Bvh.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QByteArray gltfOf(const QByteArray& members)
{
    return R"({"asset": {"version": "2.0"}, )" + members + '}';
}

/// Meshes whose vertices take no room in the file.
QByteArray hollow(int meshes, const QByteArray& vertices)
{
    return gltfOf(
        R"("accessors": [{"componentType": 5126, "type": "VEC3", "count": )" + vertices + R"(}], "meshes": [)"
        + QByteArrayList(meshes, R"({"name": "Big", "primitives": [{"attributes": {"POSITION": 0}}]})").join(',')
        + ']');
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void aFileIsRefusedWithItsNamePlaceAndCause_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const QByteArray deep = QByteArray(100'000, '[') + QByteArray(100'000, ']');
        QTest::newRow("nested.keyarc") << "{\n\"nodes\": " + deep + '}'
                                       << "line 2: brackets nest deeper than the limit of 200";
        QTest::newRow("nested.gltf") << gltfOf(R"("extras": )" + deep) << "line 1: brackets nest";
        QTest::newRow("vertices.gltf") << hollow(1, "20000001")
                                       << "mesh \"Big\" has 20000001 vertices; the limit is 20000000";
        QTest::newRow("repeated.gltf") << hollow(100, "20000000") << "the limit is 1000000000";
        QTest::newRow("extension.gltf") << gltfOf(R"("extensionsRequired": ["KHR_gaussian_splatting"])")
                                        << "KHR_gaussian_splatting";
        QTest::newRow("remote.gltf") << gltfOf(
            R"("buffers": [{"uri": "http:\/\/127.0.0.1:9\/a.bin", "byteLength": 4}])")
                                     << "a.bin";
        QTest::newRow("picture.keyarc") << QByteArray(R"({"pictureWidth": 8193})") << "pictureWidth";
    }

    void aFileIsRefusedWithItsNamePlaceAndCause()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const QString path = m_folder.filePath(QTest::currentDataTag());
        writeBytes(path, text);
        const QString message = errorOf([&] { return loadFile(path); });
        QVERIFY2(message.startsWith(path + ": "), qPrintable(message));
        VERIFY_CONTAINS(message, cause);
    }

    void aHugeFileIsRefusedUnread()
    {
        QFile file(m_folder.filePath("huge.glb"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.resize(qint64{2001} << 20));
        VERIFY_CONTAINS(errorOf([&] { return loadFile(file.fileName()); }), "limit of 2000 MiB");
    }

    void bracketsInANameAreNotNesting()
    {
        const QByteArray name = "\\\"" + QByteArray(300, '[') + "\\\\";
        QCOMPARE(sceneOf("\"nodes\": [{\"id\": \"" + name + "\"}]").nodes[0]->name.size(), 302);
    }

    void aHierarchyMayBeAsDeepAsItHasNodes()
    {
        constexpr int depth = 20'000;
        const QByteArray chain = "HIERARCHY\nROOT a\n{\n" + QByteArray("JOINT a\n{\nOFFSET 1 0 0\n").repeated(depth)
            + QByteArray("}\n").repeated(depth + 1) + "MOTION\nFrames: 0\nFrame Time: 0.1\n";
        QCOMPARE(poseOf(readScene(writeScene(readBvh(chain).document)).document).nodes.back().origin().x(),
                 double{depth});
    }
};

KEYARC_TEST(LimitsTest)
#include "LimitsTest.moc"

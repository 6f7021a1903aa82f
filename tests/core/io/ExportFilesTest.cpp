#include "core/edit/nodes/MaterialEdits.h"
#include "tests/core/io/Exporting.h"
#include "tests/support/Looks.h"

#include <QDir>

using namespace keyarc;
using namespace keyarc::test;

class ExportFilesTest : public Exporting {
    Q_OBJECT

    static inline const QByteArray pngSignature = "\x89PNG\r\n\x1A\n";

    /// A textured triangle, whose picture ends in `paint`.
    static Document chair(const QByteArray& paint)
    {
        Mesh mesh{Points::Identity(3, 3)};
        mesh.uvs = Eigen::Matrix2Xf::Identity(2, 3);
        mesh.indices = {0, 1, 2};
        mesh.parts = {{.indexCount = 3}};
        Document document = sceneOf(R"("nodes": [{"id": "a", "type": "cube"}])");
        document.editNode(1).mesh = std::make_shared<Mesh>(mesh);
        Material material;
        material.map(MapSlot::BaseColor).image = std::make_shared<Image>(Image{"paint.png", pngSignature + paint});
        document.editNode(1).materials = {addMaterial(document, material)};
        return document;
    }

    [[nodiscard]] QMap<QString, QByteArray> files() const
    {
        QMap<QString, QByteArray> all;
        for (const QFileInfo& file : QDir(m_folder.path()).entryInfoList(QDir::Files | QDir::Hidden)) {
            all[file.fileName()] = readBytes(file.filePath());
        }
        return all;
    }

private slots:
    void init() { m_folder = QTemporaryDir(); }

    void aFailedOrCancelledExportLeavesTheOldFile()
    {
        const QString path = m_folder.filePath("kept.glb");
        writeBytes(path, "precious");
        Progress progress;
        const Document endless =
            sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"name": "Long", "start": 0, "end": 2e6}])");
        VERIFY_CONTAINS(errorOf([&] { return exportFile(endless, path, {}, progress); }),
                        "kept.glb: clip \"Long\" is longer than the limit");
        VERIFY_CONTAINS(errorOf([&] { return exportFile({}, m_folder.filePath("none.obj"), {}, progress); }),
                        "no visible surface");
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, exportFile(plantedWalk(1), path, {}, progress));
        QCOMPARE(readBytes(path), "precious");
    }

    void anotherModelsFilesAreLeftAlone_data()
    {
        QTest::addColumn<QString>("neighbour");
        QTest::newRow("library") << "my_chair.mtl";
        QTest::newRow("texture") << "my_chair-texture-1.png";
    }

    void anotherModelsFilesAreLeftAlone()
    {
        QFETCH(QString, neighbour);
        writeBytes(m_folder.filePath(neighbour), "precious");
        for (const QByteArray paint : {"oak", "ash"}) {
            const Document copy = exported(chair(paint), "my chair.obj");
            QCOMPARE(textureIn(copy, *copy.nodes.back())->bytes, pngSignature + paint);
            QCOMPARE(files().value(neighbour), "precious");
            QCOMPARE(files().size(), 4); // The second export replaces the first one's files.
        }
    }

    void twoExportsWithOneSpellingKeepTheirOwnFiles()
    {
        exported(chair("oak"), "my_chair.obj");
        const auto first = files();
        exported(chair("ash"), "my chair.obj");
        for (const auto& [name, bytes] : first.asKeyValueRange()) {
            QCOMPARE(files().value(name), bytes);
        }
    }

    void aSideFileThatWasEditedOrLinkedIsKept()
    {
        exported(chair("oak"), "chair.obj");
        writeBytes(m_folder.filePath("chair.mtl"), "newmtl Polished\n");
        QVERIFY(QFile::rename(m_folder.filePath("chair-texture-1.png"), m_folder.filePath("shared.png")));
        QVERIFY(QFile::link("shared.png", m_folder.filePath("chair-texture-1.png")));
        exported(chair("ash"), "chair.obj");
        QCOMPARE(files().value("chair.mtl"), "newmtl Polished\n");
        QCOMPARE(files().value("shared.png"), pngSignature + "oak");
    }

    void aFailedExportLeavesNoSideFile()
    {
        QVERIFY(QDir(m_folder.path()).mkdir("chair.obj"));
        VERIFY_CONTAINS(errorOf([&] { return exported(chair("oak"), "chair.obj"); }), "chair.obj: cannot be written");
        QCOMPARE(files().keys(), QStringList());
    }
};

KEYARC_TEST(ExportFilesTest)
#include "ExportFilesTest.moc"

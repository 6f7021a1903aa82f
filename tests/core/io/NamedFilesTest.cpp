#include "core/io/Export.h"
#include "core/io/Packing.h"
#include "tests/support/Checks.h"
#include "tests/support/Looks.h"
#include "tests/support/Models.h"
#include "tests/support/Reopening.h"

#include <QDir>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class NamedFilesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    [[nodiscard]] QString at(const QString& name) const { return QDir(m_folder->path()).canonicalPath() + '/' + name; }

    [[nodiscard]] Loaded textured(const QString& suffix, const QString& name) const
    {
        writeTextured(at("download/model" + suffix), name);
        return loadFile(at("download/model" + suffix));
    }

    static std::shared_ptr<const Image> textureOf(const Document& document)
    {
        return textureIn(document, *document.nodes.back());
    }

    [[nodiscard]] bool savedSceneHolds(const Document& document, const QByteArray& bytes) const
    {
        saveFile(document, at("work/scene.keyarc"));
        return fileHolds(at("work/scene.keyarc"), bytes);
    }

    /// With each way of leading to "my photo.png", in each format.
    void addWaysOut() const
    {
        QTest::addColumn<QString>("suffix");
        QTest::addColumn<QString>("name");
        for (const char* suffix : {".gltf", ".obj", ".fbx"}) {
            QTest::addRow("%s, upward", suffix) << suffix << "../my photo.png";
            QTest::addRow("%s, by a subfolder", suffix) << suffix << "art/../../my photo.png";
            QTest::addRow("%s, absolute", suffix) << suffix << "ROOT/my photo.png";
            QTest::addRow("%s, in another case", suffix) << suffix << "ART/../../My Photo.PNG";
            QTest::addRow("%s, by a link in another case", suffix) << suffix << "Shortcut.PNG";
            QTest::addRow("%s, by a symbolic link", suffix) << suffix << "shortcut.png";
        }
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        QVERIFY(QDir(at("")).mkpath("download/art") && QDir(at("")).mkpath("work"));
        writeBytes(at("my photo.png"), greenPng());
        QVERIFY(QFile::link(at("my photo.png"), at("download/shortcut.png")));
    }

    void anOutsidePictureIsShownAndStaysALink_data() { addWaysOut(); }

    void anOutsidePictureIsShownAndStaysALink()
    {
        QFETCH(QString, suffix);
        QFETCH(QString, name);
        Document document = textured(suffix, name.replace("ROOT/", at(""))).document;
        QVERIFY(textureOf(document) && textureOf(document)->bytes == greenPng());
        QVERIFY(!savedSceneHolds(document, greenPng()));
        QCOMPARE(linkedFiles(document), {at("my photo.png")});
        QCOMPARE(differenceBetween(document, loadFile(at("work/scene.keyarc")).document), QString());

        packPictures(document);
        QVERIFY(savedSceneHolds(document, greenPng()));
        QCOMPARE(linkedFiles(document), QStringList());
    }

    void aFileThatIsNoPictureIsNotTaken_data() { addWaysOut(); }

    void aFileThatIsNoPictureIsNotTaken()
    {
        QFETCH(QString, suffix);
        QFETCH(QString, name);
        writeBytes(at("my photo.png"), "a private note");
        const Loaded loaded = textured(suffix, name.replace("ROOT/", at("")));
        QVERIFY(!textureOf(loaded.document));
        VERIFY_CONTAINS(loaded.warnings.join('\n'), "is not a picture");
    }

    void aPictureInTheModelsFolderIsEmbedded()
    {
        writeBytes(at("download/art/own.png"), greenPng());
        for (const char* suffix : {".gltf", ".obj", ".fbx"}) {
            const Document document = textured(suffix, "art/own.png").document;
            QVERIFY2(savedSceneHolds(document, greenPng()) && linkedFiles(document).isEmpty(), suffix);
        }
    }

    void aPictureIsFoundHoweverItsNameIsSpelled_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("name");
        QTest::newRow("a plus") << "art/a+b.png" << "art/a+b.png";
        QTest::newRow("another case") << "art/Öak.png" << "Art/öAK.PNG";
        QTest::newRow("a separate accent") << "e\u0301.png" << "\u00E9.png";
        QTest::newRow("its author's folders") << "art/oak.png" << "D:/work/Art/oak.png";
    }

    void aPictureIsFoundHoweverItsNameIsSpelled()
    {
        QFETCH(QString, file);
        QFETCH(QString, name);
        writeBytes(at("download/" + file), greenPng());
        for (const char* suffix : {".gltf", ".obj", ".fbx"}) {
            const auto texture = textureOf(textured(suffix, name).document);
            QVERIFY2(texture && texture->bytes == greenPng() && texture->link.isEmpty(), suffix);
        }
    }

    void theExactSpellingComesFirst()
    {
        writeBytes(at("download/OAK.png"), greenPng() + "upper");
        writeBytes(at("download/oak.png"), greenPng() + "lower");
        QVERIFY(textureOf(textured(".obj", "OAK.png").document)->bytes.endsWith("upper"));
        QVERIFY(textureOf(textured(".obj", "oak.png").document)->bytes.endsWith("lower"));
    }

    void aPictureThatCannotBeShownIsKept()
    {
        for (const QByteArray& bytes : {QByteArray("\xABKTX 20\xBB\r\n\x1A\n"), QByteArray("DDS \x7C\0\0\0", 8),
                                        QByteArray("\0\0\0\14ftypavif", 12)}) {
            writeBytes(at("download/oak"), bytes);
            const auto texture = textureOf(textured(".obj", "oak").document);
            QVERIFY(texture && texture->bytes == bytes);
        }
    }

    void aLinkMovesWithItsProjectAndOutlastsItsFile()
    {
        saveFile(textured(".obj", "../my photo.png").document, at("work/scene.keyarc"));
        QVERIFY(QDir(at("")).mkpath("moved") && QDir().rename(at("work"), at("moved/work")));
        Document document = loadFile(at("moved/work/scene.keyarc")).document;
        QCOMPARE(missingLinks(document), {at("moved/my photo.png")});
        packPictures(document);
        saveFile(document, at("moved/work/scene.keyarc"));

        QVERIFY(QFile::rename(at("my photo.png"), at("moved/my photo.png")));
        QCOMPARE(textureOf(loadFile(at("moved/work/scene.keyarc")).document)->bytes, greenPng());
    }

    void anSvgsLinkMovesWithItsProject()
    {
        writeBytes(at("download/logo.svg"), svgShowing("../my photo.png"));
        const Document document = textured(".obj", "logo.svg").document;
        saveFile(document, at("work/scene.keyarc"));
        QCOMPARE(differenceBetween(document, loadFile(at("work/scene.keyarc")).document), QString());
        QVERIFY(QDir(at("")).mkpath("moved") && QDir().rename(at("work"), at("moved/work")));
        QCOMPARE(linkedFiles(loadFile(at("moved/work/scene.keyarc")).document), {at("moved/my photo.png")});
    }

    void aScenesLinkReadsOnlyPictures()
    {
        saveFile(textured(".obj", "../my photo.png").document, at("work/scene.keyarc"));
        writeBytes(at("my photo.png"), "a private note");
        Document document = loadFile(at("work/scene.keyarc")).document;
        packPictures(document);
        QVERIFY(!savedSceneHolds(document, "a private note"));
    }

    void anExportLinksToAnOutsidePicture_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"out.glb", "out.gltf", "out.obj"}) {
            QTest::newRow(name) << name;
        }
    }

    void anExportLinksToAnOutsidePicture()
    {
        QFETCH(QString, name);
        Progress progress;
        const ExportReport report =
            exportFile(textured(".gltf", "../my photo.png").document, at("work/" + name), {}, progress);
        for (const QFileInfo& file : QDir(at("work")).entryInfoList(QDir::Files)) {
            QVERIFY2(!fileHolds(file.filePath(), greenPng()), qPrintable(file.fileName()));
        }
        VERIFY_CONTAINS(report.text(), at("my photo.png"));
        QCOMPARE(linkedFiles(loadFile(at("work/" + name)).document), {at("my photo.png")});
    }

    void anSvgEmbedsOnlyThePicturesFromItsOwnFolder()
    {
        const QByteArray embedded = greenPng().toBase64();
        writeBytes(at("download/art/own.png"), greenPng());
        writeBytes(at("download/art/logo.svg"), svgShowing("own.png"));
        QVERIFY(textureOf(textured(".obj", "art/logo.svg").document)->bytes.contains(embedded));

        writeBytes(at("download/art/logo.svg"), svgShowing("../../my%20photo.png"));
        Document document = textured(".obj", "art/logo.svg").document;
        QVERIFY(!textureOf(document)->bytes.contains(embedded));
        QCOMPARE(linkedFiles(document), {at("my photo.png")});
        packPictures(document);
        QVERIFY(textureOf(document)->bytes.contains(embedded));
    }

    void anOutsideBufferIsReported()
    {
        const QString model = at("download/model.gltf");
        writeBytes(at("download/art/own.bin"), writeWithBuffer(model, "art/own.bin"));
        QCOMPARE(loadFile(model).outsideData, QStringList());
        writeBytes(at("other.bin"), writeWithBuffer(model, "../other.bin"));
        QCOMPARE(loadFile(model).outsideData, {at("other.bin")});
    }
};

KEYARC_TEST(NamedFilesTest)
#include "NamedFilesTest.moc"

#include "core/io/art/LayeredArt.h"

#include "core/edit/art/Stacking.h"
#include "core/eval/surface/Surface.h"
#include "tests/support/ArtFiles.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class LayeredArtTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    static void addKindsOfFile()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"puppet.psd", "puppet.ora", "puppet"}) {
            QTest::newRow(name) << name;
        }
    }

    /// Left, top, right and bottom on the canvas.
    static Vec4 canvasBoxOf(const Pose& pose, const QString& name)
    {
        const Box3 box = vertexBounds(pose, pose.of(idOf(*pose.document, name)));
        return {box.min().x() + 100, 50 - box.max().y(), box.max().x() + 100, 50 - box.min().y()};
    }

private slots:
    void layersArriveTrimmedInTheirPlacesOrderAndGroups_data() { addKindsOfFile(); }

    void layersArriveTrimmedInTheirPlacesOrderAndGroups()
    {
        QFETCH(QString, name);
        writeLayers(m_folder.filePath(name));
        const Loaded loaded = loadFile(m_folder.filePath(name));
        const Document& document = loaded.document;
        QCOMPARE(loaded.warnings, QStringList());
        QVERIFY(document.isInPixels());
        QCOMPARE(document.scene.number(Property::PictureWidth), 200.0);
        QStringList stack;
        std::ranges::for_each(stackOf(document), [&](NodeId id) { stack << document.node(id).name; });
        QCOMPARE(stack, QStringList({"Body", "Face", "Œil", "Left arm"}));
        QCOMPARE(document.node(idOf(document, "Œil")).parent, idOf(document, "Head"));
        COMPARE_NEAR(canvasBoxOf(poseOf(document), "Left arm"), Vec4(120, 45, 180, 55), 2.1);
        const Raster face = rasterOf(document.node(idOf(document, "Face")).image->bytes).value_or(Raster());
        QVERIFY(face.width >= 30 && face.width <= 32);
        QCOMPARE(face.rgba.mid(qsizetype{4} * (10 * face.width + 10), 4), QByteArray("\xff\xc8\x00\xff", 4));
        QCOMPARE(document.node(idOf(document, "Face")).values.vector(Property::Size).x(), double(face.width));
    }

    void reloadingTakesNewPaintAndKeepsTheRigAndKeys_data() { addKindsOfFile(); }

    void reloadingTakesNewPaintAndKeepsTheRigAndKeys()
    {
        QFETCH(QString, name);
        const QString path = m_folder.filePath("again-" + name);
        writeLayers(path);
        Scripted editor(loadFile(path).document);
        editor.run("add.joint", {{"name", "Shoulder"}, {"position", numberList(Vec3(20, 0, 0))}});
        editor.run("add.joint", {{"name", "Elbow"}, {"position", numberList(Vec3(30, 0, 0))}});
        editor.select(std::array{idOf(editor.document(), "Left arm"), idOf(editor.document(), "Shoulder")});
        editor.run("skin.bind");
        for (const auto& [frame, angle] : {std::pair(0, 0), std::pair(10, 90)}) {
            editor.setFrame(frame);
            editor.run("property.key", {{"property", "Shoulder:rotation.z"}, {"value", angle}});
        }
        const Shared<Clip> keys = editor.document().clips.front();

        std::vector<PaintedLayer> layers = puppetLayers();
        layers[2].paint.setWidth(76);
        layers[1].members.push_back({"Hat", {85, 2, 30, 8}});
        writeLayers(path, layers);
        const QString report = editor.run("art.reload", {{"folder", m_folder.path()}});
        VERIFY_CONTAINS(report, "Left arm");
        VERIFY_CONTAINS(report, "Hat");
        QVERIFY(!report.contains("Body"));
        QVERIFY(*editor.document().clips.front() == *keys);
        // The longer arm points straight up from the shoulder, at (120, 50).
        COMPARE_NEAR(canvasBoxOf(editor.pose(), "Left arm"), Vec4(115, -26, 125, 50), 2.1);
        QCOMPARE(editor.document().node(idOf(editor.document(), "Hat")).parent, idOf(editor.document(), "Head"));
        COMPARE_NEAR(canvasBoxOf(editor.pose(), "Hat"), Vec4(85, 2, 115, 10), 2.1);
    }

    void aNewLayerJoinsASlotOnlyIfItIsDrawnThere()
    {
        const QString path = m_folder.filePath("mouths.psd");
        std::vector<PaintedLayer> layers{{"Ah", {90, 60, 20, 10}}, {"Oh", {95, 58, 10, 14}}};
        writeLayers(path, layers);
        Scripted editor(loadFile(path).document);
        editor.select(std::array{idOf(editor.document(), "Ah"), idOf(editor.document(), "Oh")});
        editor.run("add.slot");
        layers.insert(layers.end(), {{"Ee", {88, 62, 24, 6}}, {"Hat", {80, 5, 40, 10}}});
        writeLayers(path, layers);
        editor.run("art.reload", {{"folder", m_folder.path()}});
        QCOMPARE(editor.document().node(idOf(editor.document(), "Ee")).parent, idOf(editor.document(), "Slot"));
        QVERIFY(editor.pose().of(idOf(editor.document(), "Hat")).visible);
        COMPARE_NEAR(canvasBoxOf(editor.pose(), "Hat"), Vec4(80, 5, 120, 15), 2.1);
    }

    void reloadingAnSvgKeepsItsKeys()
    {
        const QString path = m_folder.filePath("sign.svg");
        writeBytes(path, svgOf(R"(<path id="Arm" d="M100 45h40v10h-40z" fill="red"/>)"));
        Scripted editor(loadFile(path).document);
        editor.select(std::array{idOf(editor.document(), "Arm")});
        editor.run("property.key", {{"property", "Arm:position.y"}, {"value", 20}});
        writeBytes(path, svgOf(R"(<path id="Arm" d="M100 45h60l10 5-10 5h-60z" fill="blue"/>)"));
        VERIFY_CONTAINS(errorOf([&] { return editor.run("art.reload", {{"folder", QDir::rootPath() + "elsewhere"}}); }),
                        "would embed");
        editor.run("art.reload", {{"folder", m_folder.path()}});
        COMPARE_NEAR(canvasBoxOf(editor.pose(), "Arm"), Vec4(100, 25, 170, 35), 1e-3);
        COMPARE_NEAR(editor.pose().of(idOf(editor.document(), "Arm")).values.vector(Property::Color), Vec3(0, 0, 1), 0);
    }

    void aFileThatIsCutShortIsRefused()
    {
        const QByteArray psd = psdOf(puppetLayers(), {200, 100});
        for (qsizetype length = 0; length < 8000; length += 61) {
            QVERIFY(!errorOf([&] { return readPsd(psd.left(length)); }).isEmpty());
        }
        writeLayers(m_folder.filePath("cut.ora"));
        VERIFY_CONTAINS(errorOf([&] { return readOpenRaster(readBytes(m_folder.filePath("cut.ora")).chopped(30)); }),
                        "cut short");
    }

    void aPsdWithoutLayersIsOnePicture()
    {
        const Document document = readPsd(psdOf({}, {3, 2})).document;
        COMPARE_NEAR(document.node(idOf(document, "Background")).values.vector(Property::Size).head<2>(), Vec2(3, 2),
                     0);
    }

    void aHugeCanvasIsRefusedBeforeRoomIsMade()
    {
        QByteArray psd = psdOf({}, {2, 2});
        psd.replace(14, 8, QByteArray::fromHex("0000700000007000"));
        VERIFY_CONTAINS(errorOf([&] { return readPsd(psd); }), "limit");
    }
};

KEYARC_TEST(LayeredArtTest)
#include "LayeredArtTest.moc"

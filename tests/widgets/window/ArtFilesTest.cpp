#include "tests/support/ArtFiles.h"

#include "core/eval/surface/Surface.h"
#include "tests/support/WindowDriver.h"

#include <QCheckBox>
#include <QListWidget>
#include <QMimeData>

using namespace keyarc;
using namespace keyarc::test;

/// Art comes in, is rigged as a cut-out, and goes out.
class ArtFilesTest : public WindowDriver {
    Q_OBJECT

    void drop(const QString& path)
    {
        QMimeData mime;
        mime.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent entering({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QDropEvent dropping({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QApplication::sendEvent(&window(), &entering);
        QApplication::sendEvent(&window(), &dropping);
    }

    void openPuppet(const std::vector<PaintedLayer>& layers = puppetLayers())
    {
        writeLayers(pathOf("puppet.psd"), layers);
        window().openFile(pathOf("puppet.psd"));
        settle();
    }

    /// Of a point on the canvas.
    [[nodiscard]] Vec2 canvasPixel(double x, double y) const { return pixelOf({x - 100, 50 - y, 0}); }
    [[nodiscard]] QString activeName() const
    {
        return editor().selection().nodes.empty() ? QString() : document().node(editor().selection().active()).name;
    }

private slots:
    void droppedArtOpensAndThenJoinsTheScene_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"art.svg", "art.psd", "art.ora", "art"}) {
            QTest::newRow(name) << name;
        }
    }

    void droppedArtOpensAndThenJoinsTheScene()
    {
        QFETCH(QString, name);
        name.endsWith(".svg")
            ? void(writeFile(name, svgOf(R"(<rect id="Body" x="80" y="40" width="40" height="50" fill="blue"/>)")))
            : writeLayers(pathOf(name));
        drop(pathOf(name));
        QTRY_VERIFY(document().findByName("Body"));
        QVERIFY(document().isInPixels());
        QCOMPARE(refinedView().pixelColor(toPoint(canvasPixel(100, 70)).toPoint()), QColor(Qt::blue));

        drop(pathOf(name));
        QTRY_VERIFY(document().findByName("Body 2"));
        COMPARE_NEAR(posed("Body 2").origin(), posed("Body").origin(), 1e-9);
        press(QKeySequence::Undo);
        QVERIFY(!document().findByName("Body 2"));
    }

    void reloadArtRedrawsAndKeepsTheKeys()
    {
        openPuppet();
        select({"Left arm"});
        typeInto("Rotation Z", "90");
        clickButton("Key Rotation");
        std::vector<PaintedLayer> layers = puppetLayers();
        layers[2].color = {0, 255, 0};
        writeLayers(pathOf("puppet.psd"), layers);
        enter(view());
        press(QKeySequence("Ctrl+R"));
        VERIFY_CONTAINS(message(), "Left arm");
        QCOMPARE(curveOf("Left arm", Property::Rotation, 2).keys.size(), 1);
        select({});
        QCOMPARE(refinedView().pixelColor(toPoint(canvasPixel(150, 28)).toPoint()), QColor(Qt::green));
    }

    void aPictureKeepsItsPixelsAndOnlyItsPaintIsClicked()
    {
        choose("file.new2d");
        answerFileDialog(writeFile("dot.png", pngOf(PaintedLayer{"", {200, 20, 60, 60}}.raster({0, 0, 300, 100}))));
        choose("add.image");
        COMPARE_NEAR(posed("dot").values.vector(Property::Size).head<2>(), Vec2(300, 100), 0);
        COMPARE_NEAR(vertexBounds(editor().pose()).min().x(), 50, 2.5);
        select({});
        click(view(), pixelOf({-80, 0, 0}));
        QCOMPARE(activeName(), QString());
        click(view(), pixelOf({80, 0, 0}));
        QCOMPARE(activeName(), "dot");
    }

    void aPicturesMeshIsEditedInTheView()
    {
        openPuppet();
        select({"Body"});
        enter(view());
        press(QKeySequence("Shift+H"));
        const auto vertices = [&] { return verticesOf(document(), "Body"); };
        const Eigen::Index before = vertices().cols();
        const Eigen::Matrix3Xd places = vertices();
        Eigen::Index middle = 0;
        (places.colwise() - posed("Body").origin()).colwise().norm().minCoeff(&middle);
        const auto nearestTo = [&](const Vec3& point) {
            return (vertices().colwise() - point).colwise().norm().minCoeff();
        };
        const Vec3 moved = places.col(middle) + Vec3(1.5, 1, 0);
        drag(view(), {pixelOf(places.col(middle)), pixelOf(places.col(middle)) + Vec2(20, 0), pixelOf(moved)});
        QVERIFY(nearestTo(moved) < 0.4);
        click(view(), pixelOf(moved), Qt::ControlModifier);
        QCOMPARE(vertices().cols(), before - 1);
        click(view(), pixelOf(moved), Qt::ControlModifier);
        QCOMPARE(vertices().cols(), before);
        QCOMPARE(undoSteps(), 3);
    }

    void jointsTakeTheNamesOfTheirArtAndCarryIt()
    {
        openPuppet();
        choose("tool.joints");
        for (const Vec2& point : {Vec2(100, 85), Vec2(116, 50), Vec2(178, 50)}) {
            click(view(), canvasPixel(point.x(), point.y()));
        }
        press(Qt::Key_Return);
        select({"Body", "Left arm"});
        choose("rig.attach");
        for (const char* art : {"Body", "Left arm"}) {
            const Node& joint = document().node(posed(art).node->parent);
            QCOMPARE(joint.type, NodeType::Joint);
            VERIFY_CONTAINS(joint.name, art);
        }
    }

    void aSoleAndWeightsGoByThePaint()
    {
        choose("file.new2d");
        // The paint runs from -20 to 60 along X and from -120 to -100 along Y, in a picture that is far larger.
        const Raster shoe = PaintedLayer{"", {180, 300, 80, 20}}.raster({0, 0, 400, 400});
        window().openFile(writeFile("Shoe.png", pngOf(shoe)));
        select({});
        for (const auto& [name, place] : {std::pair("Hip", Vec3(0, 100, 0)), std::pair("Knee", Vec3(20, -100, 0)),
                                          std::pair("Ankle", Vec3(-20, -100, 0))}) {
            editor().perform("add.joint", {{"name", name}, {"position", numberList(place)}});
        }
        select({"Shoe", "Ankle"});
        choose("node.parent");
        select({"Ankle"});
        useTool("ik.add");
        COMPARE_NEAR(posed("Ankle").values.vector(Property::IkToe).head<2>(), Vec2(60, -20), 8);
        COMPARE_NEAR(posed("Ankle").values.vector(Property::IkHeel).head<2>(), Vec2(-20, -20), 8);

        select({"Shoe", "Hip"});
        choose("skin.bind");
        // The thigh crosses only clear pixels, so it holds none of the shoe.
        const Node& bound = *posed("Shoe").node;
        QVERIFY(bound.skin);
        for (Eigen::Index at = 0; at < bound.mesh->weights.size(); ++at) {
            QVERIFY(bound.mesh->weights(at) < 0.01
                    || bound.skin->joints[bound.mesh->joints(at)] != idOf(document(), "Hip"));
        }
    }

    void aBoneShowsOnPaleAndDarkArt_data()
    {
        QTest::addColumn<double>("art");
        QTest::addColumn<double>("background");
        for (const double art : {0.0, 0.3, 1.0}) {
            for (const double background : {0.1, 1.0}) {
                QTest::addRow("%g on %g", art, background) << art << background;
            }
        }
    }

    void aBoneShowsOnPaleAndDarkArt()
    {
        QFETCH(double, art);
        QFETCH(double, background);
        openScene(QString(R"("space": "2d", "background": [%2, %2, %2], "nodes": [
            {"id": "art", "type": "rectangle", "size": [8, 4, 1], "color": [%1, %1, %1]},
            {"id": "a", "type": "joint", "position": [-2, 0, 0]}, {"id": "b", "type": "joint", "parent": "a", "position": [4, 0, 0]}])")
                      .arg(art)
                      .arg(background)
                      .toUtf8());
        const QImage shown = view().grab().toImage();
        const QPoint at = toPoint(pixelOf({-1, 0, 0})).toPoint();
        int contrast = 0;
        for (int down = -8; down <= 8; ++down) {
            contrast = std::max(contrast, std::abs(qGray(shown.pixel(at + QPoint(0, down))) - qRound(255 * art)));
        }
        QVERIFY2(contrast > 55, QByteArray::number(contrast));
    }

    void aSlotIsChosenFromThumbnailsAndKeyedOnOneRow()
    {
        openPuppet();
        select({"Head"});
        choose("add.slot");
        clickButton("Key Drawing");
        editor().setFrame(editor().frame() + 6);
        auto& drawings = find<QListWidget>("Drawings");
        QCOMPARE(drawings.count(), 2);
        const QImage thumbnail = drawings.item(0)->icon().pixmap(48).toImage();
        QCOMPARE(thumbnail.pixelColor(thumbnail.rect().center()), QColor(255, 200, 0));
        click(*drawings.viewport(), toVec(drawings.visualItemRect(drawings.item(0)).center()));
        QVERIFY(posed("Face").visible && !posed("Œil").visible);
        QCOMPARE(editor().clip().channels.size(), 1U);
        editor().setFrame(editor().frame() - 1);
        QVERIFY(!posed("Face").visible && posed("Œil").visible);
    }

    void aSheetIsTransparentEvenAfterAnMp4WasOffered()
    {
        choose("file.example.cut-out-fox");
        for (const bool sheet : {false, true}) {
            onDialog([&](QWidget& dialog) {
                QCOMPARE(find<QCheckBox>("Transparent background").isChecked(), sheet);
                dialog.close();
            });
            choose(sheet ? "file.renderSheet" : "file.renderAnimation");
        }
    }

    void theExportDialogWritesLottieWithItsReport()
    {
        choose("file.example.logo-sting");
        const QString report = exportTo(pathOf("sting.json")).join('\n');
        VERIFY_CONTAINS(report, "Worst point error");
        QCOMPARE(QJsonDocument::fromJson(readBytes(pathOf("sting.json")))[u"fr"].toInt(), 30);
    }
};

KEYARC_TEST(ArtFilesTest)
#include "ArtFilesTest.moc"

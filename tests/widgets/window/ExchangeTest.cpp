#include "core/io/Export.h"
#include "tests/support/WindowDriver.h"

#include <QComboBox>
#include <QDir>
#include <QListWidget>

using namespace keyarc;
using namespace keyarc::test;

class ExchangeTest : public WindowDriver {
    Q_OBJECT

    void openTwoClips()
    {
        openScene(
            R"("nodes": [{"id": "<b>a", "type": "cube"}], "clips": [{"name": "Idle"}, {"name": "Run", "start": 0, "end": 8,
            "cycle": {"root": "<b>a", "stride": [8, 0, 0]}, "channels": [)"
            + steady("<b>a", "position.x", 1) + ',' + steady("<b>a", "color.r", 0.1) + "]}]");
    }

    /// Picks the file, and then sets the tool's fields and accepts it.
    void importWith(const QString& command, const QString& path, const QString& scale, int upAxis, const QString& says)
    {
        onDialog([=, this](QWidget& picker) {
            auto* name = picker.findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
            onDialog([=, this](QWidget& tool) {
                QTest::keyClick(tool.findChild<QComboBox*>("The file’s up axis"),
                                upAxis == 0 ? Qt::Key_Home : Qt::Key_Down);
                auto* field = tool.findChild<QLineEdit*>("Import scale");
                field->clearFocus();
                field->setFocus(Qt::TabFocusReason);
                type(scale);
                press(Qt::Key_Tab);
                const bool said = QTest::qWaitFor([&] { return find<QLabel>("Report").text().contains(says); });
                press(Qt::Key_Return);
                QVERIFY(said);
            });
        });
        choose(command);
    }

private slots:
    void oneButtonTicksOnlyTheOpenClip()
    {
        openTwoClips();
        editor().setClip(1);
        exportTo(pathOf("one.glb"), [this] { click(find("Only This Clip"), {10, 10}); });
        const Document copy = loadFile(pathOf("one.glb")).document;
        QCOMPARE(copy.clips.size(), 1);
        QCOMPARE(copy.clips[0]->name, editor().clip().name);
    }

    void chosenClipsAreExportedAndOneKeyRepeatsIt()
    {
        openTwoClips();
        const QStringList report = exportTo(pathOf("run.glb"), [this] {
            auto& clips = find<QListWidget>("Exported clips");
            click(*clips.viewport(), {10, clips.visualItemRect(clips.item(0)).center().y()});
            QTest::keyClick(&find<QComboBox>("Cycles"), Qt::Key_End);
        });
        VERIFY_CONTAINS(report.front(), "Wrote run.glb: 1 node");
        VERIFY_CONTAINS(report.join('\n'), "Seam gap 0 units");
        QCOMPARE(report.back(), "Nothing was left out.");
        QCOMPARE(undoSteps(), 1);

        select({"<b>a"});
        typeInto("Position Y", "2");
        press(Qt::Key_F5);
        VERIFY_CONTAINS(message(), "Exported run.glb   ·   Worst joint error 0");
        const Document copy = loadFile(pathOf("run.glb")).document;
        QCOMPARE(copy.clips.size(), 1);
        COMPARE_NEAR(worldOf(copy, "<b>a", 6).translation(), Vec3(0, 2, 0), 1e-6);
    }

    void aReportDoesNotOutliveAnEdit()
    {
        openTwoClips();
        exportTo(pathOf("a.glb"));
        typeInto("End", "50");
        exportTo(pathOf("b.glb"), [this] { QCOMPARE(find<QTreeWidget>("Export figures").topLevelItemCount(), 0); });
    }

    void theExtensionChoosesTheFormat()
    {
        openTwoClips();
        editor().setClip(1);
        editor().setFrame(3);
        VERIFY_CONTAINS(exportTo(pathOf("still.obj")).front(), "frame 3, 1 object, 12 triangles");
        VERIFY_CONTAINS(readBytes(pathOf("still.obj")), "v 3.5 0.5 0.5\n");
        VERIFY_CONTAINS(exportTo(pathOf("take.bvh")).front(), "1 joint, 9 frames");
    }

    void enterExportsBesideTheSourceAndNotOverIt()
    {
        const QByteArray original = skinnedArm().file();
        QVERIFY(window().files().open(writeFile("arm.gltf", original)));
        QVERIFY(window().files().suggestedPath("gltf").endsWith("/arm-export.gltf"));
        onDialog([this](QWidget& dialog) {
            QTest::keyClick(&find<QComboBox>("Format"), Qt::Key_Down);
            QTest::keyClick(&find<QLineEdit>("Output file"), Qt::Key_Return);
            dialog.close();
        });
        choose("file.export");
        QVERIFY(QFileInfo::exists(pathOf("arm.gltf")) && QFileInfo::exists(pathOf("arm-export.gltf")));
        QCOMPARE(readBytes(pathOf("arm.gltf")), original);
    }

    void aSceneFileIsNotAnExport()
    {
        openTwoClips();
        VERIFY_CONTAINS(exportTo(pathOf("a.keyarc")).front(), "Keyarc exports .glb");
        QVERIFY(!QFileInfo::exists(pathOf("a.keyarc.glb")));
    }

    void aPresetIsSavedWithTheSceneAndRepeatedAfterReopening()
    {
        openTwoClips();
        saveFile(document(), pathOf("hero.keyarc"));
        QVERIFY(window().files().open(pathOf("hero.keyarc")));
        const QStringList report = exportTo(pathOf("hero.glb"), [this] {
            auto& preset = find<QComboBox>("Preset");
            QTest::keyClicks(&preset, "Unreal");
            QVERIFY(preset.currentText().startsWith("Unreal"));
        });
        VERIFY_CONTAINS(report.front(), "3 files");
        const Document run = loadFile(pathOf("hero_Run.fbx")).document;
        QCOMPARE(run.unit(), 0.01);
        COMPARE_NEAR(worldOf(run, "<b>a", 6).translation(), Vec3(600, 0, 0), 1e-3);

        choose("file.save");
        QVERIFY(window().files().open(pathOf("hero.keyarc")));
        QVERIFY(QFile::remove(pathOf("hero_Run.fbx")));
        press(Qt::Key_F5);
        VERIFY_CONTAINS(message(), "Exported 3 files");
        QVERIFY(QFileInfo::exists(pathOf("hero_Run.fbx")));
    }

    void anEventAndACustomPropertyAreTypedInAndGoOut()
    {
        openTwoClips();
        select({"<b>a"});
        editor().setFrame(3);
        const auto fill = [this](const QString& command, const QMap<QString, QString>& texts, const QString& type) {
            onDialog([=](QWidget& dialog) {
                type.isEmpty() ? void() : QTest::keyClicks(dialog.findChild<QComboBox*>("Type"), type);
                for (const auto& [label, text] : texts.asKeyValueRange()) {
                    dialog.findChild<QLineEdit*>(label)->selectAll();
                    QTest::keyClicks(dialog.findChild<QLineEdit*>(label), text);
                }
                QTest::keyClick(&dialog, Qt::Key_Return);
            });
            choose(command);
        };
        fill("marker.event", {{"Name", "Step"}, {"Payload", "left foot"}}, {});
        fill("custom.set", {{"Name", "Team"}, {"Value", "red"}}, "Text");
        QCOMPARE(undoSteps(), 2);
        exportTo(pathOf("a.fbx"));
        const Document copy = loadFile(pathOf("a.fbx")).document;
        QVERIFY(copy.clips[0]->markers.begin()->second == TimeMarker("Step", "left foot"));
        QCOMPARE(copy.findByName("<b>a")->custom.at(0).text, "red");
    }

    void theSceneStaysInViewInAnotherUnit()
    {
        openScene(
            R"("unit": 0.01, "nodes": [{"id": "a", "type": "cube", "position": [0, 900, 0], "size": [50, 50, 50]}])");
        QVERIFY(editor().perform("scene.convertUnits", {{"unit", "metres"}}));
        QTRY_VERIFY(std::abs(view().navigator().viewpoint().distance) < 50);
        const Vec2 middle = pixelOf({0, 9, 0});
        QVERIFY(QRectF(view().rect()).contains(middle.x(), middle.y()));
    }

    void anotherModelsMaterialsAreLeftAlone()
    {
        openTwoClips();
        const QString materials = writeFile("my_chair.mtl", "newmtl Brass");
        VERIFY_CONTAINS(exportTo(pathOf("my chair.obj")).front(), "beside it “my_chair-2.mtl”");
        press(Qt::Key_F5);
        VERIFY_CONTAINS(message(), "Exported my chair.obj");
        QCOMPARE(readBytes(materials), "newmtl Brass");
        VERIFY_CONTAINS(readBytes(pathOf("my chair.obj")), "mtllib my_chair-2.mtl");
    }

    void splinesAreWrittenOnlyIfTheyAreTicked()
    {
        openScene(R"("nodes": [{"id": "a"}], "clips": [{"channels": [{"node": "a", "property": "position.x",
            "keys": [{"frame": 1, "value": 0}, {"frame": 9, "value": 1}]}]}])");
        exportTo(pathOf("lines.gltf"));
        QVERIFY(!readBytes(pathOf("lines.gltf")).contains("CUBICSPLINE"));
        exportTo(pathOf("splines.gltf"), [this] { click(find("Write splines"), {8, 8}); });
        VERIFY_CONTAINS(readBytes(pathOf("splines.gltf")), "CUBICSPLINE");
    }

    void aRepeatThatFailsOpensTheDialog()
    {
        openTwoClips();
        VERIFY_CONTAINS(exportTo(pathOf("game/a.glb")).front(), "no such folder");
        QVERIFY(QDir().mkpath(pathOf("game")));
        exportTo(pathOf("game/a.glb"));
        QVERIFY(QDir(pathOf("game")).removeRecursively());
        QString said;
        onDialog([&, this](QWidget& dialog) {
            said = find<QLabel>("Export outcome").text();
            dialog.close();
        });
        press(Qt::Key_F5);
        VERIFY_CONTAINS(said, "no such folder");
    }

    void aFileIsImportedScaledAndUprightAsOneStep()
    {
        openTwoClips();
        const Document before = document();
        importWith("file.import", writeFile("arm.gltf", skinnedArm().file()), "1/2", 1, "0 metres tall");
        QCOMPARE(editor().clip().name, "Bend");
        COMPARE_NEAR(worldOf(document(), "Hand", 24, 2).translation(), Vec3(-1, 0, -1), 1e-6);
        QCOMPARE(undoSteps(), 1);
        editor().history().undo();
        QVERIFY(document() == before && editor().clipIndex() == 0);
    }

    void theFirstImportIsFramedWhileItIsPreviewed()
    {
        openScene(R"("nodes": [])");
        const QString path = writeFile("giant.obj", "v 0 0 0\nv 90 0 0\nv 0 180 0\nf 1 2 3\n");
        Vec2 top(-1, -1);
        onDialog([&, this](QWidget& picker) {
            auto* name = picker.findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
            onDialog([&, this](QWidget& tool) {
                if (QTest::qWaitFor([&] { return find<QLabel>("Report").text().contains("180 metres tall"); })) {
                    top = pixelOf({0, 180, 0});
                }
                tool.close();
            });
        });
        choose("file.import");
        QVERIFY(QRectF(view().rect()).contains(top.x(), top.y()));
    }

    void anImportedCaptureIsNamedAfterItsFile()
    {
        const QByteArray capture = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\n"
                                   "MOTION\nFrames: 2\nFrame Time: 0.04\n0\n1\n";
        importWith("file.import", writeFile("Stroll.bvh", capture), "1", 0, "1 node");
        QCOMPARE(editor().clip().name, "Stroll");
    }

    void anFbxTakePlaysOnTheOpenSkeleton()
    {
        openScene(
            R"("nodes": [{"id": "Root", "type": "joint"}, {"id": "Bone", "type": "joint", "parent": "Root", "position": [0, 2, 0]}])");
        importWith("file.importClips", sourcePath("tests/data/arm.fbx"), "200", 0,
                   "1 clip on 1 node. Nothing here is named “Skin”");
        COMPARE_NEAR(worldOf(document(), "Bone", 30) * Vec3::UnitX(), Vec3(0, 3, 0), 1e-5);
    }
};

KEYARC_TEST(ExchangeTest)
#include "ExchangeTest.moc"

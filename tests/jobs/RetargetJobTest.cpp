#include "core/edit/rig/Planting.h"
#include "core/eval/Links.h"
#include "core/humanoid/Physique.h"
#include "core/io/Files.h"
#include "core/ops/BoneMaps.h"
#include "tests/support/Walker.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/BoneMapEditor.h"
#include "widgets/panels/NodeTree.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSettings>

using namespace keyarc;
using namespace keyarc::test;

/// A game animator's job, with real events. KEYARC_RETARGETS adds rows of "CHARACTER,CAPTURE" paths, separated by
/// semicolons. KEYARC_KEEP names a folder in which to leave what they export.
class RetargetJobTest : public WindowDriver {
    Q_OBJECT

    QString saved(const Document& scene, const QString& name)
    {
        saveFile(scene, pathOf(name));
        return pathOf(name);
    }

    void clickDot(HumanBone bone, Qt::KeyboardModifiers modifiers = {})
    {
        auto& diagram = find<BodyDiagram>();
        click(diagram, toVec(diagram.pointOf(bone).value_or(QPoint())), modifiers);
    }

    void retarget(const QString& path, const std::function<void(QWidget&)>& inspect)
    {
        onDialog([=, this](QWidget& chooser) {
            onDialog([=, this](QWidget& dialog) {
                QTRY_VERIFY_WITH_TIMEOUT(!find<QLabel>("Report").text().startsWith("Working"), 60'000);
                inspect(dialog);
                static_cast<QDialog&>(dialog).accept();
            });
            auto* name = chooser.findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
        });
        choose("motion.retarget");
    }

    /// Drags the selection from its own origin by this many pixels.
    void dragSelection(const Vec2& pixels)
    {
        enter(view());
        press(Qt::Key_W);
        const Vec2 from = pixelOf(editor().pose().of(editor().selection().active()).origin());
        drag(view(), {from, from + pixels / 2, from + pixels});
    }

private slots:
    void aCaptureBecomesAnEditedLoop_data()
    {
        QTest::addColumn<QString>("character");
        QTest::addColumn<QString>("capture");
        QTest::newRow("a made-up figure") << "" << "";
        for (const QString& pair : qEnvironmentVariable("KEYARC_RETARGETS").split(';', Qt::SkipEmptyParts)) {
            QTest::newRow(qPrintable(QFileInfo(pair.section(',', 0, 0)).baseName()))
                << pair.section(',', 0, 0) << pair.section(',', 1);
        }
    }

    void aCaptureBecomesAnEditedLoop()
    {
        QFETCH(QString, character);
        QFETCH(QString, capture);
        window().openFile(character.isEmpty()
                              ? saved(figureOf({.legs = 0.8, .droop = 40, .anyAxes = true}), "hero.keyarc")
                              : character);
        choose("humanoid.rig");
        const Humanoid map = requireHumanoid(editor().state());
        const auto nodes = document().nodes.size();
        retarget(capture.isEmpty() ? saved(walker(110, 0.002), "walk.keyarc") : capture, [&](QWidget&) {
            VERIFY_CONTAINS(find<QLabel>("Report").text(), "standing feet slide by");
            QVERIFY(document().nodes.size() > nodes); // The source plays beside the result.
        });
        QCOMPARE(document().nodes.size(), nodes);
        QCOMPARE(undoSteps(), 2);

        // The diagram picks the foot's IK target, and a drag moves its footprint.
        const NodeId foot = map.leg(leftSide)[2];
        const auto footAt = [&](double frame) { return editor().evaluator().evaluate(frame).of(foot).origin(); };
        const int index = plantAt(editor().clip(), foot, editor().clip().plants.at(1).start);
        const Plant plant = editor().clip().plants.at(index);
        editor().setFrame(std::round((plant.start + plant.end) / 2));
        clickDot(HumanBone::Hips);
        choose("view.front");
        choose("view.frameSelected");
        clickDot(HumanBone::Foot);
        QCOMPARE(editor().selection().active(), linkOf(document(), editor().clip(), foot, Property::IkTarget));
        const Vec3 before = footAt(plant.start + 1);
        dragSelection({6, 0});
        const Vec3 moved = editor().clip().plants.at(index).position - plant.position;
        QVERIFY(moved.norm() > 0);
        COMPARE_NEAR(footAt(plant.start + 1), before + moved, 0.01 * moved.norm());

        // The hips are lowered on a layer, and the feet stay.
        choose("layer.add");
        choose("window.humanoid");
        editor().setAutoKey(true);
        clickDot(HumanBone::Hips);
        const double height = editor().pose().of(map.hips()).origin().y();
        dragSelection({0, 5});
        QVERIFY(editor().pose().of(map.hips()).origin().y() < height);
        QVERIFY(std::ranges::any_of(editor().clip().channels.ofNode(map.hips()),
                                    [](const auto& entry) { return entry.first.layer != baseLayer; }));
        COMPARE_NEAR(footAt(plant.start + 1), before + moved, 0.01 * moved.norm());

        useTool("motion.makeLoop");
        QVERIFY(editor().clip().cycle.has_value());
        QVERIFY(editor().clip().plants.size() >= 2);
        const QString folder = qEnvironmentVariable("KEYARC_KEEP", pathOf({}));
        const QString name = folder + '/' + QTest::currentDataTag();
        saveFile(document(), name + ".keyarc");
        QVERIFY(exportTo(name + ".glb").join('\n').contains("Foot slide"));

        // In the file, each planted foot has a point that stays where it came down.
        const Document written = loadFile(name + ".glb").document;
        const Evaluator played(written, static_cast<int>(written.clips.size()) - 1);
        const double leg = legLengthOf(sampleMotion(document(), editor().clipIndex(), map), map) * document().unit();
        for (const Plant& each : editor().clip().plants) {
            const auto fileFoot = [&](double frame) {
                const double time =
                    played.clip().start + (frame - editor().clip().start) * written.fps / document().fps;
                return played.evaluate(time).of(idOf(written, document().node(each.node).name)).origin();
            };
            for (int half = 0; each.start + half / 2.0 <= std::min(each.end, editor().clip().end); ++half) {
                const double frame = each.start + half / 2.0;
                const Pose pose = editor().evaluator().evaluate(frame);
                QVERIFY(!pose.of(each.node).reach()->fallsShort());
                COMPARE_NEAR(fileFoot(frame), pose.of(each.node).origin() * document().unit(), 0.001 * leg);
            }
        }
    }

    void theDiagramCorrectsTheMapAndHidesGroups()
    {
        window().openFile(saved(figureOf({.fingers = true}), "hero.keyarc"));
        choose("window.humanoid");
        clickDot(HumanBone::Head);
        clickDot(fingerBone(rightSide, 4, 2), Qt::ShiftModifier);
        QCOMPARE(editor().selection().nodes,
                 std::vector({partOf(document(), "head"), partOf(document(), "rightLittleDistal")}));
        QCOMPARE(undoSteps(), 0);

        clickDot(HumanBone::Jaw);
        auto& joints = find<QComboBox>("Joint");
        QCOMPARE(joints.currentText(), "None");
        QTest::mouseClick(&joints, Qt::LeftButton);
        QTest::keyClicks(joints.view(), "HeadTop");
        QTest::keyClick(joints.view(), Qt::Key_Return);
        QCOMPARE(requireHumanoid(editor().state())[HumanBone::Jaw], partOf(document(), "crown"));

        click(find<QCheckBox>("Show fingers"), {8, 10});
        QVERIFY(!document().node(partOf(document(), "leftRingDistal")).values.flag(Property::BoneShown));
        choose("edit.undo");
        QVERIFY(find<QCheckBox>("Show fingers").isChecked());
    }

    void theSourcesMapIsCorrectedInTheDialog()
    {
        window().openFile(saved(figureOf(), "hero.keyarc"));
        retarget(saved(walker(40), "walk.keyarc"), [&](QWidget& dialog) {
            onDialog([&](QWidget& bones) {
                auto* diagram = bones.findChild<BodyDiagram*>();
                click(*diagram, toVec(diagram->pointOf(HumanBone::Head).value_or(QPoint())));
                QTest::keyClick(bones.findChild<QComboBox*>("Joint"), Qt::Key_Home);
                static_cast<QDialog&>(bones).accept();
            });
            QTest::mouseClick(dialog.findChild<QPushButton*>("Source’s bones"), Qt::LeftButton);
        });
        QCOMPARE(editor().clip().name, "Walk");
        QVERIFY(editor().clip().channels.ofNode(partOf(document(), "head")).empty());
        QVERIFY(!editor().clip().channels.ofNode(partOf(document(), "chest")).empty());
        QCOMPARE(rememberedBoneMap(walker(5)), QStringList("head="));
        QSettings().remove("boneMaps");
    }

    void aFolderNamesWhatItLeavesOut()
    {
        window().openFile(saved(figureOf(), "hero.keyarc"));
        QDir(pathOf({})).mkdir("takes");
        saved(walker(20), "takes/walk.keyarc");
        writeBytes(pathOf("takes/broken.bvh"), "HIERARCHY");
        QStringList said;
        onDialog([&](QWidget& chooser) {
            onDialog([&](QWidget& message) {
                std::ranges::transform(message.findChildren<QLabel*>(), std::back_inserter(said), &QLabel::text);
                message.close();
            });
            auto* name = chooser.findChild<QLineEdit*>("fileNameEdit");
            name->setText(pathOf("takes"));
            static_cast<QDialog&>(chooser).accept();
        });
        choose("motion.retargetFolder");
        QCOMPARE(editor().clip().name, "walk");
        VERIFY_CONTAINS(said.join(' '), "Left out broken.bvh");
    }

    void aDeepSkeletonsNamesFitTheOutliner()
    {
        window().openFile(saved(figureOf({.prefix = "mixamorig:", .moreSpine = 3, .fingers = true}), "hero.keyarc"));
        auto& tree = find<NodeTree>();
        const QModelIndex index = tree.indexFromItem(tree.itemOf(partOf(document(), "rightMiddleDistal")));
        const int needed = tree.sizeHintForIndex(index).width();
        QVERIFY(needed < tree.fontMetrics().horizontalAdvance("mixamorig:RightHandMiddle3"));
        QVERIFY2(needed <= tree.visualRect(index).width(),
                 qPrintable(QString("%1 in %2").arg(needed).arg(tree.visualRect(index).width())));
    }
};

KEYARC_TEST(RetargetJobTest)
#include "RetargetJobTest.moc"

#include "core/edit/keys/Keying.h"
#include "core/humanoid/WorldMotion.h"
#include "core/io/Files.h"
#include "tests/support/Repertory.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class ClipToolsTest : public QObject {
    Q_OBJECT

    static Vec3 across(const Vec3& point) { return point.cwiseProduct(Vec3(-1, 1, 1)); }
    static Vec3 boneOf(const Evaluator& evaluator, const QString& from, const QString& to, double frame)
    {
        return (placeOf(evaluator, to, frame) - placeOf(evaluator, from, frame)).normalized();
    }
    [[nodiscard]] QString saved(const Document& scene, int clip, double first, double last,
                                const QStringList& parts = {}) const
    {
        Scripted editor(scene);
        editor.setClip(clip);
        std::ranges::for_each(
            parts, [&](const QString& part) { editor.select(std::array{partOf(scene, part)}, SelectMode::Add); });
        editor.run("library.save", {{"file", m_folder.filePath("entry.keyarc")}, {"first", first}, {"last", last}});
        return m_folder.filePath("entry.keyarc");
    }

    QTemporaryDir m_folder;

private slots:
    void trimmingAndSplittingKeepTheMotion()
    {
        Scripted editor(walker());
        editor.setFrame(40);
        editor.run("clip.split");
        QCOMPARE(editor.clip().end, 40);
        QCOMPARE_LT(editor.farthestFrom(walker()), 1e-12);
        editor.setClip(1);
        editor.run("clip.trim", {{"start", 50}, {"end", 70}});
        QCOMPARE_LT(editor.farthestFrom(walker()), 1e-12);
        QCOMPARE_LT(editor.clip().channels.begin()->second.curve.keys.size(), 25);
    }

    void aMirroredClipKeepsItsKeysPlantsAndCycle()
    {
        const Document walk = loadFile(sourcePath("resources/examples/walk-cycle.keyarc")).document;
        Scripted editor(walk);
        QCOMPARE(editor.run("clip.mirror"), "Added “Walk mirrored”");
        QCOMPARE(editor.clip().plants.size(), 2);
        const ChannelId swing{{idOf(walk, "Shoulder R"), Property::Rotation, 0}};
        QCOMPARE(editor.clip().channels.at(swing).curve.keys.size(), 3);
        for (const double frame : {3.0, 13.5, 70.0}) {
            COMPARE_NEAR(editor.at("Knee L", frame), across(worldOf(walk, "Knee R", frame).translation()), 3e-3);
            COMPARE_NEAR(editor.at("Hand R", frame), across(worldOf(walk, "Hand L", frame).translation()), 3e-3);
        }
    }

    void commandsActOnAllTheChosenClips()
    {
        Scripted editor(repertory());
        editor.setClip(3);
        editor.selectClips({"Idle", "Walk"});
        editor.run("clip.folder", {{"folder", "Old"}});
        QCOMPARE(editor.document().clips[2]->folder + editor.document().clips[0]->folder + editor.clip().folder,
                 "OldOld");
        editor.run("clip.delete");
        QCOMPARE(editor.document().clips.size(), 2);
        QCOMPARE(editor.clip().name, "Wave");
        editor.run("clip.mirror", {{"clips", QStringList{"Away", "Wave"}}});
        QCOMPARE(editor.document().clips.back()->name, "Wave mirrored");
        COMPARE_NEAR(editor.at("leftToes", 30), across(placeOf(Evaluator(repertory(), 1), "rightToes", 30)), 3e-3);
    }

    void anImportedClipIsNotHiddenByIk()
    {
        Scripted editor(figureOf());
        editor.run("humanoid.rig");
        editor.run("file.importClips",
                   {{"file", QVariant::fromValue(InputFile{"walk.keyarc", std::make_shared<Document>(walker())})}});
        const double frame = 24 * editor.document().fps / 30;
        COMPARE_NEAR(editor.at("leftFoot", frame), placeOf(Evaluator(walker(), 0), "leftFoot", 24), 1e-3);
    }

    void aPoseLandsWhereTheCharacterStands_data()
    {
        QTest::addColumn<bool>("ik");
        QTest::addColumn<bool>("mirrored");
        QTest::newRow("FK") << false << false;
        QTest::newRow("FK, mirrored") << false << true;
        QTest::newRow("IK") << true << false;
        QTest::newRow("IK, mirrored") << true << true;
    }

    void aPoseLandsWhereTheCharacterStands()
    {
        QFETCH(bool, ik);
        QFETCH(bool, mirrored);
        const QString file = saved(walker(), 0, 56, 56);
        Scripted editor(figureOf());
        ik ? void(editor.run("humanoid.rig")) : void();
        QCOMPARE(editor.pose().of(partOf(editor.document(), "leftFoot")).rigged().reach.value_or(Reach()).blend,
                 ik ? 1 : 0);
        editor.select({});
        editor.run("library.apply", {{"file", file}, {"mirrored", mirrored}});
        const Evaluator walk(walker(), 0);
        for (const QString part : {"LowerLeg", "Toes", "Hand"}) {
            const Vec3 wanted = placeOf(walk, "left" + part, 56) - onFloor(placeOf(walk, "hips", 56));
            COMPARE_NEAR(editor.at((mirrored ? "right" : "left") + part, editor.frame()),
                         mirrored ? across(wanted) : wanted, 5e-3);
        }
    }

    void aPoseAppliesPartWayAndToTheSelection()
    {
        const QString file = saved(repertory(), 3, 15, 15);
        Scripted editor(repertory());
        editor.setClip(2);
        editor.setFrame(30);
        const NodeId arm = partOf(editor.document(), "leftUpperArm");
        editor.select(std::array{arm});
        editor.run("library.apply", {{"file", file}, {"amount", 40}});
        COMPARE_NEAR(editor.pose().of(arm).values.vector(Property::Rotation), Vec3(0, 0, 28), 1e-3);
        COMPARE_NEAR(editor.pose().of(partOf(editor.document(), "chest")).values.vector(Property::Rotation).x(), 4,
                     1e-9);
    }

    void anEntryOfAnArmPosesOnlyThatArm()
    {
        const QString file = saved(repertory(), 3, 15, 15, {"leftUpperArm"});
        Scripted editor(repertory());
        editor.setFrame(20);
        editor.run("library.apply", {{"file", file}, {"mirrored", true}});
        COMPARE_NEAR(degreesBetween(editor.pose().of(partOf(editor.document(), "rightUpperArm")).values.rotation(),
                                    turnAbout(Vec3::UnitZ(), -70)),
                     0, 1e-3);
        COMPARE_NEAR(editor.at("leftHand", 20), placeOf(Evaluator(repertory(), 0), "leftHand", 20), 1e-9);
    }

    void aMotionCrossesToAnotherCharacter()
    {
        const QString file = saved(walker(), 0, 40, 56);
        Document other =
            figureOf({.names = "", .legs = 1.3, .droop = 40, .size = 100, .moreSpine = 1, .anyAxes = true});
        other.fps = 30;
        Scripted editor(other);
        editor.setFrame(10);
        VERIFY_CONTAINS(editor.run("library.apply", {{"file", file}}), "over 16 frames, through the humanoid map");
        const Evaluator walk(walker(), 0);
        for (const int frame : {0, 7, 16}) {
            for (const auto& [from, to] : {std::pair("leftUpperLeg", "leftLowerLeg"), {"rightLowerArm", "rightHand"}}) {
                COMPARE_NEAR(boneOf(editor.evaluator(), from, to, 10 + frame), boneOf(walk, from, to, 40 + frame),
                             0.03);
            }
        }
    }
};

KEYARC_TEST(ClipToolsTest)
#include "ClipToolsTest.moc"

#include "core/edit/keys/Keying.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/ops/BoneMaps.h"
#include "core/scene/Units.h"
#include "tests/support/Reopening.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// The default figure, holding these Euler angles for ten frames.
Document posed(const std::vector<std::pair<QString, Vec3>>& angles)
{
    Document figure = figureOf();
    figure.clips.front().edit().end = 10;
    for (const auto& [part, degrees] : angles) {
        for (int axis = 0; axis < 3; ++axis) {
            setKey(figure, {}, {partOf(figure, part), Property::Rotation, axis}, scalarValue(degrees[axis]));
        }
    }
    return figure;
}

/// Hangs a box from a part, with its middle at `offset`.
NodeId addBox(Document& figure, const QString& part, const Vec3& offset, const Vec3& size)
{
    const NodeId box = addNode(figure, NodeType::Cube, "Box", partOf(figure, part));
    figure.editNode(box).values.setVector(Property::Position, offset);
    figure.editNode(box).values.setVector(Property::Size, size);
    return box;
}

/// The lowest that a node's surface comes in the clip.
double lowestPointOf(const Scripted& editor, NodeId id)
{
    double lowest = HUGE_VAL;
    for (int frame = 0; frame <= editor.clip().end; ++frame) {
        const Pose pose = editor.evaluator().evaluate(frame);
        lowest = std::min(lowest, vertexBounds(pose, pose.of(id)).min().y());
    }
    return lowest;
}

} // namespace

class RetargetTest : public QObject {
    Q_OBJECT

private slots:
    void longArmsClearTheFloor()
    {
        Scripted editor(figureOf({.legs = 0.4, .arms = 1.7, .fingers = true}));
        editor.retarget(walker());
        double lowest = HUGE_VAL;
        for (int frame = 0; frame < 96; ++frame) {
            lowest = std::min(lowest, editor.at("leftMiddleDistal", frame).y());
        }
        COMPARE_NEAR(lowest, 0.04, 0.05);
    }

    void aLargeFistClearsTheFloor()
    {
        Document figure = figureOf({.legs = 0.4, .arms = 1.4});
        const NodeId fist = addBox(figure, "leftHand", {0.12, 0, 0}, {0.3, 0.25, 0.25});
        Scripted editor(figure);
        editor.retarget(walker());
        COMPARE_NEAR(lowestPointOf(editor, fist), 0, 0.01);
    }

    void aLongWideShoeHardlyDigsIn()
    {
        Document figure = figureOf({.legs = 0.5});
        const NodeId shoe = addBox(figure, "leftFoot", {0, -0.04, 0.1}, {0.25, 0.08, 0.5});
        addBox(figure, "rightFoot", {0, -0.04, 0.1}, {0.25, 0.08, 0.5});
        std::erase_if(figure.nodes, [](const Shared<Node>& node) { return node->fileId.endsWith("Toes"); });
        Scripted editor(figure);
        editor.retarget(walker());
        COMPARE_NEAR(lowestPointOf(editor, shoe), 0, 0.02 * 0.42);
    }

    void aGameGetsTheSkeletonThatItSent()
    {
        const Document sent = figureOf({.looseFeet = true});
        Scripted editor(sent);
        editor.retarget(walker());
        const QTemporaryDir folder;
        Progress unwatched;
        QVERIFY(exportFile(editor.document(), folder.filePath("a.glb"), {.switches = {.controls = false}}, unwatched)
                    .passes());
        QCOMPARE(loadFile(folder.filePath("a.glb")).document.nodes.size(), sent.nodes.size());
    }

    void limbsFollowAndFeetStand_data()
    {
        QTest::addColumn<Build>("build");
        QTest::addColumn<int>("up");
        QTest::newRow("the same skeleton") << Build() << 2;
        QTest::newRow("an A-pose in centimetres, on other axes")
            << Build{.droop = 50, .size = 100, .anyAxes = true} << 2;
        QTest::newRow("short legs and a long spine") << Build{.legs = 0.5, .moreSpine = 3, .anyAxes = true} << 2;
        QTest::newRow("feet that hang from the root") << Build{.looseFeet = true} << 2;
        QTest::newRow("a source that stands along Z") << Build{.names = "", .legs = 1.5} << 3;
    }

    void limbsFollowAndFeetStand()
    {
        QFETCH(Build, build);
        QFETCH(int, up);
        const Document walk = walker(96, 0.002);
        Document source = walk;
        turnScene(source, uprightTurn(up).transpose());
        Scripted editor(figureOf(build));
        editor.retarget(source);
        QCOMPARE(editor.clip().end - editor.clip().start, 96);
        const Evaluator theirs(walk, 0);
        const double leg = 0.84 * build.legs * build.size;
        for (int frame = 0; frame <= 96; frame += 3) {
            for (const auto& [top, end, degrees] : {std::tuple("leftUpperArm", "leftLowerArm", 1.5),
                                                    {"rightLowerArm", "rightHand", 1.5},
                                                    {"leftUpperLeg", "leftLowerLeg", 12},
                                                    {"rightLowerLeg", "rightFoot", 12}}) {
                COMPARE_NEAR((editor.at(end, frame) - editor.at(top, frame)).normalized(),
                             (placeOf(theirs, end, frame) - placeOf(theirs, top, frame)).normalized(),
                             toRadians(degrees));
            }
            COMPARE_NEAR((editor.at("leftFoot", frame) - editor.at("leftLowerLeg", frame)).norm(), leg / 2, 1e-5 * leg);
        }
        COMPARE_NEAR(editor.at("hips", 96).z() - editor.at("hips", 0).z(), 4 * leg, 0.01 * leg);
        // The toes stay put from the flat foot to the toe-off, while the ankle rises.
        COMPARE_NEAR(editor.strays("leftToes", 37, 50), 0, 0.002 * leg);
        COMPARE_NEAR(editor.at("leftFoot", 40).y(), 0.08 * build.size, 1e-3 * leg);
        QVERIFY(editor.at("leftFoot", 50).y() > 0.1 * build.size);
        QCOMPARE(lostOnReopening(editor.document()), QString());
    }

    void theToleranceHoldsInTheWorld_data()
    {
        QTest::addColumn<double>("percent");
        QTest::newRow("tight") << 0.1;
        QTest::newRow("the default") << 0.8;
        QTest::newRow("loose") << 3.0;
    }

    void theToleranceHoldsInTheWorld()
    {
        QFETCH(double, percent);
        const Document walk = walker(96, 0, {.fingers = true});
        Scripted editor(figureOf({.fingers = true, .anyAxes = true}));
        editor.retarget(walk, {{"tolerance", percent}, {"contacts", false}});
        QVERIFY2(editor.farthestFrom(walk) < 0.84 * percent / 100,
                 qPrintable(QString::number(editor.farthestFrom(walk))));
    }

    void fewKeysAreMade()
    {
        Scripted editor(figureOf({.anyAxes = true}));
        editor.retarget(walker());
        const qsizetype baked = 97 * (21 + 3);
        QVERIFY(countOf(keysBetween(editor.clip(), channelsOf(editor.clip(), {}))) < baked / 5);
    }

    void settingsMoveTheArmsAndTheHips()
    {
        Scripted plain(figureOf());
        plain.retarget(walker());
        Scripted changed(figureOf());
        changed.retarget(walker(), {{"arm_spacing", 20}, {"hip_height", -10}});
        COMPARE_NEAR(plain.at("hips", 40).y() - changed.at("hips", 40).y(), 0.084, 0.01);
        COMPARE_NEAR(changed.at("leftFoot", 40), plain.at("leftFoot", 40), 0.01);
        // At frame 40 the arm hangs 75° below level, and then 55°.
        COMPARE_NEAR(changed.at("leftLowerArm", 40).x() - 0.18, 0.28 * std::cos(toRadians(55)), 0.01);
    }

    void theReferencePoseSaysWhatIsAtEase()
    {
        const Document nodding = posed({{"head", {30, 0, 0}}});
        const auto crownAhead = [&](const Arguments& settings) {
            Scripted editor(figureOf({.anyAxes = true}));
            editor.retarget(nodding, settings);
            return (editor.at("crown", 5) - editor.at("head", 5)).z();
        };
        COMPARE_NEAR(crownAhead({{"reference", "rest"}}), 0.1, 1e-3);
        COMPARE_NEAR(crownAhead({{"reference", "frame"}, {"reference_frame", 3}}), 0, 1e-3);
    }

    void aGivenUpAxisOverridesTheGuess()
    {
        Document source = walker(20);
        turnScene(source, uprightTurn(3).transpose());
        for (const auto& [up, height] : {std::pair("z", 0.6), {"y", 0.0}}) {
            Scripted editor(figureOf());
            editor.retarget(source, {{"up", up}, {"contacts", false}});
            COMPARE_NEAR((editor.at("head", 5) - editor.at("hips", 5)).y(), height, 0.01);
        }
    }

    void aSourceOfAnyFormatIsRead_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"walk.bvh", "walk.fbx", "walk.glb"}) {
            QTest::newRow(name) << name;
        }
    }

    void aSourceOfAnyFormatIsRead()
    {
        QFETCH(QString, name);
        const QTemporaryDir folder;
        Progress unwatched;
        exportFile(walker(64), folder.filePath(name), {}, unwatched);
        Scripted editor(figureOf({.anyAxes = true}));
        editor.run("motion.retarget", {{"source", folder.filePath(name)}});
        QVERIFY(editor.farthestFrom(walker(64)) < 0.06);
    }

    void handsThatTouchStillDo()
    {
        // Straight arms, 0.54 to the wrist and 0.61 to the palm, that meet in front of the chest.
        const double inward = 90 + toDegrees(std::asin(0.17 / 0.61));
        Scripted editor(figureOf({.arms = 1.4, .anyAxes = true}));
        VERIFY_CONTAINS(editor.retarget(posed({{"leftUpperArm", {0, -inward, 0}}, {"rightUpperArm", {0, inward, 0}}})),
                        "1 hand contact");
        // Copied directions would cross the longer arms.
        COMPARE_NEAR(editor.at("leftHand", 5).x(), 0.035, 0.015);
        COMPARE_NEAR(editor.at("rightHand", 5).x(), -0.035, 0.015);
    }

    void aHandOnTheFloorStaysThere()
    {
        const Document bent =
            posed({{"spine", {140, 0, 0}}, {"leftUpperArm", {0, -90, 0}}, {"leftShoulder", {-50, 0, 0}}});
        const double height = placeOf(Evaluator(bent, 0), "leftHand", 5).y();
        QVERIFY(height < 0.3);
        Document crouched = bent;
        const double fold = toDegrees(std::acos(1 - (height - 0.08) / 0.84));
        for (const QString side : {"left", "right"}) {
            for (const auto& [part, degrees] :
                 {std::pair("UpperLeg", -fold), {"LowerLeg", 2 * fold}, {"Foot", -fold}}) {
                setKey(crouched, {}, {partOf(crouched, side + part), Property::Rotation, 0}, scalarValue(degrees));
            }
        }
        setKey(crouched, {}, {partOf(crouched, "hips"), Property::Position, 1}, scalarValue(0.97 - (height - 0.08)));
        Scripted editor(figureOf({.arms = 0.7}));
        editor.retarget(crouched);
        COMPARE_NEAR(editor.at("leftHand", 5).y(), 0.06, 0.025);
        COMPARE_NEAR(editor.at("leftFoot", 5).y(), 0.08, 1e-3);
    }

    void creaturesAreMappedChainToChain()
    {
        const auto snake = [](int joints, const QByteArray& channels) {
            QByteArray nodes = R"({"id": "s0", "type": "joint"})";
            for (int joint = 1; joint <= joints; ++joint) {
                nodes += QString(R"(, {"id": "s%1", "type": "joint", "parent": "s%2", "position": [0, 0, %3]})")
                             .arg(joint)
                             .arg(joint - 1)
                             .arg(-6.0 / joints)
                             .toUtf8();
            }
            return sceneOf(R"("nodes": [)" + nodes + R"(], "clips": [{"start": 0, "end": 10, "channels": [)" + channels
                           + "]}]");
        };
        Scripted editor(snake(6, {}));
        VERIFY_CONTAINS(errorOf([&] { return editor.retarget(walker()); }), "Map its bones");
        editor.run("humanoid.map", {{"bones", QStringList{"hips=s0", "tail=s1", "tailTip=s6"}}});
        editor.retarget(snake(3,
                              steady("s1", "rotation.y", 3) + ',' + steady("s2", "rotation.y", 3) + ','
                                  + steady("s3", "rotation.y", 3)),
                        {{"source_bones", QStringList{"hips=s0", "tail=s1", "tailTip=s3"}}});
        double before = 0;
        for (int joint = 1; joint <= 6; ++joint) {
            const Vec3 ahead = worldOf(editor.document(), QString("s%1").arg(joint), 10, 1).linear().col(2);
            QVERIFY(std::exchange(before, toDegrees(std::atan2(ahead.x(), ahead.z()))) < before);
        }
        COMPARE_NEAR(before, 90, 1);
    }

    void aFolderGoesThroughAndNamesWhatItLeavesOut()
    {
        const QTemporaryDir folder;
        saveFile(walker(40), folder.filePath("stroll.keyarc"));
        saveFile(walker(20), folder.filePath("amble.keyarc"));
        writeBytes(folder.filePath("broken.bvh"), "HIERARCHY");
        writeBytes(folder.filePath("notes.txt"), "Not a capture");
        Scripted editor(figureOf());
        const QString report = editor.run("motion.retarget", {{"source", folder.path()}});
        VERIFY_CONTAINS(report, "Left out broken.bvh");
        QCOMPARE(editor.document().clips.size(), 3);
        QCOMPARE(editor.document().clips[1]->name, "amble");
        QCOMPARE(editor.document().clips[2]->end, 40);
        QCOMPARE(editor.history().index(), 1);
    }

    void severalClipsArePreviewedByTheFirst()
    {
        Document source = walker(20);
        source.clips.push_back(walker(30).clips.front());
        const Scripted editor(figureOf({.legs = 0.5}));
        Progress unwatched;
        const Outcome outcome =
            operationCalled("motion.retarget")
                .outcome(editor,
                         {{"source", QVariant::fromValue(InputFile{"two.keyarc", std::make_shared<Document>(source)})},
                          {"sourceClip", -1}},
                         unwatched);
        QCOMPARE(outcome.state.document.clips.size(), 3);
        const EditorState shown = outcome.preview.value_or(outcome.state);
        QCOMPARE(shown.document.nodes.size(), outcome.state.document.nodes.size() + 1 + source.nodes.size());
        // The source's hips have walked 20 frames, at half size.
        COMPARE_NEAR(worldOf(shown.document, "Source joint", 20, shown.clip).translation().z(), 0.35, 1e-6);
    }

    void aMapThatCrossesLimbsIsRefused()
    {
        Scripted editor(figureOf({.fingers = true}));
        VERIFY_CONTAINS(editor.run("humanoid.map", {{"bones", QStringList("leftHand=RightHandThumb4")}}),
                        "below the right upper arm");
        VERIFY_CONTAINS(errorOf([&] { return editor.retarget(walker()); }), "below the right upper arm");
    }

    void importClipsRetargetsOnlyWhereTheSkeletonsDiffer()
    {
        const Arguments walk{
            {"file", QVariant::fromValue(InputFile{"walk.keyarc", std::make_shared<Document>(walker())})}};
        Scripted same(figureOf());
        same.run("file.importClips", walk);
        QVERIFY(same.clip().plants.empty());
        QVERIFY(same.farthestFrom(walker()) < 1e-9);
        Scripted other(figureOf({.legs = 0.6}));
        VERIFY_CONTAINS(other.run("file.importClips", walk), "The skeletons differ");
        COMPARE_NEAR((other.at("leftFoot", 9) - other.at("leftLowerLeg", 9)).norm(), 0.252, 1e-6);
    }

    void theReportNamesASourcesOtherFrameRate()
    {
        Scripted editor(figureOf());
        QVERIFY(!editor.retarget(walker()).contains(" fps keeps"));
        editor.run("time.rate", {{"fps", 50}});
        VERIFY_CONTAINS(editor.retarget(walker()), "Motion at 30 fps keeps its speed at the scene’s 50");
    }
};

KEYARC_TEST(RetargetTest)
#include "RetargetTest.moc"

#include "core/eval/routes/PathShape.h"
#include "core/humanoid/WorldMotion.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Repertory.h"
#include "tests/support/Scripted.h"

#include <QRandomGenerator>

using namespace keyarc;
using namespace keyarc::test;

class JoinTest : public QObject {
    Q_OBJECT

    static void join(Scripted& editor, const QStringList& clips) { editor.run("clip.sequence", {{"clips", clips}}); }
    static void set(Scripted& editor, const QString& id, int strip, Arguments arguments = {})
    {
        arguments["strip"] = strip;
        editor.run(id, arguments);
    }
    static double creep(const Scripted& editor)
    {
        return std::max(creepOf(editor.evaluator(), "leftToes"), creepOf(editor.evaluator(), "rightToes"));
    }

private slots:
    void twoWalksJoinAsOneWalk()
    {
        Scripted editor(repertory());
        join(editor, {"Walk", "Away"});
        const Strip& second = editor.clip().strip({0, 1});
        // A stride is 32 frames, so in step the two play frames that are whole strides apart.
        QCOMPARE(std::remainder(second.start - second.from, 32), 0);
        const Evaluator straight(walker(200), 0);
        for (int frame = 0; frame <= editor.clip().end; ++frame) {
            for (const char* part : {"hips", "leftToes", "rightHand"}) {
                COMPARE_NEAR(editor.at(part, frame), placeOf(straight, part, frame), 1e-3);
            }
        }
    }

    void standingFeetStayThroughAJoin_data()
    {
        QTest::addColumn<QString>("id");
        QTest::addColumn<Arguments>("arguments");
        QTest::newRow("out of step") << "strip.move" << Arguments{{"start", 80}, {"snap", false}};
        QTest::newRow("faster") << "strip.retime" << Arguments{{"speed", 1.4}};
        QTest::newRow("turned") << "strip.join" << Arguments{{"turn", 30}};
        QTest::newRow("moved") << "strip.join" << Arguments{{"offset", numberList(Vec3(0.15, 0, -0.1))}};
    }

    void standingFeetStayThroughAJoin()
    {
        QFETCH(QString, id);
        QFETCH(Arguments, arguments);
        Scripted editor(repertory());
        const double sharpest = sharpestTurnOf(editor.evaluator(), "hips");
        join(editor, {"Walk", "Away"});
        set(editor, id, 2, arguments);
        const double locked = creep(editor);
        QCOMPARE_LT(locked, 0.003);
        QCOMPARE_LT(sharpestTurnOf(editor.evaluator(), "hips"), 2 * sharpest + 0.008);
        set(editor, "strip.join", 2, {{"feet", false}});
        QCOMPARE_GT(creep(editor), 4 * locked);
    }

    void startingAndStoppingKeepTheFeetAndTheVelocity()
    {
        Scripted editor(repertory());
        join(editor, {"Idle", "Away", "Wave"});
        QCOMPARE_LT(creep(editor), 0.004);
        // The walk's pace is 0.035 a frame, which a cut would reach at once.
        QCOMPARE_LT(sharpestTurnOf(editor.evaluator(), "hips"), 0.012);
        for (int frame = 0; frame < editor.clip().strip({0, 0}).end(); ++frame) {
            QCOMPARE_GT(editor.at("hips", frame + 1).z(), editor.at("hips", frame).z() - 0.002);
        }
        const Vec3 last = editor.at("hips", editor.clip().end);
        COMPARE_NEAR(last.x(), 0, 0.1);
        QCOMPARE_GT(last.z(), 1.5);
    }

    void placeAndHeadingCanBeLeftAsTheClipHasThem()
    {
        Scripted editor(repertory());
        join(editor, {"Walk", "Away"});
        set(editor, "strip.join", 2, {{"heading", false}});
        const double end = editor.clip().end;
        const Vec3 course = editor.at("hips", end) - editor.at("hips", end - 32);
        COMPARE_NEAR(course, turnAbout(Vec3::UnitY(), 130) * Vec3(0, 0, 32 * 0.035), 1e-3);
        set(editor, "strip.join", 2, {{"place", false}});
        COMPARE_NEAR(editor.at("hips", end), placeOf(Evaluator(repertory(), 1), "hips", 96), 1e-6);
    }

    void stripsThatTouchAreSmoothedUnlessTheyAreToCut()
    {
        Scripted editor(repertory());
        join(editor, {"Walk", "Wave"});
        set(editor, "strip.matchStep", 2, {{"blend", 0}});
        const double seam = editor.clip().strip({0, 1}).start;
        const auto stepAt = [&](double frame) {
            return Vec3((editor.at("leftHand", frame + 0.01) - editor.at("leftHand", frame)) * 100);
        };
        COMPARE_NEAR(stepAt(seam - 0.005), stepAt(seam - 0.02), 0.005);
        COMPARE_NEAR(stepAt(seam + 0.01), stepAt(seam - 0.02), 0.005);
        set(editor, "strip.join", 2, {{"velocity", false}});
        QCOMPARE_GT(stepAt(seam - 0.005).norm(), 10);
        // A shutter that is open across a cut sees only its own frame's side.
        const NodeId hand = partOf(editor.document(), "leftHand");
        COMPARE_NEAR(editor.evaluator().evaluateWithin(seam, seam - 0.25, nullptr).of(hand).origin(),
                     editor.at("leftHand", seam), 1e-9);
    }

    void aGapCoastsToAStopAndOn()
    {
        Scripted editor(repertory());
        join(editor, {"Walk", "Away"});
        const double end = editor.clip().strip({0, 0}).end();
        set(editor, "strip.move", 2, {{"start", end + 34}});
        QCOMPARE_LT(sharpestTurnOf(editor.evaluator(), "hips"), 0.012);
        QCOMPARE_LT((editor.at("hips", end + 8) - editor.at("hips", end + 7)).norm(), 0.025);
    }

    void repeatsCarryOnWhetherOrNotTheClipIsACycle()
    {
        for (const bool cycle : {false, true}) {
            Scripted editor(walker(32));
            cycle ? void(editor.run("motion.makeLoop", {{"start", 0}, {"end", 32}})) : void();
            join(editor, {"Walk"});
            set(editor, "strip.repeat", 1, {{"repeats", 4.5}});
            QCOMPARE(editor.clip().end, 144);
            const Evaluator straight(walker(144), 0);
            for (int frame = 0; frame <= 144; frame += 3) {
                COMPARE_NEAR(editor.at("leftFoot", frame), placeOf(straight, "leftFoot", frame), 0.03);
            }
        }
    }

    void aWalkThatAJoinHasMovedStillRepeatsWholeStrides()
    {
        Document scene = repertory();
        scene.clips[0].edit().end = 32;
        Scripted editor(scene);
        join(editor, {"Idle", "Walk", "Wave"});
        set(editor, "strip.repeat", 2, {{"repeats", 4}});
        const Strip& walk = editor.clip().strip({0, 1});
        for (int frame = 12; frame < 80; ++frame) {
            COMPARE_NEAR(editor.at("leftFoot", walk.start + frame + 32) - editor.at("leftFoot", walk.start + frame),
                         Vec3(0, 0, 32 * 0.035), frame < 40 ? 0.1 : 1e-6);
        }
        // The wave also ends as it began, but is no loop.
        QCOMPARE_LE(editor.clip().strip({0, 2}).to, 30);
    }

    void aWalkDoesNotVeerAfterAnIdleThatStandsSideways()
    {
        Document scene = repertory();
        scene.clips[2].edit().fixed[{partOf(scene, "hips"), Property::Rotation, 1}] = scalarValue(45);
        Scripted editor(scene);
        join(editor, {"Idle", "Walk"});
        COMPARE_NEAR(editor.at("hips", 120) - editor.at("hips", 88), Vec3(0, 0, 32 * 0.035), 1e-6);
    }

    void aLimbInIkBlendsWithOneInFk()
    {
        Scripted editor(repertory());
        const double sharpest = sharpestTurnOf(editor.evaluator(), "leftLowerLeg");
        editor.run("motion.cleanFeet");
        QVERIFY(!editor.clip().plants.empty());
        join(editor, {"Walk", "Away", "Walk"});
        QCOMPARE_LT(sharpestTurnOf(editor.evaluator(), "leftLowerLeg"), 1.5 * sharpest);
        QCOMPARE_LT(creep(editor), 0.003);
        COMPARE_NEAR(editor.at("leftLowerLeg", 20), placeOf(Evaluator(editor.document(), 0), "leftLowerLeg", 20), 1e-3);
    }

    void aWalkFollowsAPathWithItsFeetPlanted()
    {
        Document scene = repertory();
        Node path{scene.nextId(), "path", "Path", NodeType::Path, noNode, PropertyValues(NodeType::Path)};
        path.values.setNumber(Property::Closed, 1);
        for (const Property list : pointLists) {
            path.values.resize(list, 12);
        }
        for (int point = 0; point < 12; ++point) {
            path.values.setVector(Property::Points, point, turnAbout(Vec3::UnitY(), 30 * point) * Vec3(2, 0, 0));
        }
        scene.nodes.emplace_back(path);
        Scripted editor(scene);
        const double own = creep(editor);
        join(editor, {"Walk", "Away"});
        editor.run("track.path", {{"path", "Path"}});
        QCOMPARE_LT(creep(editor), own + 0.002);
        for (int frame = 0; frame <= editor.clip().end; frame += 8) {
            // It goes round a circle of radius 2 at its own pace.
            const Vec3 wanted = turnAbout(Vec3::UnitY(), toDegrees(0.035 * frame / 2)) * Vec3(2, 0, 0);
            COMPARE_NEAR(onFloor(editor.at("hips", frame)), wanted, 0.05);
            COMPARE_NEAR(onFloor(editor.at("leftUpperLeg", frame) - editor.at("rightUpperLeg", frame)).normalized(),
                         Vec3(-wanted / 2), 0.2);
        }
    }

    void aFrameIsTheSameHoweverItIsReached()
    {
        Scripted editor(repertory());
        join(editor, {"Away", "Idle", "Walk"});
        std::vector<double> frames(300);
        QRandomGenerator random(7);
        std::ranges::generate(frames, [&] { return random.bounded(240.0) - 10; });
        std::vector<Vec3> places(frames.size());
        const NodeId toes = partOf(editor.document(), "leftToes");
        editor.evaluator().evaluateEach(
            frames, [&](std::size_t index, const Pose& pose) { places[index] = pose.of(toes).origin(); });
        const Evaluator fresh(readScene(writeScene(editor.document())).document, editor.clipIndex());
        for (std::size_t index = frames.size(); index-- > 0;) {
            QCOMPARE(placeOf(fresh, "leftToes", frames[index]), places[index]);
        }
    }
};

KEYARC_TEST(JoinTest)
#include "JoinTest.moc"

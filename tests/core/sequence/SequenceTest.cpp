#include "core/edit/clips/Strips.h"
#include "core/edit/clips/Tracks.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Excerpt.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/support/Acrobat.h"
#include "tests/support/Reopening.h"
#include "tests/support/Repertory.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class SequenceTest : public QObject {
    Q_OBJECT

    static Scripted& joined(Scripted& editor, const QStringList& clips)
    {
        editor.run("clip.sequence", {{"clips", clips}});
        editor.selectStrip({0, 0});
        return editor;
    }

private slots:
    void aStripPlaysItsClip_data()
    {
        QTest::addColumn<QString>("id");
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<double>("source"); // The frame of the walk that plays on frame 20.
        QTest::newRow("reversed") << "strip.reverse" << Arguments() << 76.0;
        QTest::newRow("retimed") << "strip.retime" << Arguments{{"speed", 1.5}} << 30.0;
        QTest::newRow("moved") << "strip.move" << Arguments{{"start", 7.5}} << 12.5;
        QTest::newRow("trimmed") << "strip.trim" << Arguments{{"start", 12}, {"end", 100}} << 20.0;
        QTest::newRow("held before it") << "strip.trim" << Arguments{{"start", 33}} << 33.0;
        QTest::newRow("split") << "strip.split" << Arguments{{"frame", 18}} << 20.0;
    }

    void aStripPlaysItsClip()
    {
        QFETCH(QString, id);
        QFETCH(Arguments, arguments);
        QFETCH(double, source);
        Scripted editor(repertory());
        joined(editor, {"Walk"}).run(id, arguments);
        QVERIFY(editor.clip().end <= 104);
        for (const char* part : {"hips", "leftToes", "rightHand"}) {
            COMPARE_NEAR(editor.at(part, 20), placeOf(Evaluator(repertory(), 0), part, source), 1e-9);
        }
        QCOMPARE(lostOnReopening(editor.document()), QString());
    }

    void aMirroredStripSwapsTheSides()
    {
        Scripted editor(walker(64, 0, {.anyAxes = true}));
        const Evaluator plain(editor.document(), 0);
        joined(editor, {"Walk"}).run("strip.mirror");
        for (const double frame : {3.0, 21.5, 40.0}) {
            COMPARE_NEAR(editor.at("leftToes", frame),
                         Vec3(placeOf(plain, "rightToes", frame).cwiseProduct(Vec3(-1, 1, 1))), 1e-6);
            COMPARE_NEAR(editor.at("rightHand", frame),
                         Vec3(placeOf(plain, "leftHand", frame).cwiseProduct(Vec3(-1, 1, 1))), 1e-6);
        }
    }

    void splittingARepeatedStripChangesNothing()
    {
        Scripted editor(repertory());
        joined(editor, {"Wave"}).run("strip.repeat", {{"repeats", 3.5}});
        const Document whole = editor.document();
        editor.run("strip.split", {{"frame", 44}});
        QCOMPARE(editor.clip().tracks[0].strips.size(), 3);
        QCOMPARE_LT(editor.farthestFrom(whole, 4), 1e-6);
    }

    void aChangeToAClipShowsInEverySequence()
    {
        Scripted editor(repertory());
        joined(editor, {"Wave"});
        joined(editor, {"Sequence"});
        const Vec3 before = editor.at("leftHand", 15);
        editor.setClip(3);
        editor.run("clip.rename", {{"name", "Hello"}});
        editor.edit("Key", [](EditorState& state, const EditContext&) {
            keyChannel(state.document, 3, {{partOf(state.document, "leftUpperArm"), Property::Rotation, 2}}, 15,
                       scalarValue(-40));
        });
        const Vec3 after = editor.at("leftHand", 15);
        QCOMPARE_GT((after - before).norm(), 0.5);
        editor.setClip(5);
        COMPARE_NEAR(editor.at("leftHand", 15), after, 1e-9);
        editor.history().undo();
        COMPARE_NEAR(placeOf(Evaluator(editor.document(), 5), "leftHand", 15), before, 1e-9);
    }

    void whatCannotPlayIsRefused_data()
    {
        QTest::addColumn<int>("clip");
        QTest::addColumn<QString>("id");
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<QString>("reason");
        QTest::newRow("itself") << 4 << "strip.add" << Arguments{{"clip", "Sequence"}} << "contain itself";
        QTest::newRow("through another") << 0 << "strip.add" << Arguments{{"clip", "Sequence"}} << "contain itself";
        QTest::newRow("a clip in use") << 0 << "clip.delete" << Arguments() << "has a strip of “Walk”";
        QTest::newRow("a trim of one") << 0 << "clip.trim" << Arguments{{"end", 30}} << "has a strip of “Walk”";
        QTest::newRow("inside another") << 4 << "strip.add" << Arguments{{"clip", "Wave"}, {"start", 10}}
                                        << "wholly over another";
        QTest::newRow("too long") << 4 << "strip.repeat" << Arguments{{"strip", 2}, {"repeats", 2000}} << "limit";
        QTest::newRow("keys under strips") << 4 << "motion.cleanFeet" << Arguments() << "Bake that clip first";
    }

    void whatCannotPlayIsRefused()
    {
        QFETCH(int, clip);
        QFETCH(QString, id);
        QFETCH(Arguments, arguments);
        QFETCH(QString, reason);
        Scripted editor(repertory());
        joined(editor, {"Walk", "Away"}).setClip(clip);
        const Document before = editor.document();
        VERIFY_CONTAINS(errorOf([&] { return editor.run(id, arguments); }), reason);
        QVERIFY(editor.document() == before);
    }

    void aFileWithABadStripSaysWhy()
    {
        const auto fault = [](const QByteArray& strip) {
            return errorOf([&] {
                return sceneOf(R"("clips": [{"name": "A", "tracks": [{"strips": [)" + strip
                               + "]}]}, {\"name\": \"B\"}]");
            });
        };
        VERIFY_CONTAINS(fault(R"({"clip": "A", "start": 0, "from": 0, "to": 9})"), "contain itself");
        VERIFY_CONTAINS(fault(R"({"clip": "C", "start": 0, "from": 0, "to": 9})"), "“C”");
        VERIFY_CONTAINS(fault(R"({"clip": "B", "start": 0, "from": 9, "to": 0})"), "no length");
    }

    void anUpperTrackPlaysOverItsMask()
    {
        Scripted editor(repertory());
        joined(editor, {"Walk"}).run("strip.add", {{"clip", "Wave"}, {"track", 2}, {"start", 30}});
        editor.run("track.mask", {{"part", "left-arm"}, {"softness", 0}});
        const Evaluator walk(repertory(), 0);
        const auto armOf = [](const Evaluator& evaluator, double frame) {
            return evaluator.evaluate(frame).of(partOf(evaluator.document(), "leftUpperArm")).values.rotation();
        };
        COMPARE_NEAR(degreesBetween(armOf(editor.evaluator(), 45), turnAbout(Vec3::UnitZ(), 70)), 0, 1e-4);
        for (const double frame : {29, 61}) {
            COMPARE_NEAR(editor.at("leftHand", frame), placeOf(walk, "leftHand", frame), 1e-9);
        }
        COMPARE_NEAR(editor.at("rightHand", 45), placeOf(walk, "rightHand", 45), 1e-9);
        COMPARE_NEAR(editor.at("leftToes", 45), placeOf(walk, "leftToes", 45), 1e-9);
        QCOMPARE(lostOnReopening(editor.document()), QString());
        editor.run("track.mute");
        COMPARE_NEAR(editor.at("leftHand", 45), placeOf(walk, "leftHand", 45), 1e-9);
    }

    void eachCharacterCarriesOnFromItsOwnPlace()
    {
        Scripted editor(walker(64));
        const NodeId first = partOf(editor.document(), "hips");
        editor.select(std::array{first});
        editor.run("node.duplicate");
        const NodeId second = editor.selection().active();
        editor.edit("Turn", [&](EditorState& state, const EditContext&) {
            transformRest(state.document, second, Affine(turnAbout(Vec3::UnitY(), 90)));
        });
        joined(editor, {"Walk", "Walk"});
        QCOMPARE(editor.clip().tracks.size(), 2);
        const Pose last = editor.evaluator().evaluate(editor.clip().end);
        COMPARE_NEAR(last.of(first).origin().z(), 0.035 * editor.clip().end, 0.02);
        COMPARE_NEAR(last.of(second).origin(), Vec3(turnAbout(Vec3::UnitY(), 90) * last.of(first).origin()), 1e-3);
        for (const NodeId hips : {first, second}) {
            const Evaluator alone(excerpt(editor.document(), editor.state().clip, {hips}), 0);
            COMPARE_NEAR(alone.evaluate(editor.clip().end).of(hips).origin(), last.of(hips).origin(), 1e-12);
            QCOMPARE(2 * alone.clip().stripAddresses().size(), editor.clip().stripAddresses().size());
        }
        editor.select(std::array{second});
        editor.run("node.delete");
        QCOMPARE(editor.clip().tracks.size(), 1);
    }

    void theFirstStripSetsOnlyARangeThatWasNotTyped_data()
    {
        QTest::addColumn<bool>("typed");
        QTest::addColumn<double>("end");
        QTest::newRow("as the clip was made") << false << 60.0;
        QTest::newRow("typed") << true << 150.0;
    }

    void theFirstStripSetsOnlyARangeThatWasNotTyped()
    {
        QFETCH(bool, typed);
        Scripted editor(repertory());
        editor.run("clip.add");
        typed ? void(editor.run("clip.range", {{"start", 0}, {"end", 150}})) : void();
        editor.run("strip.add", {{"clip", "Idle"}});
        QTEST(editor.clip().end, "end");
    }

    void springsOnOneTrackSwingAsEachDoesAlone()
    {
        Scripted editor(keyedAcrobat());
        const QString name = editor.clip().name;
        const NodeId tip = idOf(editor.document(), "Cape M5");
        selectNamed(editor, {"Hips"});
        editor.run("node.duplicate");
        editor.run("clip.add");
        editor.run("strip.add", {{"clip", name}});
        QCOMPARE(editor.clip().tracks.size(), 1);
        const std::array frames{3.0, 30.5, 47.0, 400.0};
        std::vector<Vec3> alone;
        alone.reserve(frames.size());
        for (const Evaluator part(excerpt(editor.document(), editor.clipIndex(), {tip}, Secondary::On), 0);
             const double frame : frames) {
            alone.emplace_back(part.evaluate(frame).of(tip).origin());
        }
        for (std::size_t index = 0; index < frames.size(); ++index) {
            COMPARE_NEAR(editor.evaluator().evaluate(frames[index]).of(tip).origin(), alone[index], 1e-9);
        }
    }

    void aStripGoesToItsOwnCharactersTrack_data()
    {
        QTest::addColumn<bool>("addsTrack");
        QTest::newRow("by itself") << false;
        QTest::newRow("after New Track") << true;
    }

    void aStripGoesToItsOwnCharactersTrack()
    {
        QFETCH(bool, addsTrack);
        // The first character's legs are in IK, in the second's clip too.
        Scripted editor(figureOf());
        editor.retarget(walker(64));
        const NodeId first = partOf(editor.document(), "hips");
        editor.run("clip.rename", {{"name", "First"}});
        Document other = walker(64, 0, {.prefix = "B:"});
        other.clips[0].edit().name = "Second";
        editor.run("file.import",
                   {{"file", QVariant::fromValue(InputFile{"b.keyarc", std::make_shared<Document>(other)})}});
        const NodeId second = editor.selection().active();
        editor.run("clip.add");
        editor.run("strip.add");
        editor.run("strip.add", {{"clip", "Second"}});
        const auto reached = [&](NodeId hips) { return editor.evaluator().evaluate(90).of(hips).origin().z(); };
        COMPARE_NEAR(reached(second), 90 * 0.035, 0.05);
        editor.select(std::array{first});
        addsTrack ? void(editor.run("track.add")) : void();
        editor.run("strip.add", {{"clip", "First"}});
        editor.run("strip.add", {{"clip", "First"}});
        QCOMPARE(editor.clip().tracks.size(), 2);
        COMPARE_NEAR(Vec2(reached(first), reached(second)), Vec2::Constant(90 * 0.035), 0.05);
        VERIFY_CONTAINS(errorOf([&] { return editor.run("strip.add", {{"clip", "First"}, {"track", 1}}); }),
                        "another character");
    }

    void keysOnTopCorrectTheResult()
    {
        Scripted editor(repertory());
        joined(editor, {"Walk", "Away"});
        const Document plain = editor.document();
        const Address height{partOf(plain, "hips"), Property::Position, 1};
        const double was = editor.at("hips", 120).y();
        editor.setFrame(120);
        editor.edit("Key", [&](EditorState& state, const EditContext& context) {
            setKey(state.document, context, height,
                   shownValue(state.document, *state.document.clips[4], height, 120) + scalarValue(0.25));
        });
        COMPARE_NEAR(editor.at("hips", 120).y(), was + 0.25, 1e-9);
        COMPARE_NEAR(editor.at("hips", 10), Vec3(placeOf(Evaluator(plain, 4), "hips", 10) + Vec3(0, 0.25, 0)), 1e-9);
        // A trail is drawn from an excerpt.
        const Evaluator part(excerpt(editor.document(), 4, {partOf(plain, "leftHand")}), 0);
        COMPARE_NEAR(placeOf(part, "leftHand", 90.5), editor.at("leftHand", 90.5), 1e-12);
    }

    void aJointThatTheStripsLeaveAtRestCanBePosed()
    {
        Document scene = repertory();
        const Address nod{partOf(scene, "head"), Property::Rotation, 0};
        scene.clips[3].edit().channels[{nod}] = {curveOf({{0, 0}, {30, 0}})};
        Scripted editor(scene);
        joined(editor, {"Wave"}).edit("Pose", [&](EditorState& state, const EditContext& context) {
            setValue(state.document, context, nod, scalarValue(20));
        });
        QCOMPARE(editor.pose().of(nod.owner).values.vector(Property::Rotation).x(), 20);
    }

    void aSkeletonWithSeveralRootsIsOneCharacter()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "rig"}, {"id": "a", "type": "joint", "parent": "rig"}, {"id": "b", "type": "joint", "parent": "rig"}, {"id": "skin", "type": "cube"}],
            "clips": [{"name": "A", "start": 0, "end": 12, "channels": [)"
            + steady("a", "position.z", 1) + ',' + steady("b", "position.y", 1) + "]}]");
        scene.editNode(4).skin = std::make_shared<Skin>(Skin{{2, 3}, {Affine::Identity(), Affine::Identity()}});
        QCOMPARE(charactersIn(scene, std::array{0}), std::vector<NodeId>{1});
    }

    void aFootCanBePlantedOnASequence()
    {
        Scripted editor(walker(96, 0.002));
        joined(editor, {"Walk"}).select(std::array{partOf(editor.document(), "leftFoot")});
        const Document plain = editor.document();
        QCOMPARE_GT(editor.strays("leftFoot", 36, 44), 0.01);
        editor.setFrame(36);
        editor.run("plant.add", {{"start", 36}, {"end", 44}});
        QCOMPARE_LT(editor.strays("leftFoot", 36, 44), 1e-4);
        QCOMPARE_LT(editor.farthestFrom(plain, 1), 0.04);
    }

    void itBakesAndExportsAsItPlays()
    {
        Scripted editor(repertory());
        joined(editor, {"Idle", "Away", "Wave"}).run("strip.join", {{"strip", 3}, {"turn", 100}});
        const Document live = editor.document();
        const QTemporaryDir folder;
        Progress progress;
        prepareExport(live, folder.filePath("shot.glb"), {.clips = {4}}, progress).commit();
        const Evaluator played(loadFile(folder.filePath("shot.glb")).document, 0);
        const auto nameOf = [&](const char* part) { return live.node(partOf(live, part)).name; };
        for (int third = 0; third < 3 * editor.clip().end; third += 2) {
            const Pose pose = played.evaluate(third / 3.0 * played.document().fps / 30);
            for (const char* part : {"leftToes", "rightHand"}) {
                COMPARE_NEAR(pose.of(idOf(played.document(), nameOf(part))).origin(), editor.at(part, third / 3.0),
                             1.1e-3);
            }
        }
        editor.run("clip.bake");
        QVERIFY(editor.clip().tracks.empty() && editor.clip().layers.empty());
        QCOMPARE(lostOnReopening(editor.document()), QString());
        QCOMPARE_LT(editor.farthestFrom(live, 4), 0.003);
    }

    void steppedKeysAndOtherPropertiesSurviveABake()
    {
        Scripted editor(sceneOf(
            R"("nodes": [{"id": "a", "type": "cube"}], "clips": [{"name": "A", "start": 0, "end": 10, "channels": [
            {"node": "a", "property": "position.y", "keys": [{"frame": 0, "value": 0, "interpolation": "step"}, {"frame": 5, "value": 3}]},
            {"node": "a", "property": "visible", "keys": [{"frame": 0, "value": 1}, {"frame": 7, "value": 0}]}]}])"));
        joined(editor, {"A"}).run("strip.retime", {{"speed", 2}});
        for (const bool baked : {false, true}) {
            baked ? void(editor.run("clip.bake")) : void();
            QCOMPARE(lostOnReopening(editor.document()), QString());
            QCOMPARE(editor.at("a", 2.49).y(), 0);
            QCOMPARE(editor.at("a", 2.5).y(), 3);
            QVERIFY(editor.evaluator().evaluate(3.49).nodes[0].visible
                    && !editor.evaluator().evaluate(3.5).nodes[0].visible);
        }
    }

    void routesSpinsAndConstraintsPlayAndBakeAsTheirClipsDo_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QStringList>("names");
        QTest::newRow("a banking plane") << "resources/examples/fly-through.keyarc"
                                         << QStringList{"Plane", "Propeller"};
        QTest::newRow("a held prop and a runner")
            << "tests/data/version1.keyarc" << QStringList{"prop", "runner", "cam"};
    }

    void routesSpinsAndConstraintsPlayAndBakeAsTheirClipsDo()
    {
        QFETCH(QString, path);
        QFETCH(QStringList, names);
        const Document scene = loadFile(sourcePath(path)).document;
        Scripted editor(scene);
        const auto gapFrom = [&](const Document& other, int clip) {
            double worst = 0;
            for (const QString& name : names) {
                for (const double frame : {3.3, 9.0, 14.6}) {
                    worst = std::max(worst,
                                     (worldOf(editor.document(), name, frame, editor.clipIndex()).matrix()
                                      - worldOf(other, name, frame, clip).matrix())
                                         .norm());
                }
            }
            return worst;
        };
        joined(editor, {scene.clips[0]->name});
        QCOMPARE_LT(gapFrom(scene, 0), 1e-6);
        editor.run("clip.bake");
        QCOMPARE_LT(gapFrom(scene, 0), 0.01);
        editor.setClip(0);
        editor.run("warp.add");
        editor.setFrame(10);
        editor.run("warp.key", {{"frame", 6}});
        const Document warped = editor.document();
        editor.run("clip.bake");
        QCOMPARE_LT(gapFrom(warped, 0), 0.02);
    }

    void itSurvivesANewRateAndAnImport()
    {
        Scripted editor(repertory());
        joined(editor, {"Walk", "Away"});
        const Document original = editor.document();
        const Vec3 place = editor.at("leftToes", 130);
        editor.run("time.rate", {{"fps", 60}});
        COMPARE_NEAR(editor.at("leftToes", 260), place, 2e-3);
        editor.run("file.importClips",
                   {{"file", QVariant::fromValue(InputFile{"other.keyarc", std::make_shared<Document>(original)})}});
        editor.setClip(9);
        QCOMPARE(editor.clip().strip({0, 0}).clip, "Walk 2");
        COMPARE_NEAR(editor.at("leftToes", 260), place, 2e-3);
    }
};

KEYARC_TEST(SequenceTest)
#include "SequenceTest.moc"

#include "core/edit/keys/Keying.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/support/Reopening.h"
#include "tests/support/Repertory.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class LayerModesTest : public QObject {
    Q_OBJECT

    /// X is the frame on the base. A adds 10, B overrides by half with 100, and C adds 1000.
    static Document threeLayers()
    {
        return sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"start": 0, "end": 20,
            "layers": [{"name": "A"}, {"name": "B", "override": true}, {"name": "C"}],
            "values": [{"layer": "B", "property": "weight", "value": 0.5}], "channels": [
            {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 20, "value": 20}]},
            {"node": "a", "layer": "A", "property": "position.x", "keys": [{"frame": 0, "value": 10}]},
            {"node": "a", "layer": "B", "property": "position.x", "keys": [{"frame": 0, "value": 100}]},
            {"node": "a", "layer": "C", "property": "position.x", "keys": [{"frame": 0, "value": 1000}]}]}])");
    }
    static Quat turnOf(const Evaluator& evaluator, const QString& part, double frame)
    {
        return evaluator.evaluate(frame).of(partOf(evaluator.document(), part)).values.rotation();
    }

private slots:
    void layersCombineInTheirOrder_data()
    {
        QTest::addColumn<QString>("id");
        QTest::addColumn<int>("layer");
        QTest::addColumn<double>("expected"); // On frame 6.
        QTest::newRow("raised") << "layer.raise" << 2 << (6 + 10 + 1000 + 100) / 2.0;
        QTest::newRow("lowered") << "layer.lower" << 2 << (6 + 100) / 2.0 + 10 + 1000;
        QTest::newRow("soloed") << "layer.solo" << 2 << (6 + 100) / 2.0;
        QTest::newRow("muted") << "layer.mute" << 2 << 6.0 + 10 + 1000;
        const double all = (6 + 10 + 100) / 2.0 + 1000;
        for (const int layer : {1, 2, 3}) {
            QTest::addRow("merged %d", layer) << "layer.mergeDown" << layer << all;
            QTest::addRow("converted %d", layer) << "layer.override" << layer << all;
        }
    }

    void layersCombineInTheirOrder()
    {
        QFETCH(QString, id);
        QFETCH(int, layer);
        QFETCH(double, expected);
        Scripted editor(threeLayers());
        editor.run(id, {{"layer", layer}});
        QVERIFY(editor.document() != threeLayers());
        COMPARE_NEAR(editor.at("a", 6).x(), expected, 1e-3);
        COMPARE_NEAR(playedValue(editor.document(), editor.clip(), {1, Property::Position}, 6).x(), expected, 1e-3);
        QCOMPARE(editor.clip().layers.size(), id == "layer.mergeDown" ? 2 : 3);
        QCOMPARE(lostOnReopening(editor.document()), QString());
    }

    void aMergeInACycleKeepsItsLastSegment()
    {
        // The motion is at its fastest on the seam, so the handle that arrives there is steep.
        const Document scene = sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"start": 0, "end": 40, "cycle": {},
            "layers": [{"name": "A"}], "channels": [
            {"node": "a", "property": "position.x",
             "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 5}, {"frame": 30, "value": -5}]},
            {"node": "a", "layer": "A", "property": "position.x", "keys": [{"frame": 0, "value": 1}]}]}])");
        Scripted editor(scene);
        editor.run("layer.mergeDown", {{"layer", 1}});
        for (const double frame : {3.0, 33.0, 37.5}) {
            COMPARE_NEAR(editor.at("a", frame), worldOf(scene, "a", frame).translation(), 2e-4);
        }
    }

    void aKeyOnAnyLayerShowsWhatWasPosed()
    {
        for (const int layer : {0, 1, 2, 3}) {
            Document document = threeLayers();
            setKey(document, {.frame = 6, .layer = layer}, {1, Property::Position}, scalarValue(7));
            COMPARE_NEAR(worldOf(document, "a", 6).translation().x(), 7, 1e-9);
        }
        Document hidden = threeLayers();
        hidden.clips[0].edit().fixed.clear();
        VERIFY_CONTAINS(errorOf([&] { setKey(hidden, {.frame = 6}, {1, Property::Position}, scalarValue(7)); }),
                        "“B” overrides");
    }

    void aClipOverridesAWalkUnderASoftMask()
    {
        Document scene = repertory();
        for (const char* part : {"spine", "chest", "leftUpperLeg"}) {
            scene.clips[3].edit().channels[{{partOf(scene, part), Property::Rotation, 2}}] = {curveOf({{0, 30}})};
        }
        const Evaluator walk(scene, 0);
        Scripted editor(scene);
        editor.run("motion.cleanFeet");
        const Evaluator planted(editor.document(), 0);
        editor.setFrame(30);
        editor.run("layer.fromClip", {{"clip", "Wave"}, {"part", "upper-body"}, {"softness", 2}});
        for (const auto& [part, share] : {std::pair("spine", 1 / 3.0), {"chest", 2 / 3.0}}) {
            COMPARE_NEAR(editor.evaluator().evaluate(45).of(partOf(scene, part)).values.vector(Property::Rotation).z(),
                         30 * share, 1e-6);
        }
        COMPARE_NEAR(degreesBetween(turnOf(editor.evaluator(), "leftUpperArm", 45), turnAbout(Vec3::UnitZ(), 70)), 0,
                     1e-4);
        COMPARE_NEAR(degreesBetween(turnOf(editor.evaluator(), "rightUpperArm", 45), Quat::Identity()), 0, 1e-4);
        COMPARE_NEAR(editor.at("leftLowerLeg", 45), placeOf(planted, "leftLowerLeg", 45), 1e-9);
        COMPARE_NEAR(editor.at("leftHand", 61), placeOf(planted, "leftHand", 61), 1e-9);
        QCOMPARE(lostOnReopening(editor.document()), QString());
    }

    void anAdditiveClipHoldsOnlyItsDifference()
    {
        for (const bool quaternions : {false, true}) {
            Scripted editor(walker(64, 0, {.anyAxes = quaternions}));
            const Evaluator walk(editor.document(), 0);
            const Evaluator rest(figureOf({.anyAxes = quaternions}), 0);
            editor.run("clip.additive", {{"frame", 8}});
            QVERIFY(editor.clip().additive);
            COMPARE_NEAR(editor.at("leftToes", 8), placeOf(rest, "leftToes", 0), 1e-3);
            const Quat change = turnOf(walk, "leftUpperLeg", 8).conjugate() * turnOf(walk, "leftUpperLeg", 20);
            COMPARE_NEAR(degreesBetween(turnOf(editor.evaluator(), "leftUpperLeg", 20),
                                        turnOf(rest, "leftUpperLeg", 0) * change),
                         0, 0.06);

            // Over its own reference pose, it gives the walk back.
            editor.run("clip.sequence", {{"clips", "Walk"}});
            editor.run("strip.trim", {{"strip", 1}, {"end", 8}});
            editor.run("strip.add", {{"clip", "Walk additive"}, {"track", 2}, {"start", 0}});
            COMPARE_NEAR(editor.at("leftToes", 20), placeOf(walk, "leftToes", 20), 2e-3);
        }
    }

    void aLayerFadesInTimeWithItsWarpedKeys()
    {
        Scripted editor(repertory());
        editor.setFrame(30);
        editor.run("layer.fromClip", {{"clip", "Wave"}});
        const Evaluator plain(editor.document(), 0);
        editor.run("warp.add");
        editor.setFrame(70);
        editor.run("warp.key", {{"frame", 32}});
        COMPARE_NEAR(editor.at("leftHand", 70), placeOf(plain, "leftHand", 32), 1e-9);
        editor.run("clip.bake");
        COMPARE_NEAR(editor.at("leftHand", 70), placeOf(plain, "leftHand", 32), 3e-3);
    }

    void aTimeWarpRetimesWithoutTouchingKeys_data()
    {
        QTest::addColumn<bool>("whole");
        QTest::newRow("the clip") << true;
        QTest::newRow("an arm") << false;
    }

    void aTimeWarpRetimesWithoutTouchingKeys()
    {
        QFETCH(bool, whole);
        Scripted editor(walker(96, 0.002));
        editor.run("motion.cleanFeet");
        const Evaluator plain(editor.document(), 0);
        editor.select(std::array{partOf(editor.document(), "leftUpperArm")});
        editor.run(whole ? "warp.add" : "warp.selection");
        QCOMPARE_LT(editor.farthestFrom(plain.document()), 1e-9);
        editor.setFrame(60);
        editor.run("warp.key", {{"frame", 40}});
        for (const auto& [id, channel] : plain.clip().channels) {
            QVERIFY(editor.clip().channels.at(id) == channel);
        }
        COMPARE_NEAR(degreesBetween(turnOf(editor.evaluator(), "leftUpperArm", 60), turnOf(plain, "leftUpperArm", 40)),
                     0, 1e-5);
        COMPARE_NEAR(editor.at("leftToes", 60), placeOf(plain, "leftToes", whole ? 40 : 60), 1e-9);
        QCOMPARE(lostOnReopening(editor.document()), QString());

        // A key that is set under the playhead lands on the frame that plays there.
        const Address lift{partOf(editor.document(), "leftUpperArm"), Property::Rotation, 0};
        editor.edit("Key", [&](EditorState& state, const EditContext& context) {
            setKey(state.document, context, lift, scalarValue(25));
        });
        QVERIFY(editor.clip().channels.at({lift}).curve.keys.indexAt(40).has_value());
        COMPARE_NEAR(editor.clip().shownFrame(lift, 40), 60, 1e-6);

        const QTemporaryDir folder;
        Progress progress;
        prepareExport(editor.document(), folder.filePath("slow.glb"), {}, progress).commit();
        const Document played = loadFile(folder.filePath("slow.glb")).document;
        for (const double frame : {13.3, 48.5, 60.0, 77.7}) {
            COMPARE_NEAR(worldOf(played, "LeftToeBase", frame * played.fps / 30).translation(),
                         editor.at("leftToes", frame), 1.1e-3);
            COMPARE_NEAR(worldOf(played, "LeftHand", frame * played.fps / 30).translation(),
                         editor.at("leftHand", frame), 1.1e-3);
        }
    }
};

KEYARC_TEST(LayerModesTest)
#include "LayerModesTest.moc"

#include "core/edit/physics/FlightEdits.h"
#include "core/io/Export.h"
#include "core/sequence/Flattening.h"
#include "tests/support/Acrobat.h"
#include "tests/support/Reopening.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class FlightTest : public QObject {
    Q_OBJECT

    /// Four masses that are not in one plane, one of them on a swinging arm.
    static QByteArray tumbler(const QByteArray& channels, const QByteArray& flight = {}, const QByteArray& clip = {})
    {
        return QString(
                   R"("nodes": [{"id": "body", "mass": 5}, {"id": "a", "parent": "body", "position": [1, 0, 0], "mass": 2},
            {"id": "b", "parent": "body", "position": [0, 0, 0.6], "mass": 3},
            {"id": "arm", "parent": "body", "position": [0, 0.3, 0], "mass": 2, "massCentre": [0, 0.8, 0]}],
            "clips": [{"start": 0, "end": 40, %1 "flights": [{"node": "body", "start": 10, "end": 30 %2}], "channels": [%3]}])")
            .arg(clip, flight, channels)
            .toUtf8();
    }

    static QByteArray keyed(const QByteArray& node, const QByteArray& property, const Pairs& keys)
    {
        QStringList items;
        for (const auto& [frame, value] : keys) {
            items << QString(R"({"frame": %1, "value": %2})").arg(frame).arg(value);
        }
        return QString(R"({"node": "%1", "property": "%2", "keys": [%3]})")
            .arg(node, property, items.join(','))
            .toUtf8();
    }

    /// About the centre of mass, by the definition, with the masses as points.
    static Vec3 momentumAt(const Evaluator& evaluator, const Body& body, double frame)
    {
        const std::array poses{evaluator.evaluate(frame - 0.05), evaluator.evaluate(frame + 0.05)};
        Vec3 sum = Vec3::Zero();
        for (const Mass& mass : body.masses) {
            const auto armIn = [&](const Pose& pose) -> Vec3 {
                return pose.of(mass.node).world * mass.centre - centreOfMass(pose, body);
            };
            sum += mass.kilograms * armIn(poses[0]).cross(armIn(poses[1]));
        }
        return sum;
    }

    static double velocityJump(const auto& centreAt, double frame)
    {
        return (centreAt(frame + 0.01) - 2 * centreAt(frame) + centreAt(frame - 0.01)).norm() / 0.01 * 24;
    }

private slots:
    void theCentreFollowsAParabola_data()
    {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<double>("rise");
        // It is in the air for 5/6 s, and rises by g·t²/8.
        QTest::newRow("on Earth") << QByteArray() << 9.81 * 25 / 36 / 8;
        QTest::newRow("exaggerated") << QByteArray(R"(, "gravity": 2)") << 2 * 9.81 * 25 / 36 / 8;
        QTest::newRow("at half strength") << QByteArray(R"(, "strength": 0.5)") << 9.81 * 25 / 36 / 16;
    }

    void theCentreFollowsAParabola()
    {
        QFETCH(QByteArray, settings);
        QFETCH(double, rise);
        const Document document = sceneOf(tumbler(steady("body", "position.x", 0.1), settings));
        const auto centreAt = centresOf(document, 0, idOf(document, "body"));
        COMPARE_NEAR(centreAt(20) - centreAt(10), Vec3(1, rise, 0), 1e-9);
        COMPARE_NEAR(centreAt(15) - centreAt(10), Vec3(0.5, 0.75 * rise, 0), 1e-9);
        QCOMPARE(lostOnReopening(document), "");
    }

    void angularMomentumIsKept()
    {
        Random random;
        for (int round = 0; round < 10; ++round) {
            const auto swing = [&] {
                return Pairs{
                    {10, random.between(-30, 30)}, {19, random.between(-30, 30)}, {30, random.between(-30, 30)}};
            };
            const Document document =
                sceneOf(tumbler(keyed("arm", "rotation.x", swing()) + ',' + keyed("arm", "rotation.z", swing()) + ','
                                + keyed("body", "rotation.y", {{10, 0}, {30, random.between(60, 120)}})));
            const Evaluator evaluator(document, 0);
            const Body body = bodyOf(document, idOf(document, "body"));
            const Vec3 usual = momentumAt(evaluator, body, 20);
            for (const double frame : {10.5, 13.3, 17.0, 24.6, 29.5}) {
                COMPARE_NEAR(momentumAt(evaluator, body, frame), usual, 0.005 * usual.norm());
            }
            COMPARE_NEAR(worldOf(document, "body", 30 - 1e-6).matrix(), worldOf(document, "body", 30).matrix(), 1e-5);
        }
    }

    void aTurnThatNoSpinMakesIsSpreadAndReported()
    {
        // A long body cannot make three turns about a slanting axis and stay anywhere near them.
        Random random;
        int reported = 0;
        for (int round = 0; round < 20; ++round) {
            Document document = sceneOf(tumbler(keyed("body", "rotation.x", {{10, 0}, {30, 1080}})));
            document.editNode(idOf(document, "a"))
                .values.setVector(Property::Position, Vec3(3, 3, 0) + random.vector(1));
            Scripted editor(document);
            editor.selectFlight(0);
            reported += editor.run("flight.edit").contains("spread evenly") ? 1 : 0;
            COMPARE_NEAR(shownWorld(editor, "body", 30 - 1e-6).matrix(), shownWorld(editor, "body", 30).matrix(), 1e-4);
        }
        QVERIFY(reported > 0);
    }

    void aFlatBodyStaysInItsPlane()
    {
        const Document document = sceneOf(R"("space": "2d", )"
                                          + tumbler(keyed("body", "rotation.z", {{10, 0}, {30, 360}}) + ','
                                                    + keyed("arm", "rotation.z", {{12, 0}, {20, 120}, {28, 0}})));
        for (const double frame : {12.0, 20.0, 27.5}) {
            COMPARE_NEAR(worldOf(document, "body", frame).linear().col(2), Vec3::UnitZ(), 1e-9);
        }
        QVERIFY(strayFromFreeFall(centresOf(document, 0, idOf(document, "body")), {10, 30}, 24) < 1e-6);
    }

    void itRepeatsWithItsCycle()
    {
        Scripted editor(sceneOf(tumbler(keyed("body", "position.x", {{0, 0}, {40, 4}}), {},
                                        R"("cycle": {"root": "body", "stride": [4, 0, 0]}, )")));
        editor.selectFlight(0);
        editor.run("flight.edit", {{"start", 30}, {"end", 50}});
        QVERIFY(shownWorld(editor, "body", 0).translation().y() > 0.8);
        COMPARE_NEAR(shownWorld(editor, "body", 85).translation(),
                     shownWorld(editor, "body", 5).translation() + Vec3(8, 0, 0), 1e-9);
    }

    void aCycleLeavesOutTheFlightsBeyondItsRange()
    {
        Scripted editor(acrobat());
        editor.run("clip.range", {{"start", 52}, {"end", 62}});
        editor.edit("Loop",
                    [](EditorState& state, const EditContext&) { state.document.clips[0].edit().cycle = Cycle(); });
        QVERIFY(editor.clip().cycle && editor.clip().flights.size() == 1);
        COMPARE_NEAR(shownWorld(editor, "Hips", 56).translation().y(), 0.94, 0.01);
    }

    void aRetargetedClipTakesItsSourcesFlight()
    {
        Scripted editor(figureOf());
        editor.retarget(acrobat());
        double highest = 0;
        for (int frame = 0; frame < editor.clip().end; ++frame) {
            highest = std::max(highest, editor.at("hips", frame).y());
        }
        QVERIFY(highest > 1.7); // Its keys alone reach 1.32.
    }

    void aBadFlightIsRefused_data()
    {
        QTest::addColumn<QByteArray>("flights");
        QTest::addColumn<QString>("cause");
        QTest::newRow("reversed") << QByteArray(R"({"node": "n", "start": 5, "end": 5})") << "after its start";
        QTest::newRow("no mass") << QByteArray(R"({"node": "bare", "start": 0, "end": 5})") << "no mass";
        QTest::newRow("too long") << QByteArray(R"({"node": "n", "start": 0, "end": 1e7})") << "10000 frames";
        QTest::newRow("overlapping") << QByteArray(
            R"({"node": "n", "start": 0, "end": 5}, {"node": "n", "start": 4, "end": 9})")
                                     << "overlap";
    }

    void aBadFlightIsRefused()
    {
        QFETCH(QByteArray, flights);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] {
                            return sceneOf(
                                R"("nodes": [{"id": "n", "type": "cube"}, {"id": "bare"}], "clips": [{"flights": [)"
                                + flights + "]}]");
                        }),
                        cause);
    }

    void easesMatchTheVelocityAndLeaveTheFeet_data()
    {
        QTest::addColumn<bool>("planted");
        QTest::newRow("planted") << true;
        QTest::newRow("in plain FK") << false;
    }

    void easesMatchTheVelocityAndLeaveTheFeet()
    {
        QFETCH(bool, planted);
        Document keyed = keyedAcrobat();
        keyed.clips[0].edit().plants.resize(planted ? 4 : 0);
        Scripted editor(keyed);
        selectNamed(editor, {"Acrobat"});
        VERIFY_CONTAINS(editor.run("flight.add", {{"start", 16}, {"end", 36}, {"ease_in", 0}, {"ease_out", 0}}),
                        "At take-off its velocity jumps by");
        const auto hipsAt = [&](double frame) { return shownWorld(editor, "Hips", frame).translation().eval(); };
        QVERIFY(velocityJump(hipsAt, 16) > 1);
        QVERIFY(!editor.run("flight.add", {{"start", 16}, {"end", 36}}).contains("jumps"));
        QCOMPARE(editor.clip().flights.size(), 1);
        for (const double edge : {12, 16, 36, 40}) {
            QVERIFY2(velocityJump(hipsAt, edge) < 0.1, qPrintable(QString::number(edge)));
        }
        QVERIFY((shownWorld(editor, "Hips", 14.5).translation() - worldOf(keyed, "Hips", 14.5).translation()).norm()
                > 0.02);
        for (const double frame : {12.5, 14.0, 15.5, 36.5, 38.0, 39.5}) {
            COMPARE_NEAR(shownWorld(editor, "Toe L", frame).matrix(), worldOf(keyed, "Toe L", frame).matrix(), 1e-6);
        }
    }

    void anEaseStopsShortOfOverreachingAndSaysSo()
    {
        // Keyed to leave the ground much faster than so short a flight needs, it would have to rise on straight legs.
        Scripted editor(
            sceneOf(biped({}, R"({"start": 0, "end": 30, "channels": [)" + steady("Hips", "position.y", 0.3) + "]}")));
        selectNamed(editor, {"Hips"});
        editor.run("flight.add", {{"start", 10}, {"end", 20}, {"gravity", 0}});
        editor.edit("Stop", [](EditorState& state, const EditContext&) {
            state.document.clips[0].edit().channels.at({{idOf(state.document, "Hips"), Property::Position, 1}}).curve =
                curveOf({{0, 0}, {10, 3}, {20, 3}}, {Interpolation::Linear});
        });
        editor.selectFlight(0);
        VERIFY_CONTAINS(editor.run("flight.edit"), "At take-off its velocity jumps by 7.2 m/s");
        COMPARE_NEAR(shownWorld(editor, "Ankle L", 9).translation().y()
                         - shownWorld(editor, "Ankle L", 8).translation().y(),
                     0.3, 1e-6);
    }

    void ikTargetsAndHeldPropsGoWithTheBody()
    {
        Scripted editor(keyedAcrobat());
        selectNamed(editor, {"Hand L"});
        editor.run("ik.add");
        editor.run("add.cube", {{"name", "Prop"}});
        selectNamed(editor, {"Prop", "Hand R"});
        editor.run("space.snap");
        const Document keyed = editor.document();
        selectNamed(editor, {"Hips"});
        editor.run("flight.add", {{"start", 16}, {"end", 36}});
        for (const QString name : {"Hand L", "Hand L target", "Foot R", "Prop"}) {
            COMPARE_NEAR((shownWorld(editor, "Hips", 26).inverse() * shownWorld(editor, name, 26)).matrix(),
                         (worldOf(keyed, "Hips", 26).inverse() * worldOf(keyed, name, 26)).matrix(), 1e-9);
        }

        // Let go in the air, the prop flies on from where the hand really was.
        selectNamed(editor, {"Prop"});
        editor.setFrame(26);
        editor.run("constrain.release");
        editor.run("flight.add", {{"start", 26}, {"end", 50}});
        COMPARE_NEAR(shownWorld(editor, "Prop", 26 + 1e-6).translation(),
                     shownWorld(editor, "Hand R", 26).translation(), 1e-5);
        QVERIFY(strayFromFreeFall(centresOf(editor.document(), 0, idOf(keyed, "Prop")), {26, 50}, 24) < 1e-6);
    }

    void aHigherApexTakesLongerAndKeepsThePoses()
    {
        const Document before = acrobat();
        Scripted editor(before);
        editor.selectFlight(0);
        editor.run("flight.retime", {{"height", 1.9}});
        const Flight flight = editor.clip().flights[0];
        QCOMPARE(flight.duration(), 30); // 2·√(2·1.9/9.81) s is 29.9 frames.
        QCOMPARE(editor.clip().end, 82);
        for (const auto& [now, then] : Pairs{{5, 5}, {16, 16}, {46, 36}, {62, 52}}) {
            COMPARE_NEAR(shownWorld(editor, "Head", now).matrix(), worldOf(before, "Head", then).matrix(), 1e-3);
        }
        QCOMPARE(editor.clip().plants[1].start, 46);

        editor.run("flight.retime", {{"height", 0.5}, {"keep_duration", true}});
        QCOMPARE(editor.clip().flights[0].duration(), 30);
        COMPARE_NEAR(heightOf(editor.evaluator().flightPath(0)), 0.5, 1e-9);
    }

    void itKeepsToItsKeysThroughEditsOfTime()
    {
        Scripted editor(acrobat());
        editor.selectKeys(allKeys(editor.document()));
        editor.run("keys.move", {{"frames", 5}});
        QCOMPARE(editor.clip().flights[0].start, 21);
        QCOMPARE(editor.clip().flights[0].end, 41);
    }

    void anEaseWithoutLegsReportsHowFarItSinks()
    {
        Scripted editor(sceneOf(
            R"("nodes": [{"id": "n", "type": "sphere", "position": [0, 0.5, 0]}], "clips": [{"start": 0, "end": 48}])"));
        selectNamed(editor, {"n"});
        const QString report = editor.run("flight.add", {{"start", 6}, {"end", 30}, {"ease_out", 6}});
        COMPARE_NEAR(shownWorld(editor, "n", 32).translation().y(), 0.5 - 0.18, 0.005);
        VERIFY_CONTAINS(report, "sinks by 0.18 m");
    }

    void stripsAndTimeWarpsPlayItAsTheClipDoes()
    {
        const Document plain = acrobat();
        Scripted editor(plain);
        editor.run("clip.sequence", {{"clips", QStringList{"Somersault"}}});
        const double start = editor.clip().start;
        for (const double frame : {14.0, 22.0, 30.5}) {
            COMPARE_NEAR(shownWorld(editor, "Head", start + frame).matrix(), worldOf(plain, "Head", frame).matrix(),
                         1e-6);
        }

        Document slow = plain;
        slow.clips[0].edit().end = 144;
        slow.clips[0].edit().channels[{timeWarpAddress}] = {curveOf({{0, 0}, {144, 72}}, {Interpolation::Linear})};
        Document flat = slow;
        flattenClip(flat, 0);
        QVERIFY(flat.clips[0]->flights.empty());
        for (const double frame : {14.0, 22.0, 30.5, 38.0}) {
            for (const QString name : {"Head", "Foot L", "Cape M end"}) {
                COMPARE_NEAR(worldOf(slow, name, 2 * frame).matrix(), worldOf(plain, name, frame).matrix(), 1e-9);
                COMPARE_NEAR(worldOf(flat, name, 2 * frame).matrix(), worldOf(plain, name, frame).matrix(), 2e-3);
            }
        }
    }

    void anyFrameIsTheSameHoweverItIsReached()
    {
        const Document document = acrobat();
        std::vector<double> frames(200);
        std::ranges::generate(frames, [random = Random()]() mutable { return random.between(0, 72); });
        std::vector<Mat4> together(frames.size());
        const NodeId tip = idOf(document, "Cape M end");
        Evaluator(document, 0).evaluateEach(frames, [&](std::size_t index, const Pose& pose) {
            together[index] = pose.of(tip).world.matrix();
        });
        for (std::size_t index = 0; index < frames.size(); index += 20) {
            QVERIFY(Evaluator(document, 0).evaluate(frames[index]).of(tip).world.matrix() == together[index]);
        }
    }

    void anExportPlaysIt_data()
    {
        QTest::addColumn<QString>("unit");
        QTest::newRow("in metres") << "metres";
        QTest::newRow("in centimetres") << "centimetres";
    }

    void anExportPlaysIt()
    {
        QFETCH(QString, unit);
        Scripted editor(acrobat());
        editor.run("clip.range", {{"start", 12}, {"end", 24}});
        editor.run("scene.convertUnits", {{"unit", unit}});
        // Scales that are a hair from uniform, as in many files, must not add nodes to the skeleton.
        editor.edit("Scale", [](EditorState& state, const EditContext&) {
            for (const QString name : {"Thigh L", "Chest"}) {
                state.document.editNode(idOf(state.document, name))
                    .values.setVector(Property::Scale, {0.99998, 1, 0.99994});
            }
        });
        const QTemporaryDir folder;
        Progress unwatched;
        QVERIFY(exportFile(editor.document(), folder.filePath("jump.glb"), {}, unwatched).passes());
        const Document written = loadFile(folder.filePath("jump.glb")).document;
        QCOMPARE(written.nodes.size(), editor.document().nodes.size());
        for (const QString name : {"Head", "Toe L", "Cape M end"}) {
            for (const double frame : {14.3, 21.7}) {
                COMPARE_NEAR(
                    worldOf(written, name, written.clips[0]->start + (frame - 12) * written.fps / 24).translation(),
                    shownWorld(editor, name, frame).translation() * editor.document().unit(), 1e-3);
            }
        }
    }
};

KEYARC_TEST(FlightTest)
#include "FlightTest.moc"

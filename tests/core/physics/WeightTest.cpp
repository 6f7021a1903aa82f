#include "core/edit/nodes/Nodes.h"
#include "core/geometry/Capsule.h"
#include "core/geometry/Polygon.h"
#include "core/ops/subjects/PhysicsSubjects.h"
#include "core/scene/Units.h"
#include "tests/support/Acrobat.h"

using namespace keyarc;
using namespace keyarc::test;

class WeightTest : public QObject {
    Q_OBJECT

    static std::vector<WeightMark> marksOf(const Document& document, const QString& top)
    {
        Progress unwatched;
        return scanWeight(document, 0, idOf(document, top), unwatched).marks();
    }

private slots:
    void aHumanoidHasAHumansMasses_data()
    {
        QTest::addColumn<bool>("anyAxes");
        QTest::newRow("plain") << false;
        QTest::newRow("with any axes") << true;
    }

    void aHumanoidHasAHumansMasses()
    {
        QFETCH(bool, anyAxes);
        const Document document = figureOf({.droop = 80, .anyAxes = anyAxes});
        const Body body = bodyOf(document, partOf(document, "hips"));
        QVERIFY(body.kilograms() > 55 && body.kilograms() < 85);
        const auto thigh = std::ranges::find(body.masses, partOf(document, "leftUpperLeg"), &Mass::node);
        COMPARE_NEAR(thigh->kilograms / body.kilograms(), 0.145, 0.002);
        // A standing adult's centre of mass is a little above the hip joints.
        const Pose pose = poseOf(document);
        const Vec3 above = centreOfMass(pose, body) - pose.of(partOf(document, "leftUpperLeg")).origin();
        QVERIFY(above.y() > 0.02 && above.y() < 0.15);
        COMPARE_NEAR(centreOfMass(pose, body).x(), 0, 1e-9);
    }

    void anythingElseWeighsItsVolume()
    {
        const Document document = sceneOf(R"("nodes": [{"id": "big", "type": "cube", "size": [2, 1, 1]},
            {"id": "small", "type": "cube", "parent": "big", "position": [0, 3, 0], "scale": [-1, 1, 1], "pivot": [0, -0.5, 0]}])");
        const Body body = bodyOf(document, idOf(document, "big"));
        COMPARE_NEAR(body.kilograms(), 3000, 1e-3);
        COMPARE_NEAR(centreOfMass(poseOf(document), body), Vec3(0, 3.5 / 3, 0), 1e-6);
        COMPARE_NEAR(body.masses[1].radius, std::sqrt(1.0 / 6), 1e-6); // A unit cube's moment of inertia is m/6.
    }

    void flatShapesWeighTooAndGivenMassesWin()
    {
        Scripted editor(sceneOf(
            R"("space": "2d", "nodes": [{"id": "a", "type": "rectangle"}, {"id": "b", "type": "rectangle", "parent": "a", "position": [2, 0, 0]}])"));
        const auto centre = [&] {
            return centreOfMass(editor.pose(), bodyOf(editor.document(), idOf(editor.document(), "a")));
        };
        COMPARE_NEAR(centre(), Vec3(1, 0, 0), 1e-6);
        selectNamed(editor, {"a"});
        editor.run("mass.edit", {{"kilograms", 2}});
        selectNamed(editor, {"b"});
        editor.run("mass.add", {{"kilograms", 3}});
        COMPARE_NEAR(centre(), Vec3(1.5, 0, 0), 1e-6);
        selectNamed(editor, {"a"});
        editor.run("mass.reset");
        COMPARE_NEAR(centre(), Vec3(1, 0, 0), 1e-6);
    }

    void oneEditedJointLeavesTheOthersTheirMasses()
    {
        Scripted editor(acrobat());
        const NodeId hips = idOf(editor.document(), "Hips");
        const double before = bodyOf(editor.document(), hips).kilograms();
        selectNamed(editor, {"Toe L"});
        editor.run("mass.add", {{"kilograms", 5}});
        COMPARE_NEAR(editor.clip().flights[0].linked.body->kilograms(), before + 5, 1e-9);
    }

    void aPoseIsBalancedOverItsSupport_data()
    {
        QTest::addColumn<QByteArray>("place");
        QTest::addColumn<int>("corners");
        QTest::addColumn<bool>("balanced");
        QTest::newRow("standing") << QByteArray(R"("position": [0, 0.5, 0])") << 4 << true;
        QTest::newRow("tipped") << QByteArray(R"("position": [0, 0.683, 0], "rotation": [0, 0, 30])") << 2 << false;
        QTest::newRow("on its edge") << QByteArray(R"("position": [0, 0.707, 0], "rotation": [0, 0, 45])") << 2 << true;
        QTest::newRow("in the air") << QByteArray(R"("position": [0, 0.6, 0])") << 0 << false;
    }

    void aPoseIsBalancedOverItsSupport()
    {
        QFETCH(QByteArray, place);
        QFETCH(int, corners);
        QFETCH(bool, balanced);
        const Document document = sceneOf(R"("nodes": [{"id": "n", "type": "cube", )" + place + "}]");
        const Balance balance = Scales(document, idOf(document, "n")).balanceOf(poseOf(document));
        QCOMPARE(balance.support.size(), corners);
        QCOMPARE(balance.balanced, balanced);
    }

    void aPlantedFootStandsAtAnyHeight()
    {
        Document document = acrobat();
        document.scene.setNumber(Property::FloorHeight, -2);
        const Scales scales(document, idOf(document, "Hips"));
        QVERIFY(scales.balanceOf(poseOf(document, 0)).balanced);
        QVERIFY(scales.balanceOf(poseOf(document, 26)).support.empty());
    }

    void aBodyStandsOnWhatIsUnderIt_data()
    {
        QTest::addColumn<QByteArray>("table");
        QTest::addColumn<int>("corners");
        QTest::addColumn<bool>("balanced");
        QTest::newRow("on a table") << QByteArray(R"("position": [0, 1.5, 0])") << 4 << true;
        QTest::newRow("on a turned one") << QByteArray(R"("position": [0, 0, 0], "rotation": [0, 0, 90])") << 4 << true;
        QTest::newRow("over its edge") << QByteArray(R"("position": [2.2, 1.5, 0])") << 2 << false;
        QTest::newRow("above it") << QByteArray(R"("position": [0, 1.4, 0])") << 0 << false;
        QTest::newRow("beside it") << QByteArray(R"("position": [3, 1.5, 0])") << 0 << false;
        QTest::newRow("under it") << QByteArray(R"("position": [0, 3.8, 0])") << 0 << false;
        QTest::newRow("on an unseen one") << QByteArray(R"("position": [0, 1.5, 0], "visible": false)") << 0 << false;
    }

    void aBodyStandsOnWhatIsUnderIt()
    {
        QFETCH(QByteArray, table);
        QFETCH(int, corners);
        QFETCH(bool, balanced);
        const Document document =
            sceneOf(R"("nodes": [{"id": "n", "type": "cube", "position": [0, 2.4, 0], "size": [0.8, 0.8, 0.8]},
            {"id": "table", "type": "cube", "size": [4, 1, 4], )"
                    + table + "}]");
        const Balance balance = Scales(document, idOf(document, "n")).balanceOf(poseOf(document));
        QCOMPARE(balance.support.size(), corners);
        QCOMPARE(balance.balanced, balanced);
        COMPARE_NEAR(balance.level, corners > 0 ? 2 : 0, 1e-6);
    }

    void aPropThatIsLetGoSupportsNothing()
    {
        const Document document =
            sceneOf(R"("nodes": [{"id": "n", "type": "cube", "position": [0, 2, 0]}, {"id": "world"},
            {"id": "prop", "type": "cube", "parent": "n", "position": [3, -1.5, 0], "holder": {"node": "world"}}])");
        QVERIFY(Scales(document, idOf(document, "n")).balanceOf(poseOf(document)).support.empty());
    }

    void aJumpOntoABoxIsFound()
    {
        Scripted editor(sceneOf(
            R"("nodes": [{"id": "n", "type": "cube"}, {"id": "box", "type": "cube", "position": [3, 0.5, 0], "size": [2, 1, 2]}],
            "clips": [{"start": 0, "end": 48, "channels": [{"node": "n", "property": "position.x", "keys": [{"frame": 10, "value": 0}, {"frame": 30, "value": 3}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 10, "value": 0.5, "interpolation": "linear"}, {"frame": 20, "value": 3, "interpolation": "linear"}, {"frame": 30, "value": 1.5}]}]}])"));
        selectNamed(editor, {"n"});
        editor.run("flight.find");
        QCOMPARE(editor.clip().flights.size(), 1);
        QVERIFY(editor.clip().flights[0].start == 10 && editor.clip().flights[0].end == 30);
        QVERIFY(std::ranges::none_of(marksOf(editor.document(), "n"),
                                     [](const WeightMark& mark) { return mark.kind == WeightMark::Hangs; }));
    }

    void impossibleFramesAreMarkedUntilTheyFly()
    {
        const auto marks = marksOf(keyedAcrobat(), "Hips");
        QVERIFY(std::ranges::any_of(marks, [](const WeightMark& mark) {
            return mark.kind == WeightMark::Hangs && mark.frames.start <= 24 && mark.frames.end >= 24;
        }));
        QVERIFY(marksOf(acrobat(), "Hips").empty());
        QVERIFY(marksOf(walker(), "Hips").empty());

        // A box that starts to slide at once, at 12 m/s.
        const auto shoved = marksOf(
            sceneOf(
                R"("nodes": [{"id": "n", "type": "cube", "position": [0, 0.5, 0]}], "clips": [{"start": 0, "end": 48, "channels": [{"node": "n", "property": "position.x",
            "keys": [{"frame": 20, "value": 0, "interpolation": "linear"}, {"frame": 60, "value": 20}]}]}])"),
            "n");
        QCOMPARE(shoved.size(), 1);
        QVERIFY(shoved[0].kind == WeightMark::Unpushed && shoved[0].frames == (FrameRange{19, 21}));
    }

    void flightsAreFoundFromTheContacts()
    {
        Scripted editor(keyedAcrobat());
        editor.run("flight.find");
        QCOMPARE(editor.clip().flights, acrobat().clips[0]->flights);
        Scripted walking(walker());
        VERIFY_CONTAINS(errorOf([&] { return walking.run("flight.find"); }), "never leaves the floor");
    }

    void aLowHopOnShortLegsIsFound()
    {
        Document figure = figureOf({.legs = 0.3});
        const Address height{partOf(figure, "hips"), Property::Position, 1};
        const double rest = figure.stored(height).x();
        figure.clips[0].edit().channels[{height}] = {
            curveOf({{10, rest}, {11, rest + 0.035}, {19, rest + 0.035}, {20, rest}}, {Interpolation::Linear})};
        figure.clips[0].edit().end = 30;
        Scripted editor(figure);
        VERIFY_CONTAINS(editor.run("flight.find"), "from frame 10 to 20");
    }

    void aCharacterWithoutAUnitGetsALifeSizeGravity()
    {
        Document document = keyedAcrobat();
        scaleLengths(document, 100);
        Scripted editor(document);
        VERIFY_CONTAINS(editor.run("flight.find"), "giant");
        COMPARE_NEAR(gravityOf(editor.document().scene), 981, 2);
        COMPARE_NEAR(shownWorld(editor, "Head", 26).translation() / 100, worldOf(acrobat(), "Head", 26).translation(),
                     0.005);
    }

    void aHullHoldsAllItsPoints()
    {
        Random random;
        std::vector<Vec2> points{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {0, 2}};
        std::generate_n(std::back_inserter(points), 50, [&] { return Vec2(random.vector(1).head<2>()); });
        const std::vector<Vec2> hull = convexHull(points);
        QCOMPARE(hull.size(), 4);
        QCOMPARE(distanceToHull(hull, {1, 1}), 0);
        COMPARE_NEAR(distanceToHull(hull, {5, 6}), 5, 1e-12);
    }

    void capsulesAreAsFarApartAsTheirNearestPoints()
    {
        Random random;
        for (int round = 0; round < 200; ++round) {
            const Capsule a{random.vector(1), random.vector(1), 0.1};
            const Vec3 start = random.vector(1);
            const Capsule b{start, round % 4 == 0 ? Vec3(start + a.end - a.start) : random.vector(1), 0.2};
            double least = HUGE_VAL;
            for (int step = 0; step <= 500; ++step) {
                const Vec3 point = a.start + (a.end - a.start) * step / 500;
                least = std::min(least, (b.nearestTo(point) - point).norm());
            }
            COMPARE_NEAR(a.gapTo(b), least - 0.3, 2e-3);
        }
    }
};

KEYARC_TEST(WeightTest)
#include "WeightTest.moc"

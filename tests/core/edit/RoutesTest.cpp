#include "core/edit/routes/Routes.h"

#include "core/curve/Shaping.h"
#include "core/edit/Invariants.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/Chase.h"
#include "core/edit/routes/PathEdits.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/view/Graph.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Three units along X in four frames, and then five along Y.
Document corner()
{
    Document scene = sceneWith(curveOf({{0, 0}, {4, 3}, {40, 3}}, {Interpolation::Linear}));
    scene.clips[0].edit().channels[{{1, Property::Position, 1}}] = {
        curveOf({{0, 0}, {4, 0}, {40, 5}}, {Interpolation::Linear})};
    return scene;
}

Document flight()
{
    Document scene = sceneOf(
        R"("nodes": [{"id": "n"}, {"id": "p", "type": "path", "points": [[0, 0, 0], [4, 1, 3], [8, 2, 0], [9, 5, -4]]}])");
    attachToPath(scene, {}, 1, 2);
    return scene;
}

/// A cube goes once round the origin.
Document circuit(double frames)
{
    Document scene = sceneOf(R"("nodes": [{"id": "n", "type": "cube"}, {"id": "p", "type": "path", "closed": true,
        "points": [[10, 0, 0], [0, 0, 10], [-10, 0, 0], [0, 0, -10]]}], "clips": [{"start": 0, "end": )"
                             + QByteArray::number(frames) + "}]");
    attachToPath(scene, {}, 1, 2);
    return scene;
}

Vec3 placeAt(const Document& scene, double frame)
{
    return worldOf(scene, "n", frame).translation();
}

void edit(Document& scene, const std::function<void()>& change)
{
    const Document before = scene;
    change();
    restoreInvariants(scene, before);
}

} // namespace

class RoutesTest : public QObject {
    Q_OBJECT

private slots:
    void constantSpeedComesOffExactly()
    {
        const Document original = corner();
        Document scene = original;
        edit(scene, [&] { setConstantSpeed(scene, 0, 1); });
        COMPARE_NEAR(placeAt(scene, 10), Vec3(2, 0, 0), 1e-9);
        COMPARE_NEAR(placeAt(scene, 35), Vec3(3, 4, 0), 1e-9);
        edit(scene, [&] { removeRetiming(scene, 0, 1); });
        QVERIFY(scene == original);
    }

    void retimedKeysShowAndAreEditedWhereTheyPlay()
    {
        Document scene = corner();
        edit(scene, [&] { setConstantSpeed(scene, 0, 1); });
        QCOMPARE(shownKeyFrames(*scene.clips[0], {&xChannel, 1}), std::vector({0.0, 15.0, 40.0}));
        edit(scene, [&] { setValue(scene, {.frame = 15, .autoKey = true}, xChannel.address, scalarValue(2)); });
        QCOMPARE(framesOf(scene), std::vector({0.0, 4.0, 40.0}));
        QCOMPARE(scene.clips[0]->channels.at(xChannel).curve.keys.value(1).x(), 2.0);
    }

    void aPinHoldsItsPlaceThroughReshaping()
    {
        Document scene = corner();
        edit(scene, [&] { setConstantSpeed(scene, 0, 1); });
        KeySelection key{{xChannel, {4}}};
        edit(scene, [&] { retimeKeys(scene, 0, key, {.shift = 15}); });
        QVERIFY(scene.clips[0]->channels.at(xChannel) == corner().clips[0]->channels.at(xChannel));
        COMPARE_NEAR(placeAt(scene, 30), Vec3(3, 0, 0), 1e-9);
        edit(scene, [&] { setKey(scene, {.frame = 40}, {1, Property::Position, 1}, scalarValue(20)); });
        COMPARE_NEAR(placeAt(scene, 30), Vec3(3, 0, 0), 1e-8);
        VERIFY_CONTAINS(errorOf([&] { anchorPlaces(scene, 0, 1, {{0.9, 10}}); }), "cannot pass");
    }

    void aPinOnAPathOutlastsItsPoints()
    {
        Document scene = flight();
        edit(scene, [&] { anchorPlaces(scene, 0, 1, {{routeOf(scene, 0, 1, 0)->progressOf(2), 9}}); });
        const auto path = [&] { return Evaluator(scene, 0).evaluate(0); };
        edit(scene, [&] { splitPath(scene, path().of(2), 0.4); });
        edit(scene,
             [&] { transformPoints(scene, {}, path().of(2), std::array{0}, Affine(Eigen::Translation3d(-9, 0, 0))); });
        edit(scene, [&] { removePoints(scene, 2, std::array{1, 2}); });
        COMPARE_NEAR(placeAt(scene, 9), Vec3(8, 2, 0), 1e-7);
    }

    void aPointInsertedBesideFreeHandlesKeepsTheShapeAndTheKeys()
    {
        Document scene = flight();
        setKey(scene, {}, {2, Property::Points, 3 * 3 + 1}, scalarValue(5));
        setPointKind(scene, Evaluator(scene, 0).evaluate(0).of(2), std::array{0, 1, 2, 3}, PointKind::Broken);
        const Document before = scene;
        QCOMPARE(splitPath(scene, Evaluator(before, 0).evaluate(0).of(2), 1.3), 2);
        for (const double frame : {7, 20, 44}) {
            COMPARE_NEAR(placeAt(scene, frame), placeAt(before, frame), 1e-7);
        }
    }

    void theSpeedGraphReadsAndSetsUnitsASecond()
    {
        Document scene = corner();
        setConstantSpeed(scene, 0, 1);
        Curve curve = playedCurve(*scene.clips[0], {{1, Property::Progress}});
        const auto graph = [&] { return Graph(curve, EulerOrder::Xyz, Vec3::Zero(), {8, 24}); };
        COMPARE_NEAR(graph().at(10).head<2>(), Vec2(2, 4.8), 1e-6);
        for (const int end : {0, 1}) {
            curve.keys = curve.keys.with(graph().keyWithValue(end, speedLine, -1));
        }
        // Easing both ends makes the speed a parabola, which peaks at one and a half times its mean.
        COMPARE_NEAR(graph().at(20).head<2>(), Vec2(4, 7.2), 1e-4);
    }

    void bakingKeepsTheMotionInEveryRotationMode()
    {
        for (const int mode : {1, quaternionMode, axisAngleMode}) {
            Document scene = flight();
            scene.editNode(1).values.setNumber(Property::RotationMode, mode);
            scene.editNode(1).values.setNumber(Property::Bank, 0.3);
            const Document before = scene;
            const RouteError error = bakeRoute(scene, 0, 1, {1e-3, 0.1, false}, m_progress);
            QVERIFY2(error.units < 2e-3 && error.degrees < 0.5, qPrintable(QString::number(error.degrees)));
            removeNodes(scene, Evaluator(scene, 0).evaluate(0), std::array{2});
            COMPARE_NEAR(worldOf(scene, "n", 13.25).matrix(), worldOf(before, "n", 13.25).matrix(), 0.01);
        }
    }

    void bakingOnWholeFramesMakesFewKeysAndHoldsThere()
    {
        for (const int mode : {1, quaternionMode, axisAngleMode}) {
            Document scene = flight();
            scene.editNode(1).values.setNumber(Property::RotationMode, mode);
            const Document before = scene;
            const Clip& old = *before.clips[0];
            const int keys = bakeRoute(scene, 0, 1, {0.02, 1, true}, m_progress).keys;
            QVERIFY2(keys < 2 * (old.end - old.start), qPrintable(QString::number(keys)));
            for (const double frame : keyFrames(*scene.clips[0], channelsOf(*scene.clips[0], {}))) {
                QCOMPARE(frame, std::round(frame));
            }
            for (int frame = int(old.start); frame <= old.end; ++frame) {
                const Affine was = worldOf(before, "n", frame);
                const Affine now = worldOf(scene, "n", frame);
                QVERIFY((now.translation() - was.translation()).norm() <= 0.02);
                QVERIFY(degreesBetween(Quat(now.linear()), Quat(was.linear())) <= 1);
            }
        }
    }

    void aPinBesideAKeyMakesNoSpikeInTheSpeed()
    {
        Document scene = flight();
        const ChannelId id{{1, Property::Progress}};
        Curve& even = scene.clips[0].edit().channels.at(id).curve;
        even = withInsertedKey(curveOf({{0, 0}, {48, 1}}, {.tangent = Tangent::Linear}), 26);
        anchorPlaces(scene, 0, 1, {{0.5, 36}});
        // It covers half the route in 36 frames and half in 12, so it only ever speeds up across the pin.
        const Curve curve = scene.clips[0]->channels.at(id).curve;
        const auto speedAt = [&](double frame) {
            return (evaluate(curve, frame + 0.01) - evaluate(curve, frame)).x() / 0.01;
        };
        for (int step = 0; step < 32; ++step) {
            const double gain = speedAt(32.25 + step / 4.0) / speedAt(32 + step / 4.0);
            QVERIFY2(gain > 0.99 && gain < 1.15, qPrintable(QString("%1 at step %2").arg(gain).arg(step)));
        }
    }

    void aLongWindingRouteBecomesAsCloseAPathAsAShortOne()
    {
        std::array<Pairs, 2> keys;
        for (int frame = 0; frame <= 2400; frame += 6) {
            keys[0].emplace_back(frame, std::sin(0.1 * frame));
            keys[1].emplace_back(frame, std::cos(0.13 * frame));
        }
        Document scene = sceneWith(curveOf(keys[0]));
        scene.clips[0].edit().channels[{{1, Property::Position, 1}}] = {curveOf(keys[1])};
        const Document before = scene;
        (void)keysToPath(scene, {}, 1, m_progress);
        for (const double frame : {3.0, 801.0, 1203.5, 2397.0}) {
            COMPARE_NEAR(placeAt(scene, frame), placeAt(before, frame), 0.005);
        }
    }

    void keysBecomeAPathInOneClipAlone()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "n", "parent": "base"}, {"id": "base", "rotation": [0, 40, 0], "scale": [2, 2, 2]}], "clips": [{"start": 0, "end": 30, "channels": [
        {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 30, "value": 6}]},
        {"node": "n", "property": "position.y", "keys": [{"frame": 0, "value": 3}, {"frame": 12, "value": 0, "tangent": "contact"}, {"frame": 30, "value": 2}]}]}])");
        duplicateClip(scene, 0);
        const Document before = scene;
        const RouteError error = keysToPath(scene, {}, 1, m_progress);
        QVERIFY(error.keys == 3 && error.units < 0.01 && !scene.clips[0]->animates(xChannel.address));
        COMPARE_NEAR(worldOf(scene, "n", 17).matrix(), worldOf(before, "n", 17).matrix(), error.units + 1e-9);
        COMPARE_NEAR(worldOf(scene, "n", 17, 1).matrix(), worldOf(before, "n", 17).matrix(), 0);
    }

    void aBankSuitsTheSpeed_data()
    {
        QTest::addColumn<double>("frames");
        QTest::addColumn<double>("degrees");
        QTest::newRow("far too fast") << 48.0 << 50.0;
        QTest::newRow("a crawl") << 960.0 << 25.0;
    }

    void aBankSuitsTheSpeed()
    {
        QFETCH(double, frames);
        QFETCH(double, degrees);
        Document scene = circuit(frames);
        const Lean lean = bankIntoTurns(scene, 0, 1);
        const Vec3 top = worldOf(scene, "n", lean.frame).linear().col(1);
        COMPARE_NEAR(toDegrees(std::acos(top.y())), degrees, 1e-6);
        QVERIFY(top.dot(placeAt(scene, lean.frame)) < 0);
    }

    void aChasingCameraKeepsItsDistanceAtAnyPace()
    {
        Document scene = circuit(48);
        setKey(scene, {0, 10}, {1, Property::Progress}, scalarValue(0.6));
        const NodeId camera = addNode(scene, NodeType::Camera, "c");
        attachToPath(scene, {}, camera, 2);
        chase(scene, {}, camera, 1);
        const double first = (placeAt(scene, 0) - worldOf(scene, "c", 0).translation()).norm();
        for (int frame = 0; frame <= 48; frame += 3) {
            const Vec3 sight = placeAt(scene, frame) - worldOf(scene, "c", frame).translation();
            QVERIFY(first > 2 && std::abs(sight.norm() - first) < 0.1 * first);
            QVERIFY(sight.dot(-worldOf(scene, "n", frame).linear().col(2)) > 0);
            COMPARE_NEAR(-worldOf(scene, "c", frame).linear().col(2), sight.normalized(), 1e-9);
        }
    }

    void aChasingCameraIsRetimedWithItsLeaderUntilItHasItsOwnTiming()
    {
        Document scene = circuit(48);
        const NodeId camera = addNode(scene, NodeType::Camera, "c");
        attachToPath(scene, {}, camera, 2);
        chase(scene, {}, camera, 1);
        const auto progressOf = [&](NodeId id, double frame) {
            return poseOf(scene, frame).of(id).values.number(Property::Progress);
        };
        const double lag = progressOf(1, 0) - progressOf(camera, 0);
        for (const double progress : {0.6, 0.1}) {
            edit(scene, [&] { anchorPlaces(scene, 0, 1, {{progress, 10}}); });
            COMPARE_NEAR(progressOf(camera, 10), progress - lag, 1e-9);
            COMPARE_NEAR(progressOf(camera, 31), progressOf(1, 31) - lag, 1e-9);
        }
        edit(scene, [&] { setKey(scene, {0, 20}, {camera, Property::Progress}, scalarValue(0.2)); });
        const double own = progressOf(camera, 31);
        edit(scene, [&] { setConstantSpeed(scene, 0, 1); });
        QCOMPARE(progressOf(camera, 31), own);
    }

    void leavingAPathLeavesTheNodeWhereItIs()
    {
        Document scene = flight();
        const Affine before = worldOf(scene, "n", 20);
        detachFromRoute(scene, {.frame = 20}, 1);
        COMPARE_NEAR(worldOf(scene, "n", 40).matrix(), before.matrix(), 1e-9);
    }

private:
    Progress m_progress;
};

KEYARC_TEST(RoutesTest)
#include "RoutesTest.moc"

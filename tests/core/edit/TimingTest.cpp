#include "core/edit/clips/Timing.h"

#include "core/edit/clips/Clips.h"
#include "core/edit/curves/ChannelEdits.h"
#include "core/edit/keys/Clipboard.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/keys/Posing.h"
#include "core/eval/Looping.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Document ramp()
{
    return sceneWith(curveOf({{0, 0}, {10, 1}, {20, 4}}, {Interpolation::Linear}));
}

} // namespace

class TimingTest : public QObject {
    Q_OBJECT

private slots:
    void aKeyOfSquashIsNoPoseOfThePosition()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {12, 8}}));
        setKey(scene, {.frame = 5}, {1, Property::Squash}, scalarValue(0.5));
        QCOMPARE(tween(scene, {.frame = 9}, std::array{1}, 0.25), (FrameRange{0, 12}));
        QCOMPARE(framesOf(scene), std::vector({0.0, 9.0, 12.0}));
        COMPARE_NEAR(xAt(scene, 9), 2, 1e-12);
    }

    void scalingPlaysTheSameMotionAtOtherTimes_data()
    {
        QTest::addColumn<double>("scale");
        QTest::newRow("faster") << 0.8;
        QTest::newRow("slower") << 2.5;
        QTest::newRow("backwards") << -1.0;
        QTest::newRow("backwards and faster") << -0.4;
    }

    void scalingPlaysTheSameMotionAtOtherTimes()
    {
        QFETCH(double, scale);
        Random random;
        for (int round = 0; round < 40; ++round) {
            const bool turns = round % 2 == 0;
            Document scene = sceneWith(random.curve(turns ? CurveKind::Rotation : CurveKind::Scalar, 5));
            KeySelection keys = allKeys(scene);
            // Backwards, a step holds its other key.
            changeShapes(scene, 0, keys, [](KeyShape& shape) {
                if (shape.interpolation == Interpolation::Step) {
                    shape.interpolation = Interpolation::Ease;
                    shape.easing = {EaseShape::Back, EaseEnds::In};
                }
            });
            const Document before = scene;
            retimeKeys(scene, 0, keys, {3, scale});
            for (int sample = 0; sample < 10; ++sample) {
                const double frame = random.between(before.clips[0]->start, before.clips[0]->end);
                COMPARE_NEAR(worldOf(scene, "n", 3 + scale * (frame - 3)).matrix(),
                             worldOf(before, "n", frame).matrix(), 1e-7);
            }
        }
    }

    void scalingByZeroLeavesOneFiniteKey()
    {
        Document scene = sceneWith(Random().curve(CurveKind::Scalar, 6));
        const double last = xAt(scene, 1000);
        KeySelection keys = allKeys(scene);
        QCOMPARE(countOf(retimeKeys(scene, 0, keys, {4, 0})), 1);
        QCOMPARE(framesOf(scene), std::vector({4.0}));
        QCOMPARE(xAt(scene, 9), last);
    }

    void aMovedKeyReplacesTheOneItLandsOn()
    {
        Document scene = ramp();
        KeySelection keys{{xChannel, {0}}};
        QVERIFY(retimeKeys(scene, 0, keys, {.shift = 10}) == KeySelection({{xChannel, {10}}}));
        QCOMPARE(framesOf(scene), std::vector({10.0, 20.0}));
        QCOMPARE(xAt(scene, 10), 0.0);
        QVERIFY(retimeKeys(scene, 0, keys, {.shift = 15}, {}, Originals::Keep).isEmpty());
        QCOMPARE(framesOf(scene), std::vector({10.0, 20.0, 25.0}));
    }

    void reversingAndSnappingKeepToTheSelection()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {2.4, 1}, {3.6, 5}, {10, 2}, {20, 3}}));
        KeySelection keys = keysBetween(*scene.clips[0], {&xChannel, 1}, 1, 10);
        retimeKeys(scene, 0, keys, {.wholeFrames = true});
        reverseKeys(scene, 0, keys);
        QCOMPARE(framesOf(scene), std::vector({0.0, 2.0, 8.0, 10.0, 20.0}));
        QCOMPARE(xAt(scene, 8), 5.0);
        QCOMPARE(xAt(scene, 2), 2.0);
    }

    void aLockedChannelIsNeverEdited()
    {
        Document scene = ramp();
        setLocked(scene, 0, {&xChannel, 1}, true);
        const Document before = scene;
        KeySelection keys = allKeys(scene);
        retimeKeys(scene, 0, keys, {.shift = 1});
        deleteKeys(scene, 0, keys);
        setKey(scene, {.frame = 3}, xChannel.address, scalarValue(1));
        setOffset(scene, 0, {&xChannel, 1}, 2);
        QVERIFY(scene == before);
    }

    void timeRipplesThroughKeysMarkersAndTheRange()
    {
        Document scene = ramp();
        scene.clips[0].edit().markers = {{5, {"Early"}}, {15, {"Late"}}};
        QCOMPARE(rippleTime(scene, 0, 5, 2), 0);
        QCOMPARE(framesOf(scene), std::vector({0.0, 12.0, 22.0}));
        QCOMPARE(scene.clips[0]->markers.at(17).name, "Late");
        QCOMPARE(rippleTime(scene, 0, 5, -7), 1);
        QCOMPARE(framesOf(scene), std::vector({0.0, 15.0}));
        QCOMPARE(scene.clips[0]->end, 15.0);
        QCOMPARE(scene.clips[0]->markers.at(5).name, "Early");
    }

    void aNewRateKeepsFramesOrSeconds()
    {
        Document frames = ramp();
        setOffset(frames, 0, {&xChannel, 1}, 2);
        Document seconds = frames;
        setFrameRate(frames, 60, false);
        setFrameRate(seconds, 60, true);
        Document whole = ramp();
        setFrameRate(whole, 25, true, true);
        QCOMPARE(framesOf(whole), std::vector({0.0, 10.0, 21.0}));
        QCOMPARE(xAt(frames, 12), 1.0);
        QCOMPARE(xAt(seconds, 30), 1.0);
        QCOMPARE(seconds.clips[0]->end, 50.0);
    }

    void aLoopKeepsItsLengthAtANewRate_data()
    {
        QTest::addColumn<Pairs>("turns");
        QTest::addColumn<double>("end");
        QTest::newRow("a loop") << Pairs{{0, 0}, {10, 40}, {20, 0}} << 20 * 25.0 / 24;
        QTest::newRow("another last pose") << Pairs{{0, 0}, {10, 40}, {20, 5}} << 21.0;
        QTest::newRow("a hold at the end") << Pairs{{0, 0}, {10, 40}, {15, 0}} << 21.0;
    }

    void aLoopKeepsItsLengthAtANewRate()
    {
        QFETCH(Pairs, turns);
        QFETCH(double, end);
        Document scene = ramp();
        scene.clips[0].edit().channels[{{scene.nodes.front()->id, Property::Rotation, 1}}] = {curveOf(turns)};
        setFrameRate(scene, 25, true);
        COMPARE_NEAR(scene.clips[0]->end, end, 1e-9);
    }

    void keysArePastedIntoAnotherClipAndNode()
    {
        Document scene =
            sceneOf(R"("nodes": [{"id": "a"}, {"id": "n", "rotationMode": "quaternion"}], "clips": [{"channels": [
        {"node": "a", "property": "position.x", "keys": [{"frame": 2, "value": 1}, {"frame": 8, "value": 4}]},
        {"node": "a", "property": "rotation.y", "keys": [{"frame": 2, "value": 0}, {"frame": 8, "value": 80}]}]}])");
        const Clipboard copied = copyKeys(scene, 0, allKeys(scene));
        const int clip = addClip(scene, 0);
        paste(scene, {clip, 20}, copied, std::array{2});
        for (const double frame : {2.0, 3.5, 8.0}) {
            COMPARE_NEAR(worldOf(scene, "n", frame + 18, clip).matrix(), worldOf(scene, "a", frame).matrix(), 1e-3);
        }
        scene.editNode(2).values.setNumber(Property::Locked, 1);
        VERIFY_CONTAINS(errorOf([&] { return paste(scene, {}, copied, std::array{2}); }), "Nothing here takes");
    }

    void aPoseIsCarriedWithItsUnkeyedChanges()
    {
        Document scene = ramp();
        carryPose(scene, {.frame = 5}, std::array{1}, 30);
        QCOMPARE(xAt(scene, 30), 0.5);
        setValue(scene, {.frame = 5}, xChannel.address, scalarValue(7));
        carryPose(scene, {.frame = 5}, std::array{1}, 40);
        QCOMPARE(xAt(scene, 40), 7.0);
        QCOMPARE(scene.clips[0]->channels.size(), 1);
    }

    void aBreakdownLiesBetweenItsNeighbours_data()
    {
        QTest::addColumn<double>("amount");
        QTest::newRow("favouring the first") << 0.25;
        QTest::newRow("overshooting") << 1.3;
        QTest::newRow("anticipating") << -0.2;
    }

    void aBreakdownLiesBetweenItsNeighbours()
    {
        QFETCH(double, amount);
        Document scene = sceneOf(R"("nodes": [{"id": "n", "rotationMode": "quaternion"}], "clips": [{"channels": [
        {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 2, "interpolation": "step"}, {"frame": 8, "value": 6}]},
        {"node": "n", "property": "orientation", "keys": [{"frame": 0, "value": [0, 0, 0, 1]}, {"frame": 8, "value": [0, 0, 1, 1]}]}]}])");
        tween(scene, {.frame = 6}, std::array{1}, 0.9);
        tween(scene, {.frame = 6}, std::array{1}, amount);
        COMPARE_NEAR(xAt(scene, 7), 2 + 4 * amount, 1e-12);
        COMPARE_NEAR(worldOf(scene, "n", 6).linear(), turnAbout(Vec3::UnitZ(), 90 * amount).toRotationMatrix(), 1e-9);
        VERIFY_CONTAINS(errorOf([&] { tween(scene, {.frame = 9}, std::array{1}, amount); }), "each side");
    }

    void aBreakdownLeavesTheFramesPastItsPosesAlone()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {48, 9}}, {Interpolation::Ease}));
        scene.clips[0].edit().channels[{{1, Property::Position, 1}}] = {curveOf({{0, 3}, {12, 0}, {24, 2}})};
        const Document before = scene;
        tween(scene, {.frame = 6}, std::array{1}, 0.2);
        COMPARE_NEAR(xAt(scene, 6), 0.2 * xAt(before, 12), 1e-12);
        for (const double frame : {12, 17, 24, 40}) {
            COMPARE_NEAR(xAt(scene, frame), xAt(before, frame), 1e-9);
        }
    }

    void aCycleLinksItsEndsAndRunsThroughTheSeam()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {6, 2}, {18, -2}, {24, 9}}, {.tangent = Tangent::CatmullRom}));
        setCycle(scene, 0, Cycle());
        QCOMPARE(xAt(scene, 24), 0.0);
        // The keys on each side of the seam are 12 frames and 4 units apart.
        COMPARE_NEAR((xAt(scene, 24.001) - xAt(scene, 23.999)) / 0.002, 1.0 / 3, 1e-3);
        setKey(scene, {.frame = 24}, xChannel.address, scalarValue(1));
        QCOMPARE(xAt(scene, 0), 1.0);
        setKey(scene, {.frame = 36}, xChannel.address, scalarValue(5));
        QCOMPARE(xAt(scene, 12), 5.0);
    }

    void aTravellingCycleGainsItsStride()
    {
        Document scene = ramp();
        COMPARE_NEAR(measuredRootMotion(*scene.clips[0], 1), Vec3(4, 0, 0), 0);
        setCycle(scene, 0, Cycle{1, {5, 0, 2}});
        COMPARE_NEAR(worldOf(scene, "n", 60).translation(), Vec3(15, 0, 6), 1e-12);
        COMPARE_NEAR(xAt(scene, -10), -4, 1e-12);
    }

    void rootMotionIsTakenOutOfAWalk()
    {
        Document scene = ramp();
        removeRootMotion(scene, 0, 1, {4, 0, 0});
        QVERIFY(xAt(scene, 0) == 0 && xAt(scene, 10) == -1 && xAt(scene, 20) == 0);
    }

    void anOffsetWrapsRoundTheLoopAndCanBeTakenBack()
    {
        Document scene = ramp();
        setCycle(scene, 0, Cycle());
        const Document plain = scene;
        setOffset(scene, 0, {&xChannel, 1}, 13);
        COMPARE_NEAR(xAt(scene, 3), 1, 1e-12);
        QCOMPARE(framesOf(scene), std::vector({3.0, 13.0, 23.0}));
        Document edited = scene;
        setKey(edited, {.frame = 3}, xChannel.address, scalarValue(6));
        setOffset(edited, 0, {&xChannel, 1}, 0);
        COMPARE_NEAR(xAt(edited, 10), 6, 1e-12);
        setOffset(scene, 0, {&xChannel, 1}, 0);
        QVERIFY(scene == plain);
    }

    void aDelayGrowsDownTheChain()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a"}, {"id": "b", "parent": "a"}, {"id": "n", "parent": "b"}])");
        for (const NodeId id : {1, 2, 3}) {
            scene.clips[0].edit().channels[{{id, Property::Position}}] = {
                curveOf({{0, 0}, {100, 100}}, {Interpolation::Linear})};
        }
        delayDownChains(scene, 0, std::array{1}, 2);
        COMPARE_NEAR(xAt(scene, 50), 50 + 48 + 46, 1e-9);
    }

    void mutingHoldsAndAFrozenCopySwapsBack()
    {
        Document scene = ramp();
        setMuted(scene, {.frame = 15}, {&xChannel, 1}, true);
        QCOMPARE(xAt(scene, 0), 2.5);
        setMuted(scene, {}, {&xChannel, 1}, false);
        freezeCurves(scene, 0, {&xChannel, 1}, true);
        setKey(scene, {.frame = 10}, xChannel.address, scalarValue(8));
        swapFrozen(scene, 0, {&xChannel, 1});
        QCOMPARE(xAt(scene, 10), 1.0);
        swapFrozen(scene, 0, {&xChannel, 1});
        QCOMPARE(xAt(scene, 10), 8.0);
    }

    void everySettingIsSaved()
    {
        const Document scene = sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 20, "preview": [2, 9],
        "markers": [{"frame": 4, "name": "<b>Hit"}], "layers": [{"name": "Fix", "muted": true}], "channels": [
        {"node": "n", "property": "position.x", "offset": 1.5, "mutedAt": 3, "locked": true, "noise": {"amount": 2, "seed": 7},
         "frozen": {"keys": [{"frame": 1, "value": 1, "tangent": "contact"}]}, "keys": [
            {"frame": 0, "value": 0, "ease": {"shape": "back", "ends": "out"}},
            {"frame": 9, "value": 2, "tangent": "free", "weighted": false, "in": [-1, 1], "out": [1, -1]}]}]}])");
        const Clip& clip = *scene.clips[0];
        const Channel& channel = clip.channels.at(xChannel);
        QVERIFY(clip.preview == FrameRange(2, 9) && clip.markers.at(4).name == "<b>Hit" && clip.layers[0].muted);
        QVERIFY(channel.offset == 1.5 && channel.mutedAt == 3 && channel.locked && channel.noise == Noise(2, 8, 1, 7)
                && channel.frozen);
        QVERIFY(channel.curve.keys.shape(0).easing.shape == EaseShape::Back && !channel.curve.keys.shape(1).weighted);
        QVERIFY(readScene(writeScene(scene)).document == scene);
    }
};

KEYARC_TEST(TimingTest)
#include "TimingTest.moc"

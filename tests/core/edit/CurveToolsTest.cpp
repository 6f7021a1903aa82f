#include "core/edit/curves/CurveTools.h"

#include "core/edit/clips/Layers.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/curves/ChannelEdits.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Curve sampled(int last, const std::function<double(int frame)>& at)
{
    Pairs pairs;
    for (int frame = 0; frame <= last; ++frame) {
        pairs.emplace_back(frame, at(frame));
    }
    return curveOf(pairs, {Interpolation::Linear});
}

} // namespace

class CurveToolsTest : public QObject {
    Q_OBJECT

private slots:
    void smoothingRemovesJitterAndKeepsTheTrend()
    {
        Document scene = sceneWith(sampled(60, [](int frame) { return 0.5 * frame + (frame % 2 == 0 ? 0.2 : -0.2); }));
        KeySelection keys = allKeys(scene);
        const ToolReport report = smoothKeys(scene, 0, keys, 4, m_progress);
        for (int frame = 5; frame <= 55; ++frame) {
            COMPARE_NEAR(xAt(scene, frame), 0.5 * frame, 0.01);
        }
        QCOMPARE(xAt(scene, 0), 0.2);
        COMPARE_NEAR(report.error.units, 0.2, 0.01);
    }

    void smoothingDampsAWaveAsAGaussianDoes()
    {
        const double rate = 2 * std::numbers::pi / 24;
        Document scene = sceneWith(sampled(24, [&](int frame) { return std::cos(rate * frame); }));
        setCycle(scene, 0, Cycle());
        KeySelection keys = allKeys(scene);
        smoothKeys(scene, 0, keys, 9, m_progress);
        COMPARE_NEAR(xAt(scene, 0), std::exp(-std::pow(3 * rate, 2) / 2), 0.01);
    }

    void bakingKeysTheMotionEvenly()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {10, 1}}));
        KeySelection keys = allKeys(scene);
        QCOMPARE(bakeKeys(scene, 0, keys, 4, Interpolation::Step, m_progress).keysAfter, 4);
        QCOMPARE(framesOf(scene), std::vector({0.0, 4.0, 8.0, 10.0}));
        COMPARE_NEAR(xAt(scene, 7), 3 * 0.16 - 2 * 0.064, 1e-12); // Smoothstep at 0.4.
    }

    void aCubicReducesToItsEnds()
    {
        const auto cubic = [](int frame) { return std::pow(frame / 30.0 - 1, 3) + frame / 20.0; };
        Document scene = sceneWith(sampled(90, cubic));
        KeySelection keys = allKeys(scene);
        reduceKeys(scene, 0, keys, {0, 0.005}, m_progress);
        QCOMPARE(framesOf(scene), std::vector({0.0, 90.0}));
        COMPARE_NEAR(xAt(scene, 37), cubic(37), 0.005);
    }

    void reducingKeepsEveryFrameWithinTheTolerance_data()
    {
        QTest::addColumn<bool>("quaternion");
        QTest::newRow("three Euler curves") << false;
        QTest::newRow("a quaternion") << true;
    }

    void reducingKeepsEveryFrameWithinTheTolerance()
    {
        QFETCH(bool, quaternion);
        Random random;
        std::vector<Vec3> angles;
        std::vector<Key> turns;
        for (int frame = 0; frame <= 400; ++frame) {
            angles.emplace_back(Vec3(40 * std::sin(frame / 17.0), 70 * std::cos(frame / 29.0), frame)
                                + random.vector(0.08));
            turns.push_back(
                {double(frame), fromEuler(angles.back(), EulerOrder::Xyz).coeffs(), {Interpolation::Linear}});
        }
        Document scene =
            quaternion ? sceneWith({KeyList(CurveKind::Rotation, turns)}) : sceneOf(R"("nodes": [{"id": "n"}])");
        for (int axis = 0; axis < 3 && !quaternion; ++axis) {
            scene.clips[0].edit().channels[{{1, Property::Rotation, axis}}] = {
                sampled(400, [&](int frame) { return angles[frame][axis]; })};
        }
        KeySelection keys = allKeys(scene);
        const ToolReport report = reduceKeys(scene, 0, keys, {0.5, 0}, m_progress);
        QVERIFY(report.keysAfter == countOf(allKeys(scene)) && 10 * report.keysAfter < report.keysBefore);
        const Evaluator evaluator(scene, 0);
        double worst = 0;
        for (const Key& key : turns) {
            worst = std::max(
                worst,
                toDegrees(evaluator.evaluate(key.frame).nodes[0].values.rotation().angularDistance(Quat(key.value))));
        }
        QVERIFY(worst <= 0.5);
        COMPARE_NEAR(report.error.degrees, worst, 1e-6);
    }

    void noiseIsBoundedRepeatableAndLoops()
    {
        const auto noisy = [](int seed) {
            Document scene = sceneWith(curveOf({{0, 5}, {50, 5}}));
            setCycle(scene, 0, Cycle());
            setNoise(scene, 0, {&xChannel, 1}, {0.5, 7, 3, seed});
            return scene;
        };
        double farthest = 0;
        for (int frame = 0; frame < 50; ++frame) {
            farthest = std::max(farthest, std::abs(xAt(noisy(4), frame) - 5));
            COMPARE_NEAR(xAt(noisy(4), frame + 100), xAt(noisy(4), frame), 1e-9);
        }
        QVERIFY(farthest > 0.1 && farthest <= 0.5);
        QVERIFY(xAt(noisy(4), 9) != xAt(noisy(5), 9));
        COMPARE_NEAR(xAt(noisy(4), 49.9999), xAt(noisy(4), 50), 1e-3);

        Document baked = noisy(4);
        KeySelection keys = allKeys(baked);
        bakeKeys(baked, 0, keys, 1, Interpolation::Linear, m_progress);
        QVERIFY(!baked.clips[0]->channels.at(xChannel).noise);
        COMPARE_NEAR(xAt(baked, 31), xAt(noisy(4), 31), 1e-12);
    }

    void aLayerCorrectsDenseKeysWithAFew()
    {
        Document scene = sceneWith(sampled(40, [](int frame) { return std::sin(frame); }));
        const Curve capture = playedCurve(*scene.clips[0], xChannel);
        const int layer = addLayer(scene, 0);
        setZeroKeys(scene, {.frame = 10, .layer = layer}, std::array{1});
        setKey(scene, {.frame = 20, .layer = layer}, xChannel.address, scalarValue(std::sin(20) + 2));
        QVERIFY(playedCurve(*scene.clips[0], xChannel) == capture);
        COMPARE_NEAR(xAt(scene, 5), std::sin(5), 1e-12);
        COMPARE_NEAR(xAt(scene, 15), std::sin(15) + 1, 1e-12);

        const Address weight{layer, Property::LayerWeight};
        setKey(scene, {.frame = 20}, weight, scalarValue(1));
        setKey(scene, {.frame = 40}, weight, scalarValue(0));
        COMPARE_NEAR(xAt(scene, 30), std::sin(30) + 1, 1e-12);
        VERIFY_CONTAINS(
            errorOf([&] { setKey(scene, {.frame = 40, .layer = layer}, xChannel.address, scalarValue(1)); }),
            "no weight");

        Document muted = scene;
        editLayer(muted, 0, layer).muted = true;
        COMPARE_NEAR(xAt(muted, 30), std::sin(30), 1e-12);
        const Document layered = scene;
        mergeLayers(scene, 0, m_progress);
        QVERIFY(scene.clips[0]->layers.empty());
        COMPARE_NEAR(xAt(scene, 26.3), xAt(layered, 26.3), 1e-4);
    }

    void aLayerTurnsAQuaternionInItsOwnAxes()
    {
        const Quat base = turnAbout(Vec3::UnitY(), 90);
        Document scene = sceneWith({KeyList(CurveKind::Rotation, std::array{Key{0, base.coeffs()}})});
        const int layer = addLayer(scene, 0);
        setKey(scene, {.layer = layer}, turnChannel.address, (base * turnAbout(Vec3::UnitX(), 60)).coeffs());
        setValue(scene, {}, {layer, Property::LayerWeight}, scalarValue(0.5));
        COMPARE_NEAR(worldOf(scene, "n").linear(), (base * turnAbout(Vec3::UnitX(), 30)).toRotationMatrix(), 1e-9);
    }

private:
    Progress m_progress;
};

KEYARC_TEST(CurveToolsTest)
#include "CurveToolsTest.moc"

#include "core/edit/keys/KeyShapes.h"

#include "core/curve/Shaping.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Looping.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTestData>

using namespace keyarc;
using namespace keyarc::test;

namespace {

Vec2 handleOf(const Document& scene, int index, Side side)
{
    const Handle handle = handleAt(playedCurve(*scene.clips[0], xChannel), index, side);
    return {handle.frames, handle.value.x()};
}

} // namespace

class KeyShapesTest : public QObject {
    Q_OBJECT

private slots:
    void easingsFollowTheirFormulas_data()
    {
        QTest::addColumn<int>("shape");
        QTest::addColumn<int>("ends");
        QTest::addColumn<double>("time");
        QTest::addColumn<double>("expected");
        const auto row = [](const char* name, EaseShape shape, EaseEnds ends) -> QTestData& {
            return QTest::newRow(name) << int(shape) << int(ends);
        };
        row("sine in is 1 - cos 60", EaseShape::Sine, EaseEnds::In) << 2.0 / 3 << 0.5;
        row("sine out is sin 30", EaseShape::Sine, EaseEnds::Out) << 1.0 / 3 << 0.5;
        row("cubic in", EaseShape::Cubic, EaseEnds::In) << 0.5 << 0.125;
        row("cubic both", EaseShape::Cubic, EaseEnds::InOut) << 0.75 << 0.9375;
        row("back dips by a tenth", EaseShape::Back, EaseEnds::In) << 0.42 << -0.1;
        row("elastic crosses its end a quarter period in", EaseShape::Elastic, EaseEnds::Out) << 0.075 << 1.0;
        row("bounce first lands", EaseShape::Bounce, EaseEnds::Out) << 1 / 2.75 << 1.0;
        row("half the speed is a quarter of the height", EaseShape::Bounce, EaseEnds::Out) << 1.5 / 2.75 << 0.75;
    }

    void easingsFollowTheirFormulas()
    {
        QFETCH(int, shape);
        QFETCH(int, ends);
        QFETCH(double, time);
        QFETCH(double, expected);
        Document scene = sceneWith(curveOf({{10, 2}, {30, 6}}));
        setEasing(scene, 0, {{xChannel, {10}}}, EaseShape(shape), EaseEnds(ends));
        COMPARE_NEAR(xAt(scene, 10 + 20 * time), 2 + 4 * expected, 1e-4);
        COMPARE_NEAR(xAt(scene, 30 - 1e-9), 6, 1e-6);

        const Quat end = turnAbout(Vec3::UnitY(), 100);
        Document turning = sceneWith(
            {KeyList(CurveKind::Rotation, std::array{Key{10, Quat::Identity().coeffs()}, Key{30, end.coeffs()}})});
        setEasing(turning, 0, {{turnChannel, {30}}}, EaseShape(shape), EaseEnds(ends));
        COMPARE_NEAR(worldOf(turning, "n", 10 + 20 * time).linear(),
                     turnAbout(Vec3::UnitY(), 100 * expected).toRotationMatrix(), 1e-4);
    }

    void aContactMakesBothArcsParabolas()
    {
        Document scene = sceneWith(curveOf({{1, 4}, {13, 0}, {21, 2}}));
        KeySelection contact{{xChannel, {13}}};
        setTangent(scene, 0, contact, Tangent::Contact);
        for (const double t : {0.1, 0.5, 0.8}) {
            COMPARE_NEAR(xAt(scene, 1 + 12 * t), 4 * (1 - t * t), 1e-9);
            COMPARE_NEAR(xAt(scene, 21 - 8 * t), 2 * (1 - t * t), 1e-9);
        }
        setKey(scene, {.frame = 1}, xChannel.address, scalarValue(9));
        COMPARE_NEAR(xAt(scene, 7), 9 * 0.75, 1e-9);
    }

    void aBreakdownDoesNotSinkPastAContact()
    {
        Document scene = sceneWith(curveOf({{1, 6}, {7, 0.9}, {13, 0}, {21, 2}}));
        KeySelection contact{{xChannel, {13}}};
        setTangent(scene, 0, contact, Tangent::Contact);
        for (int step = 0; step < 60; ++step) {
            QVERIFY(xAt(scene, 7 + step / 10.0) > xAt(scene, 7.1 + step / 10.0));
        }
    }

    void flatAndLinearTangentsHaveTheirSlopes()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {6, 3}, {9, 9}}));
        KeySelection middle{{xChannel, {6}}};
        setTangent(scene, 0, middle, Tangent::Flat);
        COMPARE_NEAR(xAt(scene, 3), 1.5, 1e-12);
        setTangent(scene, 0, middle, Tangent::Linear);
        QVERIFY(handleOf(scene, 1, Side::In).isApprox(Vec2(-2, -1))
                && handleOf(scene, 1, Side::Out).isApprox(Vec2(1, 2)));
        setBroken(scene, 0, middle, false);
        COMPARE_NEAR(handleOf(scene, 1, Side::In), Vec2(-2, -2.5), 1e-12);
        COMPARE_NEAR(handleOf(scene, 1, Side::Out), Vec2(1, 1.25), 1e-12);
    }

    void anUnweightedHandleKeepsOnlyItsSlope()
    {
        Document scene = sceneWith(curveOf(
            {{0, 0}, {12, 3}}, {.tangent = Tangent::Free, .in = {-10, scalarValue(-5)}, .out = {10, scalarValue(5)}}));
        KeySelection first{{xChannel, {0}}};
        setWeighted(scene, 0, first, false);
        COMPARE_NEAR(handleOf(scene, 0, Side::Out), Vec2(4, 2), 1e-12);
    }

    void aKeyInAnEasedSegmentDoesNotStopIt()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {20, 8}}));
        setEasing(scene, 0, {{xChannel, {0}}}, EaseShape::Cubic, EaseEnds::Out);
        setKey(scene, {.frame = 10}, xChannel.address, scalarValue(7));
        COMPARE_NEAR(xAt(scene, 5), 8 * (1 - 27.0 / 64), 1e-12);
        COMPARE_NEAR(xAt(scene, 15), 8 * (1 - 1.0 / 64), 1e-12);
    }

    void rekeyingKeepsTheHandles()
    {
        Document scene = sceneWith(curveOf(
            {{0, 0}, {12, 3}}, {.tangent = Tangent::Free, .in = {-2, scalarValue(1)}, .out = {7, scalarValue(5)}}));
        setKey(scene, {}, xChannel.address, scalarValue(-8));
        QCOMPARE(xAt(scene, 0), -8.0);
        COMPARE_NEAR(handleOf(scene, 0, Side::Out), Vec2(7, 5), 0);
    }

    void freeingAndInsertingKeepEveryShape()
    {
        Random random;
        for (int round = 0; round < 120; ++round) {
            const bool turns = round % 3 == 0;
            const ChannelId id = turns ? turnChannel : xChannel;
            Document scene = sceneWith(random.curve(turns ? CurveKind::Rotation : CurveKind::Scalar, 6));
            for (const double frame : framesOf(scene, id)) {
                KeySelection one{{id, {frame}}};
                if (const int choice = random.below(10); choice < 3) {
                    setTangent(scene, 0, one, std::array{Tangent::Flat, Tangent::Linear, Tangent::Contact}[choice]);
                } else if (choice == 3) {
                    setEasing(scene, 0, one, EaseShape(random.below(5)), EaseEnds(random.below(3)));
                } else if (choice == 4) {
                    setWeighted(scene, 0, one, false);
                }
            }
            const Curve before = playedCurve(*scene.clips[0], id);
            const auto anyFrame = [&] { return random.between(before.keys.firstFrame(), before.keys.lastFrame()); };
            Document freed = scene;
            KeySelection all = allKeys(freed);
            setTangent(freed, 0, all, Tangent::Free);
            insertKeys(scene, 0, {&id, 1}, anyFrame());
            QVERIFY(std::ssize(framesOf(scene, id)) > before.keys.size());
            for (int sample = 0; sample < 60; ++sample) {
                const double frame = anyFrame();
                const auto change = [&](const Document& edited) {
                    return difference(before.kind(), evaluate(before, frame),
                                      evaluate(playedCurve(*edited.clips[0], id), frame))
                        .norm();
                };
                COMPARE_NEAR(change(freed), 0, 1e-6);
                COMPARE_NEAR(change(scene), 0, turns ? 0.05 : 1e-6);
            }
        }
    }
};

KEYARC_TEST(KeyShapesTest)
#include "KeyShapesTest.moc"

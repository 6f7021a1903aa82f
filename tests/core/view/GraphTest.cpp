#include "core/view/blur/Rates.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// A whole turn about Z in 30 frames.
Curve spin(const KeyShape& shape)
{
    std::vector<Key> keys;
    for (const double frame : {0, 10, 20, 30}) {
        keys.push_back({frame, turnAbout(Vec3::UnitZ(), 12 * frame).coeffs(), shape});
    }
    return {KeyList(CurveKind::Rotation, keys)};
}

} // namespace

class GraphTest : public QObject {
    Q_OBJECT

private slots:
    void ratesAreTheCurvesDerivatives()
    {
        // 8 (3t² - 2t³), with t a quarter of the frame.
        const Graph graph(curveOf({{0, 0}, {4, 8}}), EulerOrder::Xyz);
        const Rates rates = ratesAt(graph, 0, 1);
        COMPARE_NEAR(rates.velocity, 2.25, 1e-4);
        COMPARE_NEAR(rates.acceleration, 1.5, 1e-3);
        COMPARE_NEAR(ratesAt(graph, 0, 4, Side::In).acceleration, -3, 1e-2);
        COMPARE_NEAR(ratesAt(graph, 0, 4, Side::Out).acceleration, 0, 1e-6);
    }

    void aGraphCarriedThroughEditsEqualsAFreshOne()
    {
        Random random;
        Curve curve = random.curve(CurveKind::Rotation, 600);
        Graph graph(curve, EulerOrder::Zxy);
        for (int round = 0; round < 12; ++round) {
            Key key = curve.keys.key(round == 0 ? 0 : random.below(curve.keys.size()));
            key.value = random.rotation().coeffs();
            key.frame += round % 4 == 3 ? 0.5 : 0;
            curve.keys = curve.keys.with(key);
            const Graph fresh(curve, EulerOrder::Zxy, graph.keyValues(0).head<3>());
            graph = Graph(curve, graph);
            for (int index = 0; index < curve.keys.size(); ++index) {
                COMPARE_NEAR(graph.keyValues(index), fresh.keyValues(index), 1e-8);
            }
        }
    }

    void breaksAreNamedByWhatJumpsFirst_data()
    {
        QTest::addColumn<Curve>("curve");
        QTest::addColumn<int>("expected");
        const Pairs hill{{0, 0}, {10, 5}, {14, 1}};
        QTest::newRow("a step") << curveOf(hill, {Interpolation::Step}) << int(Break::Value);
        QTest::newRow("a corner") << curveOf(hill, {Interpolation::Linear}) << int(Break::Velocity);
        QTest::newRow("a lopsided top") << curveOf(hill) << int(Break::Acceleration);
        QTest::newRow("an even top") << curveOf({{0, 0}, {10, 5}, {20, 0}}) << int(Break::None);
        QTest::newRow("a straight line") << curveOf({{0, 0}, {10, 5}, {14, 7}}, {Interpolation::Linear})
                                         << int(Break::None);
    }

    void breaksAreNamedByWhatJumpsFirst()
    {
        QFETCH(Curve, curve);
        QFETCH(int, expected);
        QCOMPARE(int(breakAt(Graph(curve, EulerOrder::Xyz), 0, 1)), expected);
    }

    void holdsAreWhereNothingMoves()
    {
        const std::vector<Vec2> spans = movingSpans(curveOf({{0, 1}, {4, 1}, {8, 3}, {12, 3}}));
        QVERIFY(spans == std::vector({Vec2(4, 8)}));
        QVERIFY(movingSpans(curveOf({{0, 1}, {4, 1}, {8, 3}}, {.tangent = Tangent::CatmullRom})).front().x() == 0);
    }

    void aKeyRovesWithItsSpeedUnlessItIsPinned()
    {
        // A steady 1/100 a frame, with a key a tenth of the way along.
        Curve curve = curveOf({{0, 0}, {10, 0.1}, {100, 1}}, {.tangent = Tangent::Linear});
        const auto faster = [&] {
            const Graph graph(curve, EulerOrder::Xyz, Vec3::Zero(), {8, 24});
            return graph.keyWithValue(1, speedLine, 5 * graph.keyValues(1)[speedLine]);
        };
        // It gains 0.04 / 2 × (1/10² - 1/90²) / (1/10³ + 1/90³).
        const Key roved = faster();
        COMPARE_NEAR(roved.value.x(), 0.1 + 14.4 / 73, 1e-9);
        Key anchored = curve.keys.key(1);
        anchored.shape.anchor = 0.1;
        curve.keys = curve.keys.with(anchored);
        QCOMPARE(faster().value.x(), 0.1);
    }

    void aQuaternionShowsUnbrokenAnglesAndItsSpeed()
    {
        const Graph graph(spin({Interpolation::Linear}), EulerOrder::Xyz);
        COMPARE_NEAR(graph.at(25), Vec4(0, 0, 300, 300), 1e-6);
        COMPARE_NEAR(angularSpeed(graph.curve(), 13), 12, 1e-4);
    }

    void aTimingHandleEasesATurnWithoutBendingIt()
    {
        Curve curve = spin({.tangent = Tangent::CatmullRom});
        curve.keys =
            curve.keys.with(Graph(curve, EulerOrder::Xyz).keyWithHandle(1, Side::Out, timingLine, {10.0 / 3, 0}));
        // The segment's control points are 120°, 120°, 200° and 240°.
        COMPARE_NEAR(Graph(curve, EulerOrder::Xyz).at(15).head<3>(), Vec3(0, 0, (120 + 3 * 120 + 3 * 200 + 240) / 8.0),
                     1e-6);
        COMPARE_NEAR(angularSpeed(curve, 10), 0, 1e-2);
    }
};

KEYARC_TEST(GraphTest)
#include "GraphTest.moc"

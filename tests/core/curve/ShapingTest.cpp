#include "core/curve/Shaping.h"

#include "core/curve/Fitting.h"
#include "core/geometry/Rotation.h"
#include "core/view/Graph.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

double worstGap(const Curve& a, const Curve& b, double from, double to)
{
    double worst = 0;
    for (int step = 0; step <= 300; ++step) {
        const double frame = std::lerp(from, to, step / 300.0) + 1e-3;
        worst = std::max(worst, difference(a.kind(), evaluate(a, frame), evaluate(b, frame)).norm());
    }
    return worst;
}

} // namespace

class ShapingTest : public QObject {
    Q_OBJECT

private slots:
    void insertingAKeyKeepsTheMotion_data()
    {
        QTest::addColumn<CurveKind>("kind");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("scalar") << CurveKind::Scalar << 1e-6;
        QTest::newRow("rotation") << CurveKind::Rotation << 0.05;
    }

    void insertingAKeyKeepsTheMotion()
    {
        QFETCH(CurveKind, kind);
        QFETCH(double, tolerance);
        Random random;
        for (int trial = 0; trial < 150; ++trial) {
            Curve curve = random.curve(kind, 1 + trial % 6);
            curve.before = static_cast<Extrapolation>(random.below(5));
            curve.after = trial % 2 == 0 ? curve.before : static_cast<Extrapolation>(random.below(5));
            const double from = curve.keys.firstFrame() - 5;
            const double to = curve.keys.lastFrame() + 5;
            // Outside the keys, a new end would change the period of a cycle on the other side.
            const bool alike = curve.before == curve.after;
            const double frame = random.between(alike ? from : from + 5, alike ? to : to - 5);
            const Curve cut = withInsertedKey(curve, frame);
            QVERIFY(cut.keys.indexAt(repeatedFrame(curve, frame)));
            QVERIFY2(worstGap(curve, cut, from, to) < tolerance,
                     qPrintable(QString("trial %1: %2").arg(trial).arg(worstGap(curve, cut, from, to))));
        }
    }

    void insertingATurnKeyKeepsTheFarSideOfASeam()
    {
        const auto turn = [](double x, double y, double z) { return Value(fromRotationVector({x, y, z}).coeffs()); };
        const KeyShape wide{.tangent = Tangent::Free, .in = {-3, {0, -50, 0, 0}}, .out = {3, {0, 50, 0, 0}}};
        const std::array keys{Key{0, turn(0, 0, 0), wide}, Key{10, turn(80, 0, 60), wide}, Key{20, turn(0, 40, 0)},
                              Key{30, turn(0, 0, 0), {.tangent = Tangent::CatmullRom}}};
        const Curve curve{KeyList(CurveKind::Rotation, keys), Extrapolation::Cycle, Extrapolation::Cycle};
        COMPARE_NEAR(worstGap(curve, withInsertedKey(curve, 5), 20, 29.5), 0.0, 1e-9);
    }

    void aTurnWhoseHandlesCrossKeepsItsVerticalInstant()
    {
        const KeyShape wide{.tangent = Tangent::Free, .in = {-9, {0, -50, 0, 0}}, .out = {9, {0, 50, 0, 0}}};
        const std::array keys{Key{0, Quat::Identity().coeffs(), wide},
                              Key{4, fromRotationVector({80, 0, 60}).coeffs(), wide}};
        const Curve curve{KeyList(CurveKind::Rotation, keys)};
        for (const double frame : {0.7, 2.0, 2.001, 3.0}) {
            const Curve cut = withInsertedKey(curve, frame);
            for (const double reach : {2.0, 0.1, 0.004}) {
                COMPARE_NEAR(worstGap(curve, cut, 2 - reach, 2 + reach), 0.0, 0.05);
            }
        }
    }

    void aKeyInsertedFarAlongASpinKeepsEveryTurn()
    {
        const std::array keys{Key{0, Quat::Identity().coeffs(), {Interpolation::Linear}},
                              Key{1, fromRotationVector({0, 0, 50}).coeffs()}};
        const Curve spin{KeyList(CurveKind::Rotation, keys), Extrapolation::Linear, Extrapolation::Linear};
        for (const double frame : {-20.0, 20.0}) {
            COMPARE_NEAR(worstGap(spin, withInsertedKey(spin, frame), -30, 30), 0.0, 1e-6);
        }
    }

    void freeingATangentKeepsTheShape()
    {
        Random random;
        const Curve curve = random.curve(CurveKind::Scalar, 30);
        Curve freed = curve;
        for (int index = 0; index < 30; ++index) {
            freed.keys = freed.keys.with(freedKey(curve, index));
        }
        QVERIFY(worstGap(curve, freed, -20, 300) < 1e-12);
    }

    void keyingAgainKeepsTheHandles()
    {
        const KeyShape shape{.tangent = Tangent::Free, .in = {-2, scalarValue(1)}, .out = {5, scalarValue(3)}};
        QVERIFY(withValue(curveOf({{0, 0}, {9, 1}}, shape), 9, scalarValue(4)).keys.key(1)
                == Key(9, scalarValue(4), shape));
    }

    void theOtherHandleStaysInLineUnlessBroken()
    {
        const Key aligned = keyWithHandle(curveOf({{0, 0}, {6, 1}, {18, 0}}), 1, Side::Out, {4, scalarValue(2)});
        QVERIFY(aligned.shape.in == Handle(-2, scalarValue(-1)));
        const KeyShape broken{.tangent = Tangent::Free, .broken = true, .in = {-1, scalarValue(7)}};
        QVERIFY(keyWithHandle(curveOf({{0, 0}, {6, 1}}, broken), 1, Side::Out, {4, scalarValue(2)}).shape.in
                == broken.in);
    }

    void aFitFollowsCornersAndJumps()
    {
        const auto motion = [](double frame, const Value&) {
            return scalarValue(std::sin(frame / 3) + (frame >= 20 ? 5 : 0) + std::abs(frame - 30));
        };
        const Curve fitted{
            fitKeys({CurveKind::Scalar, motion}, std::array{0.0, 20.0, 30.0, 40.0}, Value::Zero(), 1e-3).keys};
        QVERIFY(fitted.keys.size() < 30);
        for (int step = 0; step <= 400; ++step) {
            COMPARE_NEAR(evaluate(fitted, step / 10.0), motion(step / 10.0, {}), 1.1e-3);
        }
    }

    void aQuaternionGraphsAsUnbrokenAngles()
    {
        std::vector<Key> keys;
        for (const double degrees : {0, 120, 240, 360}) {
            keys.push_back({degrees / 10, fromEuler({10, 20, degrees}, EulerOrder::Xyz).coeffs()});
        }
        const Graph graph({KeyList(CurveKind::Rotation, keys)}, EulerOrder::Xyz);
        COMPARE_NEAR(graph.keyValues(3).head<3>(), Vec3(10, 20, 360), 1e-9);
        COMPARE_NEAR(graph.at(18).head<3>(), Vec3(10, 20, 180), 1e-6);

        const Graph edited({graph.curve().keys.with(graph.keyWithHandle(1, Side::Out, 0, {4, 8}))}, EulerOrder::Xyz);
        COMPARE_NEAR(edited.handle(1, Side::Out, 0), Vec2(4, 8), 1e-6);
        COMPARE_NEAR((edited.at(12.00001) - edited.at(12)).head<3>() / 1e-5, Vec3(2, 0, 10), 1e-3);
    }
};

KEYARC_TEST(ShapingTest)
#include "ShapingTest.moc"

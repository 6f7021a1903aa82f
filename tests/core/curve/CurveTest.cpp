#include "core/curve/Curve.h"

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

double at(const Curve& curve, double frame)
{
    return evaluate(curve, frame).x();
}

Curve turnsAboutZ(const Curve& angles)
{
    std::vector<Key> keys = angles.keys.all();
    for (Key& key : keys) {
        key.value = turnAbout(Vec3::UnitZ(), key.value.x()).coeffs();
        for (Handle* handle : {&key.shape.in, &key.shape.out}) {
            handle->value = {0, 0, handle->value.x(), 0};
        }
    }
    return {KeyList(CurveKind::Rotation, keys), angles.before, angles.after};
}

} // namespace

class CurveTest : public QObject {
    Q_OBJECT

private slots:
    void tcbSlopes_data()
    {
        QTest::addColumn<QList<double>>("tcb");
        QTest::addColumn<double>("in");
        QTest::addColumn<double>("out");
        // Chords of slope 1 over 10 frames and -2 over 30, which weigh in as 3/4 and -1/2.
        QTest::newRow("Catmull-Rom") << QList{0.0, 0.0, 0.0} << 0.25 << 0.25;
        QTest::newRow("half tension") << QList{0.5, 0.0, 0.0} << 0.125 << 0.125;
        QTest::newRow("a corner") << QList{0.0, -1.0, 0.0} << 1.5 << -1.0;
        QTest::newRow("full bias") << QList{0.0, 0.0, 1.0} << 1.5 << 1.5;
    }

    void tcbSlopes()
    {
        QFETCH(QList<double>, tcb);
        QFETCH(double, in);
        QFETCH(double, out);
        const Curve curve =
            curveOf({{0, 0}, {10, 10}, {40, -50}}, {.tangent = Tangent::Tcb, .tcb = {tcb[0], tcb[1], tcb[2]}});
        COMPARE_NEAR((10 - at(curve, 10 - 1e-6)) / 1e-6, in, 1e-5);
        COMPARE_NEAR((at(curve, 10 + 1e-6) - 10) / 1e-6, out, 1e-5);
    }

    void anOpenEndHasNoAcceleration()
    {
        const Curve curve = curveOf({{0, 0}, {10, 10}, {14, -3}}, {.tangent = Tangent::CatmullRom});
        // This second difference is exact on a cubic.
        COMPARE_NEAR(2 * at(curve, 0) - 5 * at(curve, 1) + 4 * at(curve, 2) - at(curve, 3), 0, 1e-12);
        COMPARE_NEAR(at(curveOf({{0, 0}, {10, 5}}, {.tangent = Tangent::CatmullRom}), 2), 1, 1e-12);
    }

    void autoTangentsNeverOvershoot()
    {
        Random random;
        Pairs keys{{0, 0}};
        for (int index = 0; index < 100; ++index) {
            keys.emplace_back(keys.back().first + 1 + random.below(20), keys.back().second + random.below(5) - 1);
        }
        const Curve curve = curveOf(keys);
        for (int index = 0; index < 100; ++index) {
            const auto [low, high] = std::minmax(keys[index].second, keys[index + 1].second);
            for (int step = 0; step < 10; ++step) {
                const double value = at(curve, std::lerp(keys[index].first, keys[index + 1].first, step / 10.0));
                QVERIFY(value >= low - 1e-12 && value <= high + 1e-12);
            }
        }
    }

    void freeHandlesAreABezierInTime()
    {
        const KeyShape shape{.tangent = Tangent::Free, .in = {-1, scalarValue(-6)}, .out = {8, scalarValue(1)}};
        // Half-way along (0, 0), (8, 1), (9, -1), (10, 5).
        COMPARE_NEAR(at(curveOf({{0, 0}, {10, 5}}, shape), 61.0 / 8), 5.0 / 8, 1e-12);
    }

    void longHandlesNeverFoldTime()
    {
        Random random;
        for (int trial = 0; trial < 50; ++trial) {
            const Curve curve =
                curveOf({{0, 0}, {10, 1}},
                        {.tangent = Tangent::Free, .in = {random.between(-60, 5)}, .out = {random.between(-5, 60)}});
            for (int step = 0; step < 200; ++step) {
                const double rise = at(curve, (step + 1) / 20.0) - at(curve, step / 20.0);
                QVERIFY(rise >= -1e-9 && rise < 0.35);
            }
        }
    }

    void extrapolation_data()
    {
        QTest::addColumn<Extrapolation>("mode");
        QTest::addColumn<double>("before");
        QTest::addColumn<double>("after");
        QTest::newRow("constant") << Extrapolation::Constant << 0.0 << 8.0;
        QTest::newRow("linear") << Extrapolation::Linear << -3.0 << 8.5;
        QTest::newRow("cycle") << Extrapolation::Cycle << 7.5 << 3.0;
        QTest::newRow("cycle-offset") << Extrapolation::CycleOffset << -0.5 << 11.0;
        QTest::newRow("oscillate") << Extrapolation::Oscillate << 3.0 << 7.5;
    }

    void extrapolation()
    {
        QFETCH(Extrapolation, mode);
        QFETCH(double, before);
        QFETCH(double, after);
        const Curve curve{curveOf({{0, 0}, {2, 6}, {6, 8}}, {Interpolation::Linear}).keys, mode, mode};
        COMPARE_NEAR(at(curve, -1), before, 1e-12);
        COMPARE_NEAR(at(curve, 7), after, 1e-12);
        QCOMPARE(at({curveOf({{5, 7}}).keys, mode, mode}, 100), 7.0);
    }

    void aStepChangesOnItsKey()
    {
        const Curve curve = curveOf({{0, 1}, {10, 2}}, {Interpolation::Step});
        QCOMPARE(at(curve, 9.9999), 1.0);
        QCOMPARE(at(curve, 10), 2.0);
    }

    void turnsAboutOneAxisFollowTheScalarCurve()
    {
        Random random;
        for (int trial = 0; trial < 25; ++trial) {
            Curve angles = random.curve(CurveKind::Scalar, 2 + trial % 6);
            angles.before = angles.after = static_cast<Extrapolation>(trial % 5);
            const Curve turns = turnsAboutZ(angles);
            for (int sample = 0; sample < 30; ++sample) {
                const double frame = random.between(-60, 120);
                COMPARE_NEAR(
                    degreesBetween(toQuat(evaluate(turns, frame)), turnAbout(Vec3::UnitZ(), at(angles, frame))), 0,
                    1e-7);
            }
        }
    }

    void slerpTakesTheShortWay()
    {
        Random random;
        for (int trial = 0; trial < 50; ++trial) {
            const Quat a = random.rotation();
            const Quat b = random.rotation();
            const std::array keys{Key{0, a.coeffs(), {Interpolation::Linear}}, Key{10, -2 * b.coeffs()}};
            COMPARE_NEAR(degreesBetween(toQuat(evaluate({KeyList(CurveKind::Rotation, keys)}, 3)), a.slerp(0.3, b)), 0,
                         1e-9);
        }
    }

    void aSphericalSplineKeepsItsVelocityThroughKeys()
    {
        Random random;
        std::vector<Key> keys;
        for (const double frame : {0, 7, 9, 30}) {
            keys.push_back({frame, random.rotation().coeffs(), {.tangent = Tangent::CatmullRom}});
        }
        const Curve curve{KeyList(CurveKind::Rotation, keys)};
        const auto velocity = [&](double from) -> Value {
            return difference(CurveKind::Rotation, evaluate(curve, from), evaluate(curve, from + 1e-6)) / 1e-6;
        };
        COMPARE_NEAR(velocity(7 - 1e-6), velocity(7), 1e-3);
        COMPARE_NEAR(velocity(9 - 1e-6), velocity(9), 1e-3);
    }
};

KEYARC_TEST(CurveTest)
#include "CurveTest.moc"

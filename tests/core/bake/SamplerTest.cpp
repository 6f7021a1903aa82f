#include "core/bake/Sampler.h"

#include "core/geometry/Rotation.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// As the glTF specification's appendix C has it.
Numbers played(const Sampler& sampler, double frame, bool rotation)
{
    const auto key = std::ranges::upper_bound(sampler.frames, frame) - sampler.frames.begin() - 1;
    if (key + 1 == std::ssize(sampler.frames) || sampler.interpolation == Interpolation::Step) {
        return sampler.values.col(key);
    }
    const double length = sampler.frames[key + 1] - sampler.frames[key];
    const double t = (frame - sampler.frames[key]) / length;
    const Numbers from = sampler.values.col(key);
    const Numbers to = sampler.values.col(key + 1);
    if (sampler.interpolation == Interpolation::Linear) {
        return rotation ? Numbers(toQuat(from).slerp(t, toQuat(to)).coeffs()) : Numbers((1 - t) * from + t * to);
    }
    return (2 * t * t * t - 3 * t * t + 1) * from + length * (t * t * t - 2 * t * t + t) * sampler.out.col(key)
        + (3 * t * t - 2 * t * t * t) * to + length * (t * t * t - t * t) * sampler.in.col(key + 1);
}

Signal scalarSignal(const std::function<double(double)>& at, const std::vector<double>& keys, bool splines = false)
{
    return {
        [at](double frame) { return Numbers::Constant(1, at(frame)).eval(); }, {keys, keys}, 1e-3, false, {}, splines};
}

} // namespace

class SamplerTest : public QObject {
    Q_OBJECT

private slots:
    void whatGltfCanHoldKeepsItsKeys_data()
    {
        QTest::addColumn<Interpolation>("keyed");
        QTest::addColumn<Interpolation>("written");
        QTest::newRow("steps") << Interpolation::Step << Interpolation::Step;
        QTest::newRow("lines") << Interpolation::Linear << Interpolation::Linear;
        QTest::newRow("splines") << Interpolation::Spline << Interpolation::Hermite;
    }

    void whatGltfCanHoldKeepsItsKeys()
    {
        QFETCH(Interpolation, keyed);
        QFETCH(Interpolation, written);
        const Curve curve = curveOf({{0, 1}, {3.5, 4}, {10, -2}, {24, 0}}, {keyed, Tangent::CatmullRom});
        const Sampler sampler = fitSampler(
            scalarSignal([&](double frame) { return evaluate(curve, frame).x(); }, curve.keys.frames(), true));
        QCOMPARE(sampler.interpolation, written);
        QCOMPARE(sampler.frames, curve.keys.frames());
        for (int step = 0; step <= 240; ++step) {
            COMPARE_NEAR(played(sampler, step / 10.0, false)[0], evaluate(curve, step / 10.0).x(), 1e-10);
        }
    }

    void aWaveTakesFewKeys_data()
    {
        QTest::addColumn<Interpolation>("written");
        QTest::addColumn<double>("radians");
        // A cubic piece of a unit sine is off by about h⁴/384, so one of 0.78 radians would do.
        QTest::newRow("splines") << Interpolation::Hermite << 0.78;
        // A chord is off by at most h²/8, which is half the tolerance at 0.063.
        QTest::newRow("lines") << Interpolation::Linear << 0.063;
    }

    void aWaveTakesFewKeys()
    {
        QFETCH(Interpolation, written);
        QFETCH(double, radians);
        const Sampler sampler = fitSampler(scalarSignal([](double frame) { return std::sin(frame / 10); }, {0, 200},
                                                        written == Interpolation::Hermite));
        QCOMPARE(sampler.interpolation, written);
        QVERIFY2(sampler.frames.size() <= 20 / radians, qPrintable(QString::number(sampler.frames.size())));
        for (int step = 0; step <= 2000; ++step) {
            COMPARE_NEAR(played(sampler, step / 10.0, false)[0], std::sin(step / 100.0), 1e-3);
        }
    }

    void aFlipIsFollowedHoweverQuick()
    {
        // As an elbow turns when its target passes close to the line to its pole.
        const auto at = [](double frame) { return std::atan((frame - 7.3) / 1e-3); };
        const Sampler sampler = fitSampler(scalarSignal(at, {0, 24}, true));
        for (int step = -100; step <= 100; ++step) {
            COMPARE_NEAR(played(sampler, 7.3 + step * 1e-4, false)[0], at(7.3 + step * 1e-4), 1e-3);
        }
    }

    void aJumpThatNoKeyMarksIsFound()
    {
        const auto at = [](double frame) { return frame + (frame < 7.3 ? 0 : 50); };
        const Sampler sampler = fitSampler(scalarSignal(at, {0, 24}));
        QCOMPARE(sampler.frames.size(), 4);
        for (const double frame : {7.298, 7.302, 20.0}) {
            COMPARE_NEAR(played(sampler, frame, false)[0], at(frame), 1e-9);
        }
    }

    void aSpinKeepsEveryTurn_data()
    {
        QTest::addColumn<double>("perFrame");
        for (const double degrees : {15.0, 180.0, 360.0, -700.0, 2880.0, 5760.0}) {
            QTest::addRow("%g", degrees) << degrees;
        }
    }

    void aSpinKeepsEveryTurn()
    {
        QFETCH(double, perFrame);
        const auto at = [&](double frame) { return turnAbout(Vec3(0.6, 0, 0.8), perFrame * frame); };
        const Sampler sampler =
            fitSampler({[&](double frame) -> Numbers { return at(frame).coeffs(); }, {{0, 24}, {0, 24}}, 1e-4, true});
        QCOMPARE(sampler.interpolation, Interpolation::Linear);
        for (int step = 0; step < 1001; ++step) {
            QVERIFY(degreesBetween(toQuat(played(sampler, step * 0.0239, true)), at(step * 0.0239)) < 0.01);
        }
    }

    void randomCurvesStayWithinTheTolerance()
    {
        Random random;
        for (int round = 0; round < 16; ++round) {
            const bool rotation = round % 2 == 1;
            const Curve curve = random.curve(rotation ? CurveKind::Rotation : CurveKind::Scalar, 6);
            const std::vector<double> keys = curve.keys.frames();
            const Sampler sampler = fitSampler({[&](double frame) -> Numbers { return evaluate(curve, frame); },
                                                {keys, keys},
                                                1e-3,
                                                rotation,
                                                {},
                                                round % 4 < 2});
            for (int look = 0; look < 300; ++look) {
                const double frame = random.between(keys.front(), keys.back());
                const Value wanted = evaluate(curve, frame);
                const Value got = played(sampler, frame, rotation);
                const auto next = std::ranges::upper_bound(sampler.frames, frame);
                const bool inJump = *next - *(next - 1) <= 1.0 / 512;
                QVERIFY(inJump
                        || (rotation ? toRadians(degreesBetween(toQuat(got), toQuat(wanted))) : gap(got, wanted))
                            <= 1e-3);
            }
        }
    }
};

KEYARC_TEST(SamplerTest)
#include "SamplerTest.moc"

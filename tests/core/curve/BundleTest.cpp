#include "core/curve/Bundle.h"

#include "core/curve/Jumps.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class BundleTest : public QObject {
    Q_OBJECT

private slots:
    void givesWhatEachCurveGivesAlone_data()
    {
        QTest::addColumn<CurveKind>("kind");
        QTest::addColumn<int>("count");
        QTest::addColumn<bool>("linear");
        for (const CurveKind kind : {CurveKind::Scalar, CurveKind::Rotation}) {
            for (const int count : {1, 2, 12, 600, 2100}) {
                QTest::addRow("kind %d, %d mixed keys", int(kind), count) << kind << count << false;
                QTest::addRow("kind %d, %d linear keys", int(kind), count) << kind << count << true;
            }
        }
    }

    void givesWhatEachCurveGivesAlone()
    {
        QFETCH(CurveKind, kind);
        QFETCH(int, count);
        QFETCH(bool, linear);
        Random random;
        const std::vector<double> frames = random.curve(kind, count).keys.frames();
        std::vector<Curve> curves;
        while (curves.size() < 3) {
            std::vector<Key> keys = random.curve(kind, count).keys.all();
            for (int index = 0; index < count; ++index) {
                keys[index].frame = frames[index];
                keys[index].shape = linear ? KeyShape{Interpolation::Linear} : keys[index].shape;
            }
            if (const Curve curve{KeyList(kind, keys)}; curves.empty() || Bundle::canJoin(curves.front(), curve)) {
                curves.push_back(curve);
            }
        }
        for (int mode = 0; mode < 5; ++mode) {
            for (Curve& curve : curves) {
                curve.before = static_cast<Extrapolation>(mode);
                curve.after = static_cast<Extrapolation>((mode + 2) % 5);
            }
            const Bundle bundle(curves);
            const double span = frames.back() - frames.front() + 1;
            for (int round = 0; round < 90; ++round) {
                const double time =
                    round % 3 == 0 ? frames[random.below(count)] : frames.front() + span * random.between(-1, 2);
                const double frame = round % 2 == 0 ? time : time + random.between(-3, 3);
                Bundle::Numbers numbers;
                bundle.evaluate(time, frame, numbers);
                for (const double* next = numbers.data(); const Curve& curve : curves) {
                    const Value value = kind == CurveKind::Scalar ? scalarValue(*next) : Value(next);
                    COMPARE_NEAR(value, evaluateUnbroken(curve, time, frame), time == frame ? 0 : 1e-9);
                    next += widthOf(kind);
                }
            }
        }
    }

    void curvesOnOtherFramesOrWithOtherEndsStayApart()
    {
        const Curve curve = curveOf({{0, 0}, {5, 1}, {9, 2}});
        QVERIFY(Bundle::canJoin(curve, curveOf({{0, 7}, {5, 8}, {9, 9}})));
        QVERIFY(!Bundle::canJoin(curve, curveOf({{0, 0}, {4, 1}, {9, 2}})));
        QVERIFY(!Bundle::canJoin(curve, {curve.keys, Extrapolation::Cycle}));
    }

    void linearRotationsFollowTheGreatArcAtEveryAngle()
    {
        Random random;
        for (int round = 0; round < 500; ++round) {
            const Quat from = random.rotation();
            const Vec3 axis = random.vector(1).normalized();
            const double degrees = 179 * std::pow(random.between(0, 1), 4);
            const double length = random.between(0.5, 2) * (round % 2 == 0 ? 1 : -1);
            const std::array keys{Key{0, from.coeffs(), {Interpolation::Linear}},
                                  Key{1, length * (from * turnAbout(axis, degrees)).coeffs()}};
            const double share = random.between(0, 1);
            COMPARE_NEAR(evaluate({KeyList(CurveKind::Rotation, keys)}, share),
                         (from * turnAbout(axis, share * degrees)).coeffs(), 1e-14);
        }
    }
};

KEYARC_TEST(BundleTest)
#include "BundleTest.moc"

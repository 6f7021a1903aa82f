#include "core/geometry/Rotation.h"

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class RotationTest : public QObject {
    Q_OBJECT

private slots:
    void xyzTurnsAboutXFirst()
    {
        // X takes Y to Z, and then Y takes Z to X.
        COMPARE_NEAR(fromEuler({90, 90, 0}, EulerOrder::Xyz) * Vec3::UnitY(), Vec3::UnitX(), 1e-12);
        COMPARE_NEAR(fromEuler({90, 90, 0}, EulerOrder::Yxz) * Vec3::UnitY(), Vec3::UnitZ(), 1e-12);
    }

    void anglesComeBackWithTheirTurns()
    {
        Random random;
        for (int trial = 0; trial < 600; ++trial) {
            const auto order = static_cast<EulerOrder>(trial % eulerOrderCount);
            Vec3 angles = random.vector(900);
            if (trial % 5 == 0) {
                angles[axesOf(order)[1]] = trial % 2 == 0 ? 90 : -450; // Gimbal lock.
            }
            COMPARE_NEAR(toEuler(fromEuler(angles, order), order, angles), angles, 1e-6);
        }
    }

    void turningKeepsTheTurns_data()
    {
        QTest::addColumn<int>("axis");
        QTest::addColumn<double>("from");
        QTest::addColumn<double>("by");
        QTest::newRow("past a half turn") << 2 << 170.0 << 20.0;
        QTest::newRow("two turns back") << 0 << 10.0 << -725.0;
        QTest::newRow("through gimbal lock") << 1 << 80.0 << 120.0;
    }

    void turningKeepsTheTurns()
    {
        QFETCH(int, axis);
        QFETCH(double, from);
        QFETCH(double, by);
        QVERIFY(turnEuler(from * Vec3::Unit(axis), EulerOrder::Xyz, Vec3::Unit(axis), by)
                == (from + by) * Vec3::Unit(axis));
    }

    void ratesMatchFiniteDifferences()
    {
        Random random;
        for (int trial = 0; trial < 60; ++trial) {
            const auto order = static_cast<EulerOrder>(trial % eulerOrderCount);
            const Vec3 angles = random.vector(180);
            const Vec3 rates = random.vector(1);
            const Quat step = fromEuler(angles, order).conjugate() * fromEuler(angles + 1e-5 * rates, order);
            COMPARE_NEAR(eulerRatesToVelocity(angles, order) * rates, toRotationVector(step) / 1e-5, 1e-5);
        }
    }

    void theSafestOrderAvoidsLock()
    {
        const std::vector turns{turnAbout(Vec3::UnitY(), 0), turnAbout(Vec3::UnitY(), 90)};
        COMPARE_NEAR(gimbalMargin(turns[1], EulerOrder::Xyz), 0, 1e-5);
        COMPARE_NEAR(gimbalMargin(turns[1], safestOrder(turns)), 90, 1e-5);
    }
};

KEYARC_TEST(RotationTest)
#include "RotationTest.moc"

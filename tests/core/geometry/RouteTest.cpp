#include "core/geometry/RouteFrames.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class RouteTest : public QObject {
    Q_OBJECT

private slots:
    void aParabolaHasTheLengthOfItsFormula()
    {
        // y = x² from 0 to 3.
        const Route route({{{Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(2, 3, 0), Vec3(3, 9, 0)}, 0, 3}}, false);
        const auto lengthTo = [](double x) { return x * std::hypot(1, 2 * x) / 2 + std::asinh(2 * x) / 4; };
        COMPARE_NEAR(route.length(), lengthTo(3), 1e-9);
        for (const double x : {0.0, 0.1, 1.7, 3.0}) {
            COMPARE_NEAR(route.pointAt(lengthTo(x)), Vec3(x, x * x, 0), 1e-8);
            COMPARE_NEAR(route.progressOf(x), lengthTo(x) / lengthTo(3), 1e-9);
            COMPARE_NEAR(route.parameterOf(lengthTo(x) / lengthTo(3)), x, 1e-8);
        }
    }

    void cuspsAreMeasuredExactly()
    {
        Random random;
        for (int round = 0; round < 1000; ++round) {
            // Back and forth along one line, where the length is a sum of runs.
            const Cubic cubic{{Vec3::Zero(), random.between(-3, 3) * Vec3::UnitX(),
                               random.between(-3, 3) * Vec3::UnitX(), Vec3::UnitX()}};
            double length = 0;
            for (int step = 0; step < 4000; ++step) {
                length += std::abs(cubic.at((step + 1) / 4000.0).x() - cubic.at(step / 4000.0).x());
            }
            COMPARE_NEAR(Route({cubic}, false).length(), length, 1e-6 * length);
        }
    }

    void twoCuspsCloseTogetherAreNotMissed()
    {
        // x' = 3 (t − 0.35)(t − 0.37), which runs back by (0.02)³ / 2 between two samples.
        const double a = 0.35 * 0.37;
        const double b = a - 0.36;
        const double c = 0.65 * 0.63;
        const Cubic cubic{{Vec3::Zero(), Vec3(a, 0, 0), Vec3(a + b, 0, 0), Vec3(a + b + c, 0, 0)}};
        COMPARE_NEAR(Route({cubic}, false).length(), a + b + c + 8e-6, 1e-9);
    }

    void onlyTransportGoesOverAnArchWithoutAFlip()
    {
        // Straight up at its middle, and bending one way throughout.
        const auto loop = std::make_shared<Route>(
            std::vector<Cubic>{{{Vec3(0, 0, 0), Vec3(2, 0, 0), Vec3(2, 3, 0), Vec3(0, 3, 0)}}}, false);
        const RouteFrames level(loop, Orient::Level, Vec3::UnitY());
        QCOMPARE(level.flips().size(), 1);
        COMPARE_NEAR(level.flips().front(), loop->length() / 2, 0.05);
        QVERIFY(level.upAt(loop->length() / 2).isUnitary());
        for (const Orient orient : {Orient::Transport, Orient::Frenet, Orient::Normal}) {
            const RouteFrames frames(loop, orient, Vec3::UnitY());
            QVERIFY(frames.flips().empty());
            COMPARE_NEAR(frames.upAt(loop->length()), -Vec3::UnitY(), 1e-9);
        }
    }

    void frenetMarksAnInflection()
    {
        const auto bend = std::make_shared<Route>(
            std::vector<Cubic>{{{Vec3(0, 0, 0), Vec3(2, 0, 0), Vec3(1, 0, 2), Vec3(3, 0, 2)}}}, false);
        const RouteFrames frames(bend, Orient::Frenet, Vec3::UnitY());
        QCOMPARE(frames.flips().size(), 1);
        COMPARE_NEAR(frames.flips().front(), bend->length() / 2, 0.3);
        QVERIFY(frames.upAt(bend->length() / 2).isUnitary());
    }
};

KEYARC_TEST(RouteTest)
#include "RouteTest.moc"

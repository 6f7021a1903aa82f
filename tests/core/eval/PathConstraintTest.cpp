#include "core/eval/Evaluator.h"
#include "core/eval/routes/PathShape.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTestData>

using namespace keyarc;
using namespace keyarc::test;

class PathConstraintTest : public QObject {
    Q_OBJECT

private slots:
    void aPathThatTurnsIsAsIfMeasuredAfresh()
    {
        const Document scene = sceneOf(
            R"("nodes": [{"id": "p", "type": "path", "points": [[0, 0, 0], [4, 1, 3], [8, 2, 0], [9, 5, -4]]}])");
        const PropertyValues& path = scene.node(1).values;
        Random random;
        const RouteCache cache;
        for (const Vec3& scale : {Vec3(1, 1, 1), Vec3(0.5, -3, 2), Vec3(2, 0, 1), Vec3(0, 0, 0)}) {
            const Mat3 stretch = scale.asDiagonal() * random.rotation().matrix();
            for (int turn = 0; turn < 3; ++turn) {
                const Mat3 linear = random.rotation() * stretch;
                const Route fresh = pathRoute(path, linear);
                const auto kept = cache.routeOf(path, linear);
                COMPARE_NEAR(kept->length(), fresh.length(), 1e-7);
                COMPARE_NEAR(kept->pointAt(5), fresh.pointAt(5), 1e-7);
                QCOMPARE(kept->length(), RouteCache().routeOf(path, linear)->length());
            }
        }
    }

    void aNodeOnAPathFacesAsItIsTold_data()
    {
        QTest::addColumn<QByteArray>("route");
        QTest::addColumn<Vec3>("own");
        QTest::addColumn<Vec3>("expected");
        const double half = std::sqrt(0.5);
        const auto row = [](const char* name, const char* route) -> QTestData& {
            return QTest::newRow(name) << QByteArray(route);
        };
        row("forward is -Z", R"("orient": "level")") << Vec3(0, 0, -1) << Vec3(1, 0, 0);
        row("another forward", R"("orient": "level", "forward": "-y")") << Vec3(0, -1, 0) << Vec3(1, 0, 0);
        row("another up", R"("orient": "level", "up": "+x")") << Vec3(1, 0, 0) << Vec3(0, 1, 0);
        row("another world up", R"("orient": "level", "worldUp": "+z")") << Vec3(0, 1, 0) << Vec3(0, 0, 1);
        row("a flat shape stays flat", R"("orient": "normal", "forward": "+x")") << Vec3(0, 0, 1) << Vec3(0, 0, 1);
        row("roll is clockwise", R"("orient": "level", "roll": 90)") << Vec3(0, 1, 0) << Vec3(0, 0, 1);
        row("looking round the corner", R"("orient": "level", "lookAhead": 4)")
            << Vec3(0, 0, -1) << Vec3(half, 0, half);
        row("aiming", R"("aim": "mark")") << Vec3(0, 0, -1) << Vec3(0, 0, -1);
        row("top to a node", R"("orient": "level", "upFrom": "mark")") << Vec3(0, 1, 0) << Vec3(0, 0, -1);
        row("top to a path", R"("aim": "mark", "upFrom": "rail")") << Vec3(0, 1, 0) << Vec3(-half, half, 0);
    }

    void aNodeOnAPathFacesAsItIsTold()
    {
        QFETCH(QByteArray, route);
        QFETCH(Vec3, own);
        QFETCH(Vec3, expected);
        // Full tension makes the path two straight lines.
        const Document scene =
            sceneOf(R"("nodes": [{"id": "n", "route": {"path": "p", "progress": 0.25, )" + route + R"(}},
        {"id": "p", "type": "path", "points": [[0, 0, 0], [4, 0, 0], [4, 0, 4]], "tcb": [[0, 0, 0], [1, 0, 0], [0, 0, 0]]},
        {"id": "mark", "position": [2, 0, -5]}, {"id": "rail", "type": "path", "points": [[0, 1, 0], [4, 1, 0]]}])");
        COMPARE_NEAR(worldOf(scene, "n").translation(), Vec3(2, 0, 0), 1e-9);
        COMPARE_NEAR(worldOf(scene, "n").linear() * own, expected, 1e-9);
        QVERIFY(readScene(writeScene(scene)).document == scene);
    }

    void bankingBalancesTheTurnUpToItsLimit()
    {
        QJsonArray points;
        for (int step = 0; step < 72; ++step) {
            points.append(QJsonArray{10 * std::cos(toRadians(5 * step)), 0, 10 * std::sin(toRadians(5 * step))});
        }
        const auto leanOf = [&](const QByteArray& settings) {
            const Affine world = worldOf(sceneOf(R"("nodes": [{"id": "n", "route": {"path": "p", "orient": "level", )"
                                                 + settings + R"(}},
            {"id": "p", "type": "path", "closed": true, "points": )"
                                                 + QJsonDocument(points).toJson() + R"(}], "clips": [{"channels": [
            {"node": "n", "property": "route.progress", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 240, "value": 1}]}]}])"),
                                         "n", 71);
            return toDegrees(std::asin(world.linear().col(1).dot(-world.translation() / 10)));
        };
        const double balanced = toDegrees(std::atan(std::pow(2 * std::numbers::pi, 2) / 10 / 9.81));
        COMPARE_NEAR(leanOf(R"("bank": 1)"), balanced, 0.2);
        COMPARE_NEAR(leanOf(R"("bank": 0.5, "bankSmoothing": 12)"), balanced / 2, 0.1);
        COMPARE_NEAR(leanOf(R"("bank": 1, "bankLimit": 10)"), 10, 0.01);
    }

    void keyedPointsCarryTheirRider()
    {
        const Document scene = sceneOf(
            R"("nodes": [{"id": "n", "route": {"path": "p", "progress": 0.5}}, {"id": "p", "type": "path", "points": [[0, 0, 0], [4, 0, 0]]}],
        "clips": [{"channels": [{"node": "p", "property": "points[1].y", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 6}]}]}])");
        const Evaluator evaluator(scene, 0);
        for (const double frame : {10, 0, 10}) {
            COMPARE_NEAR(evaluator.evaluate(frame).nodes[0].origin(), Vec3(2, 0.3 * frame, 0), 1e-9);
        }
    }

    void pathsWithNoLengthGiveFinitePoses()
    {
        for (const QByteArray points : {"", "[1, 2, 3]", "[1, 2, 3], [1, 2, 3], [1, 2, 3]"}) {
            for (const QByteArray orient : {"level", "transport", "frenet", "normal"}) {
                const Document scene = sceneOf(
                    R"("nodes": [{"id": "n", "route": {"path": "p", "progress": 0.3, "bank": 1, "lookAhead": 1, "orient": ")"
                    + orient + R"("}}, {"id": "p", "type": "path", "closed": true, "points": [)" + points + "]}]");
                QVERIFY(worldOf(scene, "n").linear().isUnitary());
                COMPARE_NEAR(worldOf(scene, "n").translation(), points.isEmpty() ? Vec3(0, 0, 0) : Vec3(1, 2, 3),
                             1e-12);
            }
        }
    }

    void badLinksAreRefusedByName()
    {
        VERIFY_CONTAINS(
            errorOf([] {
                return sceneOf(
                    R"("nodes": [{"id": "n", "route": {"path": "p"}}, {"id": "p", "type": "path", "parent": "n"}])");
            }),
            "“n”, “p”");
        VERIFY_CONTAINS(
            errorOf([] { return sceneOf(R"("nodes": [{"id": "n", "route": {"path": "p"}}, {"id": "p"}])"); }),
            "not a path");
        VERIFY_CONTAINS(readScene(R"({"nodes": [{"id": "n", "route": {"bnak": 1}}]})").warnings.join(' '), "bnak");
    }
};

KEYARC_TEST(PathConstraintTest)
#include "PathConstraintTest.moc"

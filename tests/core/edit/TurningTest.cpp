#include "core/edit/curves/Gimbal.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Euler keys, ten frames apart.
Document keyedAngles(const std::vector<Vec3>& angles)
{
    Document scene = sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30}])");
    for (int index = 0; index < std::ssize(angles); ++index) {
        for (int axis = 0; axis < 3; ++axis) {
            setKey(scene, {.frame = 10.0 * index}, {1, Property::Rotation, axis}, scalarValue(angles[index][axis]));
        }
    }
    return scene;
}

/// Its node lasts as long as the scene does not change.
NodePose posed(const Document& scene, double frame)
{
    return Evaluator(scene, 0).evaluate(frame).nodes[0];
}

} // namespace

class TurningTest : public QObject {
    Q_OBJECT

private slots:
    void axisAndAngleInterpolateThroughWholeTurns()
    {
        const Document scene =
            sceneOf(R"("nodes": [{"id": "n", "rotationMode": "axis-angle", "axis": [2, 2, 2]}], "clips": [{"channels": [
        {"node": "n", "property": "angle", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 6, "value": 720}]}]}])");
        // A third of a turn about the diagonal takes X to Y.
        COMPARE_NEAR(worldOf(scene, "n", 4) * Vec3::UnitX(), Vec3::UnitY(), 1e-12);
    }

    void everyModeKeepsTheMotionAndReportsItsError()
    {
        Random random;
        const Document original = keyedAngles({{0, 0, 0}, random.vector(70), random.vector(70), {10, 20, 400}});
        for (int from = 0; from <= axisAngleMode; ++from) {
            Document scene = original;
            const double reported =
                setRotationMode(scene, 1, from) + setRotationMode(scene, 1, (from + 5) % (axisAngleMode + 1));
            QVERIFY(reported <= 2 * conversionTolerance);
            for (int sample = 0; sample < 50; ++sample) {
                const double frame = random.between(0, 30);
                const auto turnOf = [&](const Document& document) {
                    return Quat(worldOf(document, "n", frame).linear());
                };
                COMPARE_NEAR(toDegrees(turnOf(scene).angularDistance(turnOf(original))), 0, 1.2 * reported + 1e-6);
            }
        }
    }

    void posesAloneCanBeConverted()
    {
        Document scene = keyedAngles({{0, 0, 0}, {40, 85, 120}});
        const Affine last = worldOf(scene, "n", 10);
        QVERIFY(convertKeyedPoses(scene, 1, quaternionMode) > 1);
        QCOMPARE(framesOf(scene, turnChannel), std::vector({0.0, 10.0}));
        COMPARE_NEAR(worldOf(scene, "n", 10).matrix(), last.matrix(), 1e-9);
    }

    void theEulerFilterRemovesFlipsAndWraps()
    {
        Document scene = keyedAngles({{10, 80, 170}, {-170, 85, 0}, {10, 110, -160}});
        QCOMPARE(filterEuler(scene, 0, std::array{1}), 2);
        COMPARE_NEAR(posed(scene, 10).values.vector(Property::Rotation), Vec3(10, 95, 180), 1e-9);
        COMPARE_NEAR(posed(scene, 20).values.vector(Property::Rotation), Vec3(10, 110, 200), 1e-9);
        QCOMPARE(filterEuler(scene, 0, std::array{1}), 0);
    }

    void aBetterOrderIsOfferedNearGimbalLock()
    {
        const Document scene = keyedAngles({{0, 0, 0}, {0, 170, 0}});
        const Quat now = turnAbout(Vec3::UnitY(), 85);
        COMPARE_NEAR(gimbalMargin(now, EulerOrder::Xyz), 5, 1e-9);
        const OrderAdvice advice = adviseOrder(scene, 1, now);
        QVERIFY(axesOf(advice.order)[1] != 1);
        COMPARE_NEAR(advice.margin, 90, 1e-6);
    }

    void gimbalRingsMeetInLock()
    {
        const Pose pose = Evaluator(keyedAngles({{20, 90, 30}}), 0).evaluate(0);
        const Mat3 axes = gimbalAxes(pose, pose.nodes[0]);
        COMPARE_NEAR(axes.col(2), Vec3::UnitZ(), 1e-12);
        COMPARE_NEAR(axes.col(1), Vec3(-0.5, std::sqrt(0.75), 0), 1e-12);
        COMPARE_NEAR(axes.col(0), -Vec3::UnitZ(), 1e-12);
    }

    void aNodeSwingsRoundAnyLine()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "p", "rotation": [30, 0, 40], "scale": [2, 2, 2]}, {"id": "n", "parent": "p", "position": [1, 2, 3]}])");
        const Affine before = worldOf(scene, "n");
        const Vec3 point(4, -1, 2);
        const Vec3 axis = Vec3(1, 2, 2) / 3;
        orbitNodes(scene, {}, Evaluator(scene, 0).evaluate(0), std::array{2}, point, axis, 110);
        const Affine swing =
            Eigen::Translation3d(point) * Eigen::AngleAxisd(toRadians(110), axis) * Eigen::Translation3d(-point);
        COMPARE_NEAR(worldOf(scene, "n").matrix(), (swing * before).matrix(), 1e-9);
    }

    void typedAnglesSurviveKeyingAndSaving()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n", "rotationMode": "quaternion"}])");
        const std::array<Vec3, 3> typed{{{90, 90, 90}, {200, 10, -270}, {5, 6, 7}}};
        for (int index = 0; index < 3; ++index) {
            setShownAngles(scene, {.frame = 10.0 * index, .autoKey = true}, posed(scene, 10 * index), typed[index]);
        }
        scene = readScene(writeScene(scene)).document;
        for (int index = 0; index < 3; ++index) {
            COMPARE_NEAR(shownAngles(*scene.clips[0], 10 * index, posed(scene, 10 * index)), typed[index], 1e-9);
        }
    }
};

KEYARC_TEST(TurningTest)
#include "TurningTest.moc"

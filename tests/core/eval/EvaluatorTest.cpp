#include "core/eval/PoseBlend.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <future>

using namespace keyarc;
using namespace keyarc::test;

class EvaluatorTest : public QObject {
    Q_OBJECT

private slots:
    void theWorldIsParentRestTranslateRotateScale()
    {
        const Document scene = sceneOf(R"("nodes": [
            {"id": "child", "parent": "root", "position": [1, 0, 0], "rotation": [0, 0, 45], "rest": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]},
            {"id": "root", "scale": [2, 1, 1], "size": [9, 9, 9], "pivot": [3, 3, 3]}])");
        const double h = std::sqrt(0.5);
        Mat4 expected;
        expected << 2 * h, -2 * h, 0, 2, h, h, 0, 5, 0, 0, 1, 0, 0, 0, 0, 1;
        COMPARE_NEAR(worldOf(scene, "child").matrix(), expected, 1e-12);
    }

    void clipsBlendBeforeTheyAreConstrained()
    {
        // The first clip leaves the arm still. The second turns it by 90° and moves it 4 along X.
        const Document scene =
            sceneOf(R"("nodes": [{"id": "arm"}, {"id": "hand", "parent": "arm", "position": [1, 0, 0]},
            {"id": "cup", "copyPosition": {"target": "hand"}}], "clips": [{}, {"channels": [)"
                    + steady("arm", "rotation.z", 9) + ',' + steady("arm", "position.x", 0.4) + "]}]");
        const Evaluator still(scene, 0);
        Pose other;
        Evaluator(scene, 1).sample(other, 10, 10);
        auto blended = [&, pose = Pose()](double weight, const std::vector<double>& mask) mutable {
            still.sample(pose, 0, 0);
            blendPose(pose, other, weight, mask);
            still.place(pose);
            return pose.nodes[2].origin();
        };

        COMPARE_NEAR(blended(1, {}), Vec3(4, 1, 0), 1e-9);
        COMPARE_NEAR(blended(1 / 3.0, {}), Vec3(4 / 3.0 + std::sqrt(0.75), 0.5, 0), 1e-9);
        COMPARE_NEAR(blended(1, {0, 1, 1}), Vec3(1, 0, 0), 1e-9);
    }

    void thePropertyTableHasARowForEachInOrder()
    {
        for (int index = 0; const PropertyInfo& info : properties()) {
            QCOMPARE(static_cast<int>(info.id), index++);
        }
        QCOMPARE(properties().back().id, Property::LayerWeight);
    }

    void everyShapeFillsItsSize()
    {
        for (const QByteArray type : {"cube", "sphere", "cylinder", "cone", "rectangle", "ellipse"}) {
            const Document scene = sceneOf(R"("nodes": [{"id": "n", "size": [2, 4, 6], "pivot": [0, -2, 0], "type": )"
                                           + ('"' + type + '"') + "}]");
            const Box3 box = vertexBounds(Evaluator(scene, 0).evaluate(0));
            const double depth = infoOf(scene.nodes[0]->type).flat ? 0 : 3;
            COMPARE_NEAR(box.min(), Vec3(-1, 0, -depth), 1e-6);
            COMPARE_NEAR(box.max(), Vec3(1, 4, depth), 1e-6);
        }
    }

    void opacityAndVisibilityAreInheritedAndStayInRange()
    {
        const Evaluator evaluator(
            sceneOf(R"("nodes": [{"id": "a"}, {"id": "b", "parent": "a", "opacity": 0.5}], "clips": [{"channels": [
            {"node": "a", "property": "opacity", "keys": [{"frame": 0, "value": 0.5}, {"frame": 10, "value": 3}]},
            {"node": "a", "property": "visible", "keys": [{"frame": 0, "value": true}, {"frame": 10, "value": false}]}]}])"),
            0);
        QCOMPARE(evaluator.evaluate(0).nodes[1].opacity, 0.25);
        QCOMPARE(evaluator.evaluate(10).nodes[1].opacity, 0.5);
        QVERIFY(evaluator.evaluate(9.9).nodes[1].visible);
        QVERIFY(!evaluator.evaluate(10).nodes[1].visible);
    }

    void clipsDoNotLeak()
    {
        const Document scene = sceneOf(R"("nodes": [{"id": "n", "position": [1, 0, 0]}], "clips": [
            {"channels": [{"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 2}]}]},
            {"values": [{"node": "n", "property": "position", "value": [3, 0, 0]}]}, {}])");
        QCOMPARE(worldOf(scene, "n", 0, 0).translation().x(), 2.0);
        QCOMPARE(worldOf(scene, "n", 0, 1).translation().x(), 3.0);
        QCOMPARE(worldOf(scene, "n", 0, 2).translation().x(), 1.0);
    }

    void aLayerAddsByItsKeyedWeight()
    {
        const Document scene = sceneOf(
            R"("nodes": [{"id": "n", "position": [1, 0, 0]}], "clips": [{"layers": [{"name": "Fix"}], "channels": [
            {"node": "n", "layer": "Fix", "property": "position.x", "keys": [{"frame": 0, "value": 8}]},
            {"layer": "Fix", "property": "weight", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 4, "value": 1}]}]}])");
        QCOMPARE(worldOf(scene, "n", 1).translation().x(), 3.0);
        QCOMPARE(playedValue(scene, *scene.clips[0], {1, Property::Position, 0}, 1).x(), 3.0);
    }

    void aCyclicClipHasOnePeriodAndAStride()
    {
        const Document scene = sceneOf(
            R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 20, "cycle": {"root": "n", "stride": [4, 0, 0]}, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 5, "value": 0}, {"frame": 15, "value": 2}]}]}])");
        COMPARE_NEAR(worldOf(scene, "n", 0).translation(), Vec3(0, 1, 0), 1e-12);
        COMPARE_NEAR(worldOf(scene, "n", 55).translation(), Vec3(11, 2, 0), 1e-12);
    }

    void theCameraCuts()
    {
        const Evaluator evaluator(
            sceneOf(R"("nodes": [{"id": "a", "type": "camera"}, {"id": "b", "type": "camera"}], "clips": [{"channels": [
            {"property": "camera", "keys": [{"frame": 0, "value": "b"}, {"frame": 10, "value": "a"}]}]}])"),
            0);
        QCOMPARE(evaluator.evaluate(9.5).camera()->node->name, "b");
        QCOMPARE(evaluator.evaluate(10).camera()->node->name, "a");
    }

    void aPoseDependsOnItsFrameAlone()
    {
        Random random;
        Document scene = sceneOf(R"("nodes": [{"id": "n"}])");
        scene.clips[0].edit().channels[{{1, Property::Rotation, 1}}] = {random.curve(CurveKind::Scalar, 20)};
        const Evaluator evaluator(scene, 0);
        const auto world = [&](double frame) { return evaluator.evaluate(frame).nodes[0].world.matrix(); };
        const Mat4 first = world(33.3);
        auto other = std::async(std::launch::async, world, 33.3);
        QVERIFY(world(80) != first);
        QVERIFY(world(33.3) == first && other.get() == first);
    }
};

KEYARC_TEST(EvaluatorTest)
#include "EvaluatorTest.moc"

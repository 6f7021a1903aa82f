#include "core/edit/nodes/Nodes.h"

#include "core/edit/art/Stacking.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/curves/Spin.h"
#include "core/edit/nodes/Transforming.h"
#include "core/io/gltf/Gltf.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Document family()
{
    return sceneOf(R"("nodes": [{"id": "a", "type": "cube", "rotation": [10, 20, 30], "scale": [1, 2, 3]},
        {"id": "b", "parent": "a", "position": [1, 2, 3], "rotation": [0, 0, 40]}, {"id": "c", "scale": [-2, 1, 5], "rotation": [50, 0, 0]}],
        "clips": [{"channels": [{"node": "b", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 9, "value": 4}]},
                                {"node": "a", "property": "position.y", "keys": [{"frame": 0, "value": 1}]}]}])");
}

} // namespace

class NodesTest : public QObject {
    Q_OBJECT

private slots:
    void reparentingKeepsTheWorldPoseAndEveryKey()
    {
        Document scene = family();
        reparent(scene, poseOf(scene), std::array{2}, 3);
        QCOMPARE(scene.node(2).parent, 3);
        QVERIFY(scene.clips == family().clips);
        COMPARE_NEAR(worldOf(scene, "b", 5).matrix(), worldOf(family(), "b", 5).matrix(), 1e-12);
    }

    void anUnkeyedChildCountsFromItsNewParent()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "plane", "position": [5, 0, 0], "rotation": [0, 0, 90]}, {"id": "nose", "position": [7, 1, 0]}])");
        reparent(scene, poseOf(scene), std::array{2}, 1);
        COMPARE_NEAR(worldOf(scene, "nose").matrix(), Affine(Eigen::Translation3d(7, 1, 0)).matrix(), 1e-12);
        COMPARE_NEAR(scene.node(2).values.vector(Property::Position), Vec3(2, 1, 0), 1e-12);
    }

    void aFreedChildShowsItsPlaceInTheWorld()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "p", "rotation": [0, 0, 90], "scale": [2, 2, 2]},
            {"id": "c", "parent": "p", "position": [1, 0, 0]}])");
        reparent(scene, poseOf(scene, 0), std::array{2}, noNode);
        COMPARE_NEAR(scene.node(2).values.vector(Property::Position), Vec3(0, 2, 0), 1e-12);
        COMPARE_NEAR(scene.node(2).values.vector(Property::Rotation), Vec3(0, 0, 90), 1e-9);
        COMPARE_NEAR(worldOf(scene, "c", 0) * Vec3::UnitX(), Vec3(0, 4, 0), 1e-12);
    }

    void impossibleParentsAreRefused()
    {
        Document scene = family();
        VERIFY_CONTAINS(errorOf([&] { reparent(scene, poseOf(scene), std::array{1}, 2); }), "inside itself");
        scene.editNode(3).values.setVector(Property::Scale, {0, 1, 1});
        VERIFY_CONTAINS(errorOf([&] { reparent(scene, poseOf(scene), std::array{1}, 3); }), "scaled to nothing");
    }

    void movingAPivotMovesNothingElse()
    {
        Document scene = family();
        movePivot(scene, poseOf(scene), 1, {1, -2, 0.5});
        COMPARE_NEAR(worldOf(scene, "a").translation(), Vec3(1, -1, 0.5), 1e-12);
        COMPARE_NEAR(verticesOf(scene, "a"), verticesOf(family(), "a"), 1e-12);
        COMPARE_NEAR(worldOf(scene, "b", 5).matrix(), worldOf(family(), "b", 5).matrix(), 1e-12);
    }

    void aDuplicateHasItsOwnJointsAndMotion()
    {
        Document scene = readGltf(skinnedArm().file(), {}).document;
        QCOMPARE(duplicateNodes(scene, std::array{1, 4}), std::vector({5, 8}));
        QCOMPARE(scene.node(8).skin->joints, std::vector({5, 6}));
        COMPARE_NEAR(verticesOf(scene, "Arm 2", 15), verticesOf(scene, "Arm", 15), 0);
    }

    void deletingAJointLeavesItsSkinInPlace()
    {
        Document scene = readGltf(skinnedArm().file(), {}).document;
        const Eigen::Matrix3Xd before = verticesOf(scene, "Arm", 12);
        removeNodes(scene, poseOf(scene, 12), std::array{2});
        QCOMPARE(scene.nodes.size(), 2);
        QVERIFY(scene.clips[0]->channels.empty());
        COMPARE_NEAR(verticesOf(scene, "Arm"), before, 1e-5);
    }

    void deletingALockedChildIsRefused()
    {
        Document scene = family();
        scene.editNode(2).values.setNumber(Property::Locked, 1);
        QCOMPARE(errorOf([&] { removeNodes(scene, poseOf(scene), std::array{1}); }),
                 "\"b\" is locked. Click its padlock or its eye in the outliner");
    }

    void shapesAreRestacked()
    {
        Document scene = newDocument(Space::TwoD);
        const std::array ids{addNode(scene, NodeType::Ellipse, "a"), addNode(scene, NodeType::Ellipse, "a"),
                             addNode(scene, NodeType::Ellipse, "a")};
        const auto orders = [&] {
            return Vec3::NullaryExpr([&](Eigen::Index i) { return scene.node(ids[i]).values.number(Property::Order); })
                .eval();
        };
        COMPARE_NEAR(orders(), Vec3(0, 1, 2), 0);
        restack(scene, {ids.data(), 1}, 1);
        COMPARE_NEAR(orders(), Vec3(1, 0, 2), 0);
        restack(scene, {&ids[2], 1}, -1000);
        COMPARE_NEAR(orders(), Vec3(2, 1, 0), 0);
    }

    void clipsGetFreeNamesAndTheLastStays()
    {
        Document scene = family();
        QCOMPARE(duplicateClip(scene, 0), 1);
        QCOMPARE(scene.clips[1]->name, "Clip 2");
        QVERIFY(scene.clips[1]->channels == scene.clips[0]->channels);
        removeClips(scene, std::array{0});
        QVERIFY_THROWS_EXCEPTION(Error, removeClips(scene, std::array{0}));
        QCOMPARE(scene.clips.size(), 1);
    }

    void convertingJointsKeepsTheMotionOfEveryClip()
    {
        Random random;
        Document source = sceneOf(
            R"("nodes": [{"id": "j", "type": "joint", "rotationMode": "quaternion", "position": [1, 2, 3], "scale": [1, 2, 1]}],
            "clips": [{}, {}, {"start": -30, "end": 80}, {"values": [{"node": "j", "property": "position.x", "value": 7}]}])");
        source.editNode(1).values.set(Property::Orientation, 0, random.rotation().coeffs());
        for (int clip = 0; clip < 3; ++clip) {
            auto& channels = source.clips[clip].edit().channels;
            channels[{{1, Property::Orientation}}] = {random.curve(CurveKind::Rotation, 6)};
            channels[{{1, Property::Position, 0}}] = {random.curve(CurveKind::Scalar, 4)};
            channels[{{1, Property::Position, 2}}] = {
                {random.curve(CurveKind::Scalar, 3).keys, static_cast<Extrapolation>(clip == 2 ? 2 : 0)}};
        }
        Document scene = source;
        Progress progress;
        QVERIFY(convertJointsToEuler(scene, quaternionJoints(scene), progress) <= conversionTolerance);
        QVERIFY(!scene.node(1).values.usesQuaternion());
        COMPARE_NEAR(scene.node(1).values.vector(Property::Rotation), Vec3::Zero(), 1e-9);
        COMPARE_NEAR(scene.node(1).values.vector(Property::Position), Vec3::Zero(), 1e-9);
        for (int clip = 0; clip < 4; ++clip) {
            const Evaluator before(source, clip);
            const Evaluator after(scene, clip);
            for (int step = -120; step < 320; ++step) {
                COMPARE_NEAR(after.evaluate(step / 4.0).nodes[0].world.matrix(),
                             before.evaluate(step / 4.0).nodes[0].world.matrix(), 1e-3);
            }
        }
    }

    void aSpinIsAboutTheNodesOwnAxis_data()
    {
        QTest::addColumn<int>("axis");
        QTest::addColumn<QByteArray>("cycle");
        QTest::addColumn<double>("rate");
        for (const int axis : {0, 1, 2}) {
            QTest::addRow("axis %d", axis) << axis << QByteArray() << 700.0;
        }
        QTest::newRow("47 whole turns in a cycle") << 1 << QByteArray(R"(, "cycle": {})") << 705.0;
    }

    void aSpinIsAboutTheNodesOwnAxis()
    {
        QFETCH(int, axis);
        QFETCH(QByteArray, cycle);
        QFETCH(double, rate);
        Document scene = sceneOf(R"("nodes": [{"id": "n", "rotation": [30, 40, 50]}], "clips": [{"start": 0, "end": 24)"
                                 + cycle + "}]");
        const Mat3 first = worldOf(scene, "n").linear();
        QCOMPARE(spin(scene, 0, 1, axis, 700), rate);
        for (const double frame : {-0.25, 0.0, 7.1, 24.25, 100.0}) {
            COMPARE_NEAR(worldOf(scene, "n", frame).linear(), Mat3(first * turnAbout(Vec3::Unit(axis), rate * frame)),
                         1e-6);
        }
    }

    void aChildThatIsTakenOutAndPutBackHasItsOldNumbers()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a", "position": [1, 2, 3], "rotation": [30, 40, 50]},
            {"id": "b", "parent": "a", "position": [1, 0, 0]}])");
        for (const NodeId parent : {noNode, NodeId(1)}) {
            reparent(scene, poseOf(scene), std::array{2}, parent);
        }
        COMPARE_NEAR(scene.node(2).values.vector(Property::Position), Vec3(1, 0, 0), 1e-9);
        COMPARE_NEAR(scene.node(2).values.vector(Property::Rotation), Vec3::Zero(), 1e-9);
        COMPARE_NEAR(scene.node(2).values.rest().matrix(), Mat4::Identity(), 1e-9);
    }

    void changingTheModeKeepsWholeTurns()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n", "rotation": [30, 0, 0]}], "clips": [{"channels": [
            {"node": "n", "property": "rotation.z", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 24, "value": 720}]}]}])");
        for (const int mode : {quaternionMode, static_cast<int>(EulerOrder::Zxy)}) {
            setRotationMode(scene, 1, mode);
            for (const double frame : {1.5, 7.0, 13.25, 23.0}) {
                COMPARE_NEAR(degreesBetween(Quat(worldOf(scene, "n", frame).linear()),
                                            fromEuler({30, 0, 30 * frame}, EulerOrder::Xyz)),
                             0, 0.025);
            }
        }
    }
};

KEYARC_TEST(NodesTest)
#include "NodesTest.moc"

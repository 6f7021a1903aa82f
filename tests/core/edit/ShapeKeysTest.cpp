#include "core/edit/deform/ShapeKeys.h"

#include "core/geometry/Primitives.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// The node's vertices, and the middles of its triangles' edges.
std::vector<Vec3> samplesOf(const Document& scene, const QString& name)
{
    const Eigen::Matrix3Xd points = verticesOf(scene, name);
    const auto& indices = scene.findByName(name)->geometry()->indices;
    std::vector<Vec3> samples(points.colwise().begin(), points.colwise().end());
    for (std::size_t at = 0; at < indices.size(); ++at) {
        samples.emplace_back((points.col(indices[at]) + points.col(indices[at - at % 3 + (at + 1) % 3])) / 2);
    }
    return samples;
}

ShapeFit shapeFromSecond(Document& scene, double tolerance = 0.0025, bool fitted = false)
{
    Progress progress;
    return addShapeFrom(scene, poseOf(scene), 1, 2, tolerance, fitted, progress);
}

} // namespace

class ShapeKeysTest : public QObject {
    Q_OBJECT

private slots:
    void aCubeMorphsIntoASphereOfOtherVertices_data()
    {
        QTest::addColumn<bool>("coarse");
        QTest::newRow("built in") << false;
        QTest::newRow("of twelve triangles") << true;
    }

    void aCubeMorphsIntoASphereOfOtherVertices()
    {
        QFETCH(bool, coarse);
        Document scene = sceneOf(R"("nodes": [{"id": "cube", "type": "cube"},
            {"id": "ball", "type": "sphere", "position": [5, 1, 0], "rotation": [10, 0, 30], "scale": [2, 2, 2]}])");
        scene.editNode(1).mesh = coarse ? std::make_shared<Mesh>(primitives::cube(1)) : nullptr;
        const ShapeFit fit = shapeFromSecond(scene);
        QVERIFY(!fit.sameVertices && fit.worst <= 0.0025 && fit.mean > 0 && (fit.addedVertices > 0) == coarse);
        QVERIFY(scene.node(1).mesh->positions.cols() != scene.node(2).geometry()->positions.cols());

        scene = readScene(writeScene(scene)).document;
        for (const Vec3& sample : samplesOf(scene, "cube")) {
            COMPARE_NEAR(sample.norm(), 1, 0.01);
        }
        const Surface round = shapeOf(poseOf(scene).of(1));
        QVERIFY((round.normals() - round.positions()).colwise().norm().maxCoeff() < 0.02);
        scene.editNode(1).values.set(Property::Weights, 0, scalarValue(0));
        for (const Vec3& sample : samplesOf(scene, "cube")) {
            COMPARE_NEAR(sample.cwiseAbs().maxCoeff(), 0.5, 1e-6);
        }
    }

    void aShapeReachesTheCornersOfItsModel_data()
    {
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<Vec3>("corner");
        QTest::newRow("solid") << QByteArray(R"({"id": "a", "type": "sphere"}, {"id": "b", "type": "cube"})")
                               << Vec3(0.5, 0.5, 0.5);
        QTest::newRow("flat") << QByteArray(
            R"({"id": "a", "type": "ellipse"}, {"id": "b", "type": "rectangle", "size": [3, 1, 1]})")
                              << Vec3(1.5, 0.5, 0);
    }

    void aShapeReachesTheCornersOfItsModel()
    {
        QFETCH(QByteArray, nodes);
        QFETCH(Vec3, corner);
        Document scene = sceneOf(R"("nodes": [)" + nodes + "]");
        QVERIFY(shapeFromSecond(scene).worst <= 0.0025);
        QVERIFY((verticesOf(scene, "a").colwise() - corner).colwise().norm().minCoeff() < 0.01);
    }

    void aTurnedModelIsTakenAsItIsSeen()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "s", "type": "sphere", "rotation": [0, 90, 0]},
            {"id": "m", "type": "cube", "size": [1, 2, 3], "rotation": [90, 0, 0]}])");
        shapeFromSecond(scene);
        const Pose pose = poseOf(scene);
        COMPARE_NEAR(vertexBounds(pose, pose.of(1)).sizes(), Vec3(1, 3, 2), 0.02);
    }

    void theErrorThatIsShownIsTheTrueOne()
    {
        // Left undivided, each face of the cube is a chord, whose middle lies 1 - 1/√3 of the radius inside.
        Document scene =
            sceneOf(R"("nodes": [{"id": "a", "type": "cube"}, {"id": "b", "type": "sphere", "size": [9, 9, 9]}])");
        scene.editNode(1).mesh = std::make_shared<Mesh>(primitives::cube(1));
        const ShapeFit fit = shapeFromSecond(scene, 0.5, true);
        COMPARE_NEAR(fit.worst, (1 - 1 / std::sqrt(3)) / 2, 0.003);
        COMPARE_NEAR(verticesOf(scene, "a").col(0).norm(), 0.5, 0.003);
    }

    void aDeformedCopyIsTakenVertexForVertex()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "a", "type": "cube"}, {"id": "b", "type": "cube", "position": [3, 0, 0], "lattices": ["l"]},
            {"id": "l", "type": "lattice", "parent": "b", "resolution": [2, 2, 1], "offsets": [[0, 0, 0], [0, 0, 0], [0, 0, 0], [1, 1, 0]]}])");
        QVERIFY(shapeFromSecond(scene).sameVertices);
        COMPARE_NEAR(verticesOf(scene, "a"), verticesOf(scene, "b").colwise() - Vec3(3, 0, 0), 1e-4);
        VERIFY_CONTAINS(errorOf([&] {
                            Progress progress;
                            return addShapeFrom(scene, poseOf(scene), 1, 3, 0.01, false, progress);
                        }),
                        "no surface");
    }

    void aSoftDragFadesOverItsRadiusAndTurnsTheNormals()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a", "type": "rectangle", "size": [4, 4, 1]}])");
        addShapeKey(scene, 1, "Bump");
        const int middle = 32 * 65 + 32;
        Sculpt(poseOf(scene), 1, 0, std::array{middle}, 1).apply(scene, Affine(Eigen::Translation3d(0, 0, 0.5)));
        const Eigen::Matrix3Xd points = verticesOf(scene, "a");
        COMPARE_NEAR(points(2, middle), 0.5, 1e-4);
        COMPARE_NEAR(points.col(middle + 8), Vec3(0.5, 0, 0.25), 1e-4);
        COMPARE_NEAR(points(2, middle + 16), 0, 0);
        // Half-way out, the slope is 1.5 times the height over the radius: 3 in the mesh's own space.
        COMPARE_NEAR(shapeOf(poseOf(scene).of(1)).normals().col(middle + 8).cast<double>(), Vec3(3, 0, 1).normalized(),
                     0.02);
    }

    void theFalloffKeepsToTheSurfaceAndClosesSeams()
    {
        const Mesh mesh{
            .positions =
                (Points(3, 6) << 0, 1, 0, 0, 0.1F, 0, 0, 0, 1, 0, 0, 0.1F, 0, 0, 0, 0.1F, 0.1F, 0.1F).finished(),
            .indices = {0, 1, 2, 3, 4, 5}};
        QCOMPARE(softWeights(Welded(mesh), mesh.positions.cast<double>(), std::array{0}, 2),
                 std::vector({1.0, 0.5, 0.5, 0.0, 0.0, 0.0}));
        const Mesh cube = primitives::cube(1);
        QCOMPARE(std::ranges::count(softWeights(Welded(cube), cube.positions.cast<double>(), std::array{0}, 0), 1.0),
                 3);
    }

    void aVertexOfAPosedSkinFollowsTheDrag()
    {
        Document scene = readGltf(skinnedArm().file(), {}).document;
        const QString name = scene.node(4).name;
        const Eigen::Matrix3Xd before = verticesOf(scene, name, 20);
        const int tip = static_cast<int>(before.cols()) - 1;
        addShapeKey(scene, 4, "Fix");
        Sculpt(poseOf(scene, 20), 4, 0, std::array{tip}, 0).apply(scene, Affine(Eigen::Translation3d(0.3, 0.1, 0)));
        COMPARE_NEAR(verticesOf(scene, name, 20).col(tip), before.col(tip) + Vec3(0.3, 0.1, 0), 1e-4);

        const Eigen::Matrix3Xd shaped = verticesOf(scene, name, 20);
        subdivideMesh(scene, 4);
        validate(*scene.node(4).mesh);
        COMPARE_NEAR(verticesOf(scene, name, 20).leftCols(shaped.cols()), shaped, 0);
        COMPARE_NEAR(scene.node(4).mesh->weights.colwise().sum().minCoeff(), 1, 1e-6);
    }

    void removingAShapeKeepsTheOthersKeys()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a", "type": "cone"}])");
        for (const int shape : {0, 1}) {
            QCOMPARE(addShapeKey(scene, 1, "Smile"), shape);
            setKey(scene, {}, {1, Property::Weights, shape}, scalarValue(0.25 + shape));
        }
        removeShapeKey(scene, 1, 0);
        QCOMPARE(scene.labelOf({1, Property::Weights, 0}), "Smile 2");
        QCOMPARE(scene.clips[0]->channels.size(), 1);
        QCOMPARE(poseOf(scene).of(1).values.number(Property::Weights), 1.25);
        removeShapeKey(scene, 1, 0);
        QVERIFY(scene == sceneOf(R"("nodes": [{"id": "a", "type": "cone"}])"));
    }
};

KEYARC_TEST(ShapeKeysTest)
#include "ShapeKeysTest.moc"

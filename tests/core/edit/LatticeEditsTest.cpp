#include "core/deform/Patch.h"
#include "core/edit/deform/GridEdits.h"
#include "core/edit/deform/LatticeTemplates.h"
#include "core/edit/deform/Lattices.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/nodes/Nodes.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// The sphere "s" in lattice 2.
Document cagedSphere(const ControlGrid& grid)
{
    Document scene =
        sceneOf(R"("nodes": [{"id": "s", "type": "sphere", "lattices": ["l"]}, {"id": "l", "type": "lattice"}],
        "clips": [{"start": 0, "end": 20, "layers": [{"name": "Fix"}]}, {"name": "Other"}])");
    layOut(NodeType::Lattice, grid, scene.editNode(2).values);
    return scene;
}

void nudge(Document& scene, Random& random, const EditContext& context, NodeId node, int count)
{
    for (int round = 0; round < count; ++round) {
        const Pose pose = Evaluator(scene, context.clip).evaluate(context.frame, Unkeyed::Show);
        moveGridPoints(scene, context, pose.of(node),
                       {{random.below(scene.node(node).values.pointCount()), random.vector(0.2)}});
    }
}

double farthest(const Eigen::Matrix3Xd& a, const Eigen::Matrix3Xd& b)
{
    return (a - b).colwise().norm().maxCoeff();
}

} // namespace

class LatticeEditsTest : public QObject {
    Q_OBJECT

private slots:
    void aNewLatticeFitsAndMovesNoVertex_data()
    {
        QTest::addColumn<QStringList>("chosen");
        QTest::addColumn<QString>("parent");
        QTest::addColumn<int>("layers");
        QTest::newRow("under shear") << QStringList{"cone"} << "cone" << 3;
        QTest::newRow("flat") << QStringList{"disc"} << "disc" << 1;
        QTest::newRow("scaled to no depth") << QStringList{"card"} << "card" << 1;
        QTest::newRow("a group") << QStringList{"group"} << "group" << 3;
        QTest::newRow("two siblings") << QStringList{"cone", "disc"} << "group" << 3;
        QTest::newRow("strangers") << QStringList{"cone", "card"} << "" << 3;
    }

    void aNewLatticeFitsAndMovesNoVertex()
    {
        QFETCH(QStringList, chosen);
        QFETCH(QString, parent);
        QFETCH(int, layers);
        Document scene =
            sceneOf(R"("nodes": [{"id": "group", "position": [9, 1, 2], "rotation": [10, 50, 0], "scale": [1, 3, -2]},
            {"id": "cone", "type": "cone", "parent": "group", "rotation": [30, 0, 40], "size": [1, 4, 1], "pivot": [0, -2, 0]},
            {"id": "disc", "type": "ellipse", "parent": "group", "position": [0, 0, 3], "rotation": [70, 0, 0]},
            {"id": "card", "type": "rectangle", "scale": [2, 1, 0], "rotation": [0, 30, 0]}])");
        std::vector<NodeId> nodes;
        std::ranges::transform(chosen, std::back_inserter(nodes),
                               [&](const QString& name) { return idOf(scene, name); });
        const Document before = scene;
        const NodeId lattice = addLattice(scene, poseOf(before), nodes);
        QCOMPARE(scene.node(lattice).parent, parent.isEmpty() ? noNode : idOf(scene, parent));
        QCOMPARE(controlGridOf(scene.node(lattice)).counts.z(), layers);

        Box3 inside;
        for (const NodeId id : deformable(scene, nodes)) {
            const Eigen::Matrix3Xd now = verticesOf(scene, scene.node(id).name);
            QVERIFY(now.cols() > 1000);
            for (const Eigen::Matrix3Xd old = verticesOf(before, scene.node(id).name);
                 const auto vertex : old.colwise()) {
                QVERIFY((now.colwise() - vertex).colwise().norm().minCoeff() < 1e-6);
                inside.extend(boxToWorld(poseOf(scene).of(lattice)).inverse() * Vec3(vertex));
            }
        }
        COMPARE_NEAR(inside.max(), Vec3(0.5, 0.5, layers > 1 ? 0.5 : 0), 1e-6);
        COMPARE_NEAR(inside.min(), -inside.max(), 1e-6);
    }

    void aLatticeOnASkinnedMeshRidesItsRootJoint()
    {
        Document scene = readGltf(skinnedArm().file(), {}).document;
        const NodeId lattice = addLattice(scene, poseOf(scene, 24), std::array{4});
        QCOMPARE(scene.node(lattice).parent, idOf(scene, "Shoulder"));
        const Pose pose = poseOf(scene, 24);
        COMPARE_NEAR(controlPoints(pose.of(lattice)).col(8), vertexBounds(pose).max(), 1e-6);
    }

    void copiesAndDeletionsKeepTheListsRight()
    {
        Document scene = sceneOf(
            R"("nodes": [{"id": "c", "type": "cube", "lattices": ["wind"]}, {"id": "wind", "type": "lattice"}])");
        const NodeId own = addLattice(scene, poseOf(scene), std::array{1});
        const NodeId copy = duplicateNodes(scene, std::array{1}).front();
        QCOMPARE(scene.node(copy).lattices, std::vector({2, copy + 1}));
        removeNodes(scene, poseOf(scene), std::array{2});
        QCOMPARE(readScene(writeScene(scene)).document.node(1).lattices.size(), 1);
        QCOMPARE(scene.node(1).lattices, std::vector{own});
    }

    void aSmoothJoinIsC1OnKeysAndBetweenThem_data()
    {
        QTest::addColumn<bool>("smooth");
        QTest::newRow("on") << true;
        QTest::newRow("off") << false;
    }

    void aSmoothJoinIsC1OnKeysAndBetweenThem()
    {
        QFETCH(bool, smooth);
        Random random;
        const ControlGrid grid{{7, 7, 2}, GridBasis::Bezier, {2, 2, 1}, smooth};
        Document scene = cagedSphere(grid);
        for (const double frame : {0, 7, 20}) {
            nudge(scene, random, {0, frame, true}, 2, 25);
        }
        addWave(scene, {}, 2);
        const ControlGrid waved = controlGridOf(scene.node(2));
        for (const double frame : {7.0, 11.3}) {
            const GridPoints points = gridPoints(poseOf(scene, frame).of(2)).leftCols(waved.stride(2));
            ControlGrid face = waved;
            face.counts.z() = 1;
            const Eigen::VectorXd along = Eigen::VectorXd::LinSpaced(9, 0.03, 0.97);
            const auto side = [](double way) { return Eigen::VectorXd::Constant(1, 0.5 + way * 1e-12); };
            const double kink = std::max(
                farthest(samplePatch(face, points, side(-1), along).byU, samplePatch(face, points, side(1), along).byU),
                farthest(samplePatch(face, points, along, side(-1)).byV,
                         samplePatch(face, points, along, side(1)).byV));
            QVERIFY2(smooth ? kink < 1e-8 : kink > 0.01, qPrintable(QString::number(kink)));
        }
    }

    void aDraggedPointOfASmoothJoinLandsWhereItIsPut()
    {
        Random random;
        const ControlGrid grid{{7, 7, 7}, GridBasis::Bezier, {2, 2, 2}, true};
        Document scene = cagedSphere(grid);
        for (int round = 0; round < 40; ++round) {
            const Pose before = poseOf(scene);
            const int point = 2 + random.below(3) + 7 * (2 + random.below(3)) + 49 * (2 + random.below(3));
            const Vec3 move = random.vector(0.1);
            moveGridPoints(scene, {}, before.of(2), {{point, move}});
            const Eigen::Matrix3Xd moves = controlPoints(poseOf(scene).of(2)) - controlPoints(before.of(2));
            COMPARE_NEAR(moves.col(point), move, 1e-12);
            // Along X, a join carries its neighbours, and a neighbour swings the other about the join.
            const int join = point - point % 7 + 3;
            COMPARE_NEAR(moves.col(point == join ? join + 1 : 2 * join - point), (point == join ? 1 : -1) * move,
                         1e-12);
        }
    }

    void anotherResolutionKeepsTheShapeInEveryClipAndLayer_data()
    {
        QTest::addColumn<ControlGrid>("from");
        QTest::addColumn<ControlGrid>("to");
        QTest::addColumn<double>("tolerance");
        const ControlGrid bezier{{4, 3, 2}, GridBasis::Bezier};
        QTest::newRow("halved cells") << ControlGrid{{3, 2, 3}, GridBasis::Linear}
                                      << ControlGrid{{5, 4, 5}, GridBasis::Linear} << 2e-5;
        QTest::newRow("halved B-spline") << ControlGrid{{3, 4, 2}} << ControlGrid{{5, 7, 3}} << 2e-5;
        QTest::newRow("raised degree") << bezier << withCounts(bezier, {6, 3, 5}) << 2e-5;
        QTest::newRow("regions") << bezier << dividedInto(bezier, {2, 3, 1}) << 2e-5;
        QTest::newRow("2D to 3D") << ControlGrid{{3, 3, 1}} << ControlGrid{{3, 3, 3}} << 2e-5;
        QTest::newRow("one more") << ControlGrid{{4, 4, 2}} << ControlGrid{{5, 5, 2}} << 0.02;
    }

    void anotherResolutionKeepsTheShapeInEveryClipAndLayer()
    {
        QFETCH(ControlGrid, from);
        QFETCH(ControlGrid, to);
        QFETCH(double, tolerance);
        Random random;
        Document scene = cagedSphere(from);
        nudge(scene, random, {}, 2, 5);
        for (const double frame : {0, 6, 20}) {
            nudge(scene, random, {0, frame, true}, 2, 3);
        }
        nudge(scene, random, {0, 9, true, 1}, 2, 2);
        nudge(scene, random, {0, 3}, 2, 3);
        scene.clips[1].edit().fixed[{2, Property::Offsets, 4}] = scalarValue(0.3);
        // One point keeps its own time.
        keyChannel(scene, 0, {{2, Property::Offsets, 0}}, 12, scalarValue(0.1));

        const Document before = scene;
        regrid(scene, 2, to);
        QVERIFY((controlGridOf(scene.node(2)).counts == to.counts).all());
        scene = readScene(writeScene(scene)).document;
        for (const int clip : {0, 1}) {
            for (const double frame : {0.0, 3.0, 4.5, 12.0, 17.0}) {
                const auto shape = [&](const Document& of) {
                    const Pose pose = Evaluator(of, clip).evaluate(frame, Unkeyed::Show);
                    return surfaceOf(pose, pose.of(1)).worldPositions();
                };
                COMPARE_NEAR(farthest(shape(scene), shape(before)), 0, tolerance);
            }
        }
    }

    void fewerPointsTakeTheBestFit()
    {
        // The line nearest a tent of height 1, by least squares, is level at a half.
        Document scene = cagedSphere({{3, 2, 1}, GridBasis::Linear});
        moveGridPoints(scene, {}, poseOf(scene).of(2), {{1, Vec3::UnitZ()}, {4, Vec3::UnitZ()}});
        regrid(scene, 2, {{2, 2, 1}, GridBasis::Linear});
        COMPARE_NEAR(controlPoints(poseOf(scene).of(2)).row(2), Eigen::RowVector4d::Constant(0.5), 0.02);
    }

    void aPointThatIsKeyedLateLeavesTheEarlierPosesAlone()
    {
        Document scene = cagedSphere({{3, 3, 1}});
        moveGridPoints(scene, {0, 0, true}, poseOf(scene).of(2), {{0, Vec3::UnitX()}});
        const Eigen::Matrix3Xd first = verticesOf(scene, "s");
        moveGridPoints(scene, {0, 10}, poseOf(scene, 10).of(2), {{8, Vec3::UnitY()}});
        setKeys(scene, {0, 10}, pointAddresses(scene, {}, 2));
        COMPARE_NEAR(verticesOf(scene, "s"), first, 0);
        COMPARE_NEAR(controlPoints(poseOf(scene, 5).of(2)).col(8), Vec3(0.5, 1, 0), 1e-12);
    }

    void aFirstAutoKeySparesThePosesEitherSide_data()
    {
        QTest::addColumn<bool>("squashes");
        QTest::addColumn<std::vector<double>>("moved");
        QTest::addColumn<std::vector<double>>("keyed");
        QTest::newRow("a point") << false << std::vector{0., 4., 16., 20.} << std::vector{4., 10., 16.};
        QTest::newRow("a squash") << true << std::vector{0., 4., 10., 16.} << std::vector{4., 10., 16.};
        QTest::newRow("on a still object") << false << std::vector<double>() << std::vector{0., 10.};
    }

    void aFirstAutoKeySparesThePosesEitherSide()
    {
        QFETCH(bool, squashes);
        QFETCH(std::vector<double>, moved);
        QFETCH(std::vector<double>, keyed);
        Document scene = cagedSphere({{3, 3, 3}});
        std::ranges::for_each(
            moved, [&](double frame) { setKey(scene, {0, frame}, xChannel.address, scalarValue(frame / 100)); });
        const Document before = scene;
        const Address address = squashes ? Address{1, Property::Squash} : Address{2, Property::Offsets, 40};
        setNumbers(scene, {0, 10, true}, poseOf(scene, 10), {{address, scalarValue(0.5)}});
        QCOMPARE(framesOf(scene, {address}), keyed);
        COMPARE_NEAR(verticesOf(scene, "s", keyed.front()), verticesOf(before, "s", keyed.front()), 1e-6);
        QVERIFY(gap(verticesOf(scene, "s", 10), verticesOf(before, "s", 10)) > 0.1);
    }

    void aCylinderIsResetToACylinderAtAnyResolution()
    {
        Random random;
        Document scene = sceneOf(R"("nodes": [{"id": "c", "type": "patch"}])");
        makeCylinder(scene.editNode(1).values);
        regrid(scene, 1, withCounts(controlGridOf(scene.node(1)), {12, 6, 1}));
        nudge(scene, random, {}, 1, 10);
        scene = readScene(writeScene(scene)).document;
        resetGridPoints(scene, {}, poseOf(scene).of(1), {});
        const Eigen::Matrix3Xd vertices = verticesOf(scene, "c");
        for (const Vec3 vertex : vertices.colwise()) {
            COMPARE_NEAR(std::hypot(vertex.x(), vertex.z()), 0.5, 1e-6);
        }
    }

    void resettingANeighbourOfASmoothJoinLeavesTheOtherOne()
    {
        Document scene = cagedSphere({{7, 2, 2}, GridBasis::Bezier, {2, 1, 1}, true});
        moveGridPoints(scene, {}, poseOf(scene).of(2), {{3, Vec3(0, 0.2, 0)}});
        resetGridPoints(scene, {}, poseOf(scene).of(2), std::array{2});
        const auto heights = [&] { return Vec3(controlPoints(poseOf(scene).of(2)).row(1).segment<3>(2)); };
        COMPARE_NEAR(heights(), Vec3(-0.5, -0.4, -0.3), 1e-12);
        resetGridPoints(scene, {}, poseOf(scene).of(2), std::array{3});
        COMPARE_NEAR(heights(), Vec3::Constant(-0.5), 1e-12);
    }

    void aShippedTemplateDoesWhatItIsCalled_data()
    {
        QTest::addColumn<Shipped>("kind");
        QTest::addColumn<Vec3>("from");
        QTest::addColumn<Vec3>("to");
        const double radius = 4 / toRadians(90);
        QTest::newRow("bulge") << Shipped::Bulge << Vec3(0.5, 0, 1) << Vec3(0.75, 0, 1.5);
        QTest::newRow("taper") << Shipped::Taper << Vec3(0.5, 2, 1) << Vec3(0.25, 2, 0.5);
        QTest::newRow("twist") << Shipped::Twist << Vec3(0.5, 2, 1) << Vec3(1, 2, -0.5);
        QTest::newRow("bend") << Shipped::Bend << Vec3(0.5, 2, 1) << Vec3(radius, radius - 2.5, 1);
    }

    void aShippedTemplateDoesWhatItIsCalled()
    {
        QFETCH(Shipped, kind);
        QFETCH(Vec3, from);
        QFETCH(Vec3, to);
        Document scene = sceneOf(R"("nodes": [{"id": "bar", "type": "cube", "size": [1, 4, 2]}])");
        const NodeId lattice = addLattice(scene, poseOf(scene), std::array{1});
        applyTemplate(scene, {}, lattice, shippedTemplate(kind, poseOf(scene).of(lattice), 1, 1));
        for (const auto& [point, expected] : {std::pair(from, to), std::pair(Vec3(0.5, -2, 1), Vec3(0.5, -2, 1))}) {
            scene.editNode(1).values.setVector(Property::TrailPoint, point);
            const Pose pose = poseOf(scene);
            COMPARE_NEAR(tracedPoint(pose, pose.of(1)), expected, 1e-5);
        }
    }
};

KEYARC_TEST(LatticeEditsTest)
#include "LatticeEditsTest.moc"

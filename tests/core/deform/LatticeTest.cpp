#include "core/deform/Lattice.h"

#include "core/eval/surface/PosedGrid.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "core/view/Trail.h"
#include "core/view/ghosts/Ghosts.h"
#include "core/view/picking/Picking.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

Cage randomCage(Random& random, const ControlGrid& grid, double falloff = -1)
{
    Cage cage{grid, Eigen::Matrix3Xd(3, grid.size()), falloff};
    for (auto offset : cage.offsets.colwise()) {
        offset = random.vector(0.1);
    }
    return cage;
}

Vec3 moved(const Cage& cage, const Vec3& point, const Affine& toBox = Affine::Identity())
{
    return caged(point.cast<float>(), {}, cage, toBox).positions.cast<double>();
}

/// A cube in a lattice of 2×2×2 whose top face is moved by this much.
QByteArray liftedCube(const QByteArray& offset, const QByteArray& more = {})
{
    const QByteArray layer = "[0, 0, 0], [0, 0, 0], " + offset + ", " + offset;
    return R"("nodes": [{"id": "c", "type": "cube", "lattices": ["l"]}, {"id": "l", "type": "lattice", "offsets": [)"
        + layer + ", " + layer + "]" + more + "}]";
}

} // namespace

class LatticeTest : public QObject {
    Q_OBJECT

private slots:
    void aBasisHasItsTextbookWeights_data()
    {
        QTest::addColumn<ControlGrid>("grid");
        QTest::addColumn<double>("parameter");
        QTest::addColumn<Eigen::VectorXd>("expected");
        const auto row = [](const char* name, const ControlGrid& grid, double parameter, std::vector<double> weights) {
            QTest::newRow(name) << grid << parameter
                                << Eigen::VectorXd(Eigen::VectorXd::Map(weights.data(), std::ssize(weights)));
        };
        row("linear", {{3, 2, 2}, GridBasis::Linear}, 0.625, {0, 0.75, 0.25});
        row("cubic Bernstein", {{4, 2, 2}, GridBasis::Bezier}, 0.25, {27 / 64.0, 27 / 64.0, 9 / 64.0, 1 / 64.0});
        row("second region", {{5, 2, 2}, GridBasis::Bezier, {2, 1, 1}}, 0.75, {0, 0, 0.25, 0.5, 0.25});
        row("B-spline on a knot", {{5, 2, 2}}, 0.5, {0, 1 / 6.0, 4 / 6.0, 1 / 6.0, 0});
        row("B-spline mid-cell", {{4, 2, 2}}, 0.5, {1 / 48.0, 23 / 48.0, 23 / 48.0, 1 / 48.0});
        row("B-spline at its end", {{3, 2, 2}}, 1, {0, 0, 1});
    }

    void aBasisHasItsTextbookWeights()
    {
        QFETCH(ControlGrid, grid);
        QFETCH(double, parameter);
        QFETCH(Eigen::VectorXd, expected);
        COMPARE_NEAR(grid.basisAlong(0).table(Eigen::VectorXd::Constant(1, parameter)).transpose(), expected, 1e-14);
    }

    void anAffineChangeOfThePointsIsTheSameChangeOfTheInside_data()
    {
        QTest::addColumn<ControlGrid>("grid");
        QTest::newRow("trilinear") << ControlGrid{{3, 2, 4}, GridBasis::Linear};
        QTest::newRow("cubic Bézier") << ControlGrid{{4, 4, 3}, GridBasis::Bezier};
        QTest::newRow("high Bézier") << ControlGrid{{7, 2, 6}, GridBasis::Bezier};
        QTest::newRow("regions") << ControlGrid{{7, 4, 5}, GridBasis::Bezier, {2, 1, 2}};
        QTest::newRow("B-spline") << ControlGrid{{3, 6, 2}};
    }

    void anAffineChangeOfThePointsIsTheSameChangeOfTheInside()
    {
        QFETCH(ControlGrid, grid);
        Random random;
        const Affine change =
            Eigen::Translation3d(random.vector(1)) * random.rotation() * Eigen::Scaling(1.0, 2.0, 0.5);
        Cage cage{grid, Eigen::Matrix3Xd(3, grid.size())};
        for (int index = 0; index < grid.size(); ++index) {
            cage.offsets.col(index) = change * grid.restOf(index) - grid.restOf(index);
        }
        for (int round = 0; round < 30; ++round) {
            const Vec3 point = random.vector(0.28);
            COMPARE_NEAR(moved(cage, point), change * point, 1e-5);
        }
    }

    void normalsStayAcrossTheDeformedSurface_data() { anAffineChangeOfThePointsIsTheSameChangeOfTheInside_data(); }

    void normalsStayAcrossTheDeformedSurface()
    {
        QFETCH(ControlGrid, grid);
        Random random;
        const Cage cage = randomCage(random, grid, 1.5);
        Affine toBox(random.rotation());
        toBox.linear().col(0) += 0.5 * toBox.linear().col(1);
        int checked = 0;
        for (int round = 0; round < 100; ++round) {
            // Inside, and in the falloff. A difference cannot be taken across a face or a cell's wall.
            const Vec3 point = random.vector(0.9);
            const Mat3 frame = random.rotation().toRotationMatrix();
            const Eigen::Array3d cells = ((toBox * point).array() + 0.5) * (grid.counts - 1).cast<double>();
            if ((cells - cells.round()).abs().minCoeff() < 0.04) {
                continue;
            }
            const auto tangent = [&](int axis) -> Vec3 {
                return moved(cage, point + 2e-3 * frame.col(axis), toBox)
                    - moved(cage, point - 2e-3 * frame.col(axis), toBox);
            };
            const Vertices vertices = caged(point.cast<float>(), frame.col(2).cast<float>(), cage, toBox);
            COMPARE_NEAR(vertices.normals.cast<double>(), tangent(0).cross(tangent(1)) / 16e-6, 2e-3);
            ++checked;
        }
        QVERIFY(checked > 40);
    }

    void aLargeMeshComesOutAsItsVerticesWouldAlone_data()
    {
        QTest::addColumn<ControlGrid>("grid");
        QTest::newRow("linear") << ControlGrid{{4, 5, 3}, GridBasis::Linear};
        QTest::newRow("B-spline") << ControlGrid{{7, 4, 2}};
        QTest::newRow("one layer") << ControlGrid{{5, 3, 1}};
        QTest::newRow("high degree") << ControlGrid{{6, 3, 3}, GridBasis::Bezier};
    }

    void aLargeMeshComesOutAsItsVerticesWouldAlone()
    {
        QFETCH(ControlGrid, grid);
        Random random;
        const Cage cage = randomCage(random, grid, 0.3);
        // Scattered, so that neighbours lie in different cells, and some outside.
        const auto anyNumber = [&] { return static_cast<float>(random.between(-0.7, 0.7)); };
        const Points positions = Points::NullaryExpr(3, 4099, anyNumber);
        const Points normals = Points::NullaryExpr(3, 4099, anyNumber);
        const Vertices all = caged(positions, normals, cage, Affine::Identity());
        for (Eigen::Index vertex = positions.cols() - 1; vertex >= 0; vertex -= 23) {
            const Vertices alone = caged(positions.col(vertex), normals.col(vertex), cage, Affine::Identity());
            COMPARE_NEAR(all.positions.col(vertex), alone.positions, 1e-6);
            COMPARE_NEAR(all.normals.col(vertex), alone.normals, 1e-5);
        }
    }

    void aGridOfOneLayerIsBilinearAtAnyDepth()
    {
        Cage cage{{{2, 2, 1}, GridBasis::Linear}, Eigen::Matrix3Xd::Zero(3, 4), 0};
        cage.offsets.col(3) = Vec3(1, 2, 0);
        COMPARE_NEAR(moved(cage, {0.25, 0, 7}), Vec3(0.25 + 0.375, 0.75, 7), 1e-6);
    }

    void whatLiesOutsideMovesAsTheNearestPointAndFades_data()
    {
        QTest::addColumn<double>("falloff");
        QTest::addColumn<double>("x");
        QTest::addColumn<double>("share");
        QTest::newRow("no falloff") << -1.0 << 30.0 << 1.0;
        QTest::newRow("on the face of a hard edge") << 0.0 << 0.5 << 1.0;
        QTest::newRow("past a hard edge") << 0.0 << 0.501 << 0.0;
        QTest::newRow("half-way out") << 2.0 << 1.5 << 0.5;
        QTest::newRow("beyond") << 2.0 << 2.5 << 0.0;
    }

    void whatLiesOutsideMovesAsTheNearestPointAndFades()
    {
        QFETCH(double, falloff);
        QFETCH(double, x);
        QFETCH(double, share);
        Cage cage{{}, Eigen::Matrix3Xd::Zero(3, 8), falloff};
        cage.offsets.col(1) = Vec3::UnitY();
        COMPARE_NEAR(moved(cage, {x, 0, 0}), Vec3(x, share / 4, 0), 1e-6);
    }

    void aShearedLatticeWorksInItsOwnAxes_data()
    {
        QTest::addColumn<QByteArray>("slant");
        QTest::newRow("by its shear") << QByteArray(R"(, "shear": [1, 0, 0])");
        QTest::newRow("by its rest") << QByteArray(R"(, "rest": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])");
    }

    void aShearedLatticeWorksInItsOwnAxes()
    {
        QFETCH(QByteArray, slant);
        // The box's Y is (1, 1, 0), and the move grows along it from nothing at the base.
        const Document scene = sceneOf(liftedCube("[0, 0.5, 0]", slant));
        const Eigen::Matrix3Xd rest = scene.node(1).geometry()->positions.cast<double>();
        COMPARE_NEAR(verticesOf(scene, "c"), rest + Vec3(0.5, 0.5, 0) * (rest.row(1).array() + 0.5).matrix(), 1e-4);
    }

    void aSweepTearsNothing()
    {
        // Every point is lifted, so only the falloff joins the inside to the rest.
        const Document scene = sceneOf(
            R"("nodes": [{"id": "bar", "type": "rectangle", "size": [8, 0.5, 1], "lattices": ["l"]}, {"id": "l", "type": "lattice",
            "resolution": [2, 2, 1], "falloff": 1, "offsets": [[0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]]}],
            "clips": [{"channels": [{"node": "l", "property": "position.x", "keys": [{"frame": 0, "value": -6, "interpolation": "linear"}, {"frame": 120, "value": 6}]}]}])");
        const auto& indices = scene.node(1).geometry()->indices;
        const Eigen::Matrix3Xd rest = verticesOf(scene, "bar");
        Eigen::Matrix3Xd last = rest;
        for (int frame = 1; frame <= 120; ++frame) {
            const Eigen::Matrix3Xd now = verticesOf(scene, "bar", frame);
            // The fade's steepest slope is 1.5, and the lattice moves 0.1 a frame.
            QVERIFY((now - last).colwise().norm().maxCoeff() < 0.1501);
            for (std::size_t at = 0; at < 6 * 64; at += 3) {
                const auto edge = [&](const Eigen::Matrix3Xd& all) {
                    return (all.col(indices[at]) - all.col(indices[at + 1])).norm();
                };
                QVERIFY(edge(now) < 1.9 * edge(rest));
            }
            last = now;
        }
        COMPARE_NEAR(last, rest, 1e-9);
        COMPARE_NEAR(verticesOf(scene, "bar", 60).row(1).maxCoeff(), 1.25, 1e-6);
    }

    void theStackIsShapeKeysThenSkinThenEachLattice()
    {
        Document scene = readGltf(skinnedArm().file(), {}).document;
        Mesh mesh = *scene.node(4).mesh;
        mesh.morphs = {{"Long", Eigen::Vector3f::UnitY().replicate(1, mesh.positions.cols())}};
        scene.editNode(4).mesh = std::make_shared<Mesh>(mesh);
        scene.editNode(4).values.setList(Property::Weights, std::array{1.0});
        const QString name = scene.node(4).name;
        const Eigen::Matrix3Xd skinned = verticesOf(scene, name, 24);

        const auto addLattice = [&](const Affine& change) {
            Node node{.id = scene.nextId(), .type = NodeType::Lattice, .values = PropertyValues(NodeType::Lattice)};
            node.values.setVector(Property::Size, Vec3::Constant(100));
            for (int index = 0; index < 8; ++index) {
                const Vec3 rest = 100 * ControlGrid().restOf(index);
                node.values.setVector(Property::Offsets, index, (change * rest - rest) / 100);
            }
            scene.editNode(4).lattices.push_back(scene.nodes.emplace_back(node)->id);
        };
        const Affine first(Eigen::Translation3d(3, 0, 0));
        const Affine second(turnAbout(Vec3::UnitZ(), 90));
        addLattice(first);
        addLattice(second);
        COMPARE_NEAR(verticesOf(scene, name, 24), second * first * skinned, 1e-3);

        scene.editNode(4).values.setNumber(Property::TrailVertex, static_cast<double>(skinned.cols() - 1));
        const Tracer tracer(trailExcerpt(scene, 0, 4, TrailSpace::World), 4, TrailSpace::World);
        COMPARE_NEAR(tracer.pointAt(24), second * first * Vec3(skinned.rightCols<1>()), 1e-4);
    }

    void itShowsInBoundsPickingGhostsAndTrails()
    {
        const Document scene =
            sceneOf(liftedCube("[0, 2, 0]") + R"(, "clips": [{"channels": [{"node": "l", "property": "influence",
            "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": 1}]}]}])");
        const Evaluator evaluator(scene, 0);
        const Pose pose = evaluator.evaluate(10);
        COMPARE_NEAR(vertexBounds(pose).max(), Vec3(0.5, 2.5, 0.5), 1e-6);

        const Camera camera{Affine(Eigen::Translation3d(0, 0, 9)), true, 10, 0.1, 100, {1000, 1000}};
        QCOMPARE(nodesAt(pose, camera, {500, 300}), std::vector{1});
        QVERIFY(nodesAt(evaluator.evaluate(0), camera, {500, 300}).empty());

        const auto ghosts = ghostsAround(evaluator, pose, camera, GhostScope::Selection, std::array{2});
        QVERIFY(ghosts[0].drawn[0] && !ghosts[1].drawn[0]);
        COMPARE_NEAR(Tracer(trailExcerpt(scene, 0, 1, TrailSpace::World), 1, TrailSpace::World).pointAt(5),
                     Vec3(0, 0.5, 0), 1e-6);
    }

    void whatIsScaledFlatCanBeBentOffItsPlane()
    {
        Document scene = sceneOf(liftedCube("[0, 0, 1]"));
        scene.editNode(1).values.setVector(Property::Size, {1, 1, 0});
        COMPARE_NEAR(vertexBounds(Evaluator(scene, 0).evaluate(0)).max(), Vec3(0.5, 0.5, 1), 1e-6);
    }

    void aBadNetIsRefusedWithItsCause_data()
    {
        QTest::addColumn<QString>("fields");
        QTest::addColumn<QString>("cause");
        QTest::newRow("absurd") << R"("resolution": [9999, 9999, 9999])"
                                << "limit of 128 points a side and 32768 in all";
        QTest::newRow("overflowing") << R"("resolution": [65536, 65536, 2])" << "limit of 128";
        QTest::newRow("astronomical") << R"("resolution": [1e12, 2, 2])" << "limit of 128";
        QTest::newRow("too many in all") << R"("resolution": [64, 64, 64])" << "32768";
        QTest::newRow("a line") << R"("resolution": [5, 1, 1])" << "2 points or more";
        QTest::newRow("fractional") << R"("resolution": [2.5, 2, 2])" << "not a whole number";
        QTest::newRow("uneven regions") << R"("resolution": [6, 2, 2], "regions": [2, 1, 1])"
                                        << "2 equal regions along X";
        QTest::newRow("short list") << R"("offsets": [[0, 0, 0]])" << "each of 8 points";
        QTest::newRow("negative falloff") << R"("falloff": -2)" << "falloff";
        QTest::newRow("a stranger") << R"("lattices": ["nobody"])" << "nobody";
        QTest::newRow("no lattice") << R"("lattices": ["b"])" << "not a lattice";
    }

    void aBadNetIsRefusedWithItsCause()
    {
        QFETCH(QString, fields);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] {
                            return sceneOf(R"("nodes": [{"id": "b"}, {"id": "a", "type": "lattice", )" + fields.toUtf8()
                                           + "}]");
                        }),
                        cause);
    }
};

KEYARC_TEST(LatticeTest)
#include "LatticeTest.moc"

#include "core/deform/Patch.h"
#include "core/edit/deform/GridEdits.h"
#include "core/edit/deform/Regridding.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/art/Figures.h"
#include "core/geometry/Filling.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

PatchSamples samplesOf(const Document& scene, double frame = 0)
{
    const Pose pose = Evaluator(scene, 0).evaluate(frame);
    return samplePatch(controlGridOf(scene.node(1)), gridPoints(pose.of(1)), Eigen::VectorXd::LinSpaced(101, 0, 1),
                       Eigen::VectorXd::LinSpaced(11, 0, 1));
}

double areaOf(const Mesh& mesh, int part)
{
    double area = 0;
    for (int at = mesh.parts[part].firstIndex; at < mesh.parts[part].firstIndex + mesh.parts[part].indexCount;
         at += 3) {
        const auto corner = [&](int index) -> Vec3 {
            return mesh.positions.col(mesh.indices[at + index]).cast<double>();
        };
        area += (corner(1) - corner(0)).cross(corner(2) - corner(0)).norm() / 2;
    }
    return area;
}

const Contour square{{0, 0}, {2, 0}, {2, 2}, {0, 2}};
constexpr double pi = std::numbers::pi;

std::vector<Contour> strokeAlong(const Contour& points, bool closed, double width)
{
    return strokeOf({polyline(points, closed)}, {width}, 32);
}

} // namespace

class SplineTest : public QObject {
    Q_OBJECT

private slots:
    void aNurbsCylinderIsRound()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "p", "type": "patch"}])");
        makeCylinder(scene.editNode(1).values);
        // As made, as saved, and with more points.
        for (const Counts& counts : {Counts(9, 4, 1), Counts(12, 6, 1)}) {
            regrid(scene, 1, withCounts(controlGridOf(scene.node(1)), counts));
            const PatchSamples samples = samplesOf(readScene(writeScene(scene)).document);
            for (Eigen::Index index = 0; index < samples.places.cols(); ++index) {
                const Vec3 outward = samples.places.col(index).cwiseProduct(Vec3(1, 0, 1));
                COMPARE_NEAR(outward.norm(), 0.5, 1e-9);
                COMPARE_NEAR(samples.byU.col(index).cross(samples.byV.col(index)).normalized(), 2 * outward, 1e-8);
            }
        }
        COMPARE_NEAR(vertexBounds(Evaluator(scene, 0).evaluate(0)).sizes(), Vec3::Ones(), 1e-6);
    }

    void theSurfaceComesFromTheInterpolatedPointsAndWeights()
    {
        // The middle point of a biquadratic patch has a quarter of the blend there. At a weight of 3 that is a half.
        const Document scene =
            sceneOf(R"("nodes": [{"id": "p", "type": "patch", "resolution": [3, 3, 1]}], "clips": [{"channels": [
            {"node": "p", "property": "offsets[4].z", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 4}]},
            {"node": "p", "property": "pointWeights[4]", "keys": [{"frame": 0, "value": 1}, {"frame": 10, "value": 5}]}]}])");
        COMPARE_NEAR(samplesOf(scene, 5).places.col(5 * 101 + 50), Vec3(0, 0, 1), 1e-12);
        COMPARE_NEAR(verticesOf(scene, "p", 5).row(2).maxCoeff(), 1, 1e-6);
    }

    void aFillCoversWhatItWindsRoundOnce_data()
    {
        QTest::addColumn<Contour>("contour");
        QTest::addColumn<double>("area");
        QTest::newRow("square") << square << 4.0;
        QTest::newRow("clockwise") << Contour(square.rbegin(), square.rend()) << 4.0;
        QTest::newRow("notched") << Contour{{0, 0}, {2, 0}, {2, 2}, {1, 1}, {0, 2}} << 3.0;
        QTest::newRow("bow tie") << Contour{{0, 0}, {2, 2}, {2, 0}, {0, 2}} << 2.0;
        QTest::newRow("twice round") << Contour{{0, 0}, {2, 0}, {0, 2}, {0, 0}, {2, 0}, {0, 2}} << 2.0;
        QTest::newRow("a line") << Contour{{0, 0}, {2, 1}} << 0.0;
        QTest::newRow("nothing") << Contour() << 0.0;
    }

    void aFillCoversWhatItWindsRoundOnce()
    {
        QFETCH(Contour, contour);
        QFETCH(double, area);
        for (const int divisions : {1, 7}) {
            const Mesh mesh = filledMesh({contour}, FillRule::NonZero, {}, divisions);
            validate(mesh);
            COMPARE_NEAR(areaOf(mesh, 0), area, 1e-6);
        }
    }

    void aStrokeHasRoundEndsAndOverlapsNothing()
    {
        const Mesh framed = filledMesh({square}, FillRule::NonZero, strokeAlong(square, true, 0.5), 1);
        COMPARE_NEAR(areaOf(framed, 0), 1.5 * 1.5, 1e-6);
        COMPARE_NEAR(areaOf(framed, 1), 4 + 8 * 0.25 + pi / 16 - 1.5 * 1.5, 2e-3);
        COMPARE_NEAR(areaOf(filledMesh({}, FillRule::NonZero, strokeAlong({{0, 0}, {3, 4}, {3, 4}}, false, 1), 1), 1),
                     5 + pi / 4, 1e-2);
        // Wider than the shape itself, it leaves no hole.
        COMPARE_NEAR(areaOf(filledMesh({}, FillRule::NonZero, strokeAlong(square, true, 10), 1), 1),
                     4 + 8 * 5 + 25 * pi, 0.6);
    }

    void aFillBendsWithoutCracks()
    {
        // If triangles meet corner to corner, only the rim's edges have no partner.
        const Contour notched{{0, 0}, {2, 0.3}, {2, 2}, {1.1, 1}, {0.2, 1.7}};
        const Mesh mesh = filledMesh({notched}, FillRule::NonZero, {}, 9);
        std::map<std::pair<int, int>, int> uses;
        for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
            ++uses[std::minmax(mesh.indices[at], mesh.indices[at - at % 3 + (at + 1) % 3])];
        }
        double rim = 0;
        for (const auto& [edge, count] : uses) {
            const double length = (mesh.positions.col(edge.first) - mesh.positions.col(edge.second)).norm();
            QVERIFY(length < 0.7);
            rim += count == 1 ? length : 0;
        }
        for (std::size_t index = 0; index < notched.size(); ++index) {
            rim -= (notched[index] - notched[(index + 1) % notched.size()]).norm();
        }
        COMPARE_NEAR(rim, 0, 1e-5);
    }

    void aWeightDrawsAnOutlineToItsPoint()
    {
        const Document scene = sceneOf(R"("nodes": [{"id": "o", "type": "outline", "curve": "bspline", "closed": true,
            "points": [[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]]}], "clips": [{"channels": [
            {"node": "o", "property": "pointWeights[0]", "keys": [{"frame": 0, "value": 1}, {"frame": 10, "value": 4}]}]}])");
        const auto startAt = [&](double frame) {
            return figureOf(scene.node(1), Evaluator(scene, 0).evaluate(frame).of(1).values)[0].knots[0].point;
        };
        COMPARE_NEAR(startAt(0), Vec2(4, 4) / 6, 1e-12);
        COMPARE_NEAR(startAt(10), Vec2(16, 16) / 18, 1e-12);
    }

    void anOutlineFollowsItsKeyedPointsAndHandles()
    {
        const Document scene =
            sceneOf(R"("nodes": [{"id": "o", "type": "outline", "stroke": {"width": 0}, "handles": [2, 2],
            "points": [[0, 0, 0], [1, 0, 0]]}], "clips": [{"channels": [
            {"node": "o", "property": "out[0].y", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 2}]},
            {"node": "o", "property": "in[1].y", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 2}]}]}])");
        // The arch (0, 0), (0, 1), (1, 1), (1, 0) has an area of 3/5.
        const Pose pose = Evaluator(scene, 0).evaluate(5);
        COMPARE_NEAR(areaOf(*surfaceOf(pose, pose.of(1)).mesh, 0), 0.6, 1e-3);
        QCOMPARE(surfaceOf(pose, pose.of(1)).mesh, surfaceOf(pose, pose.of(1)).mesh);
    }

    void aScribbleIsFilledWithinItsBounds()
    {
        Random random;
        Contour scribble(300);
        std::ranges::generate(scribble, [&]() -> Vec2 { return random.vector(1).head<2>(); });
        const Mesh mesh = filledMesh({scribble}, FillRule::NonZero, {}, 1);
        validate(mesh);
        QVERIFY(areaOf(mesh, 0) > 1 && areaOf(mesh, 0) < 4);
    }
};

KEYARC_TEST(SplineTest)
#include "SplineTest.moc"

#include "core/geometry/Figure.h"

#include "core/eval/surface/Surface.h"
#include "core/geometry/FlatMesh.h"
#include "core/pictures/Tracing.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class FigureTest : public QObject {
    Q_OBJECT

    static double areaWithin(const Eigen::Matrix3Xd& points, const std::vector<std::uint32_t>& indices)
    {
        double area = 0;
        for (std::size_t at = 0; at < indices.size(); at += 3) {
            const Vec3 first = points.col(indices[at]);
            area += (points.col(indices[at + 1]) - first).cross(points.col(indices[at + 2]) - first).norm() / 2;
        }
        return area;
    }

private slots:
    void aShapeCoversTheAreaThatGeometryGives_data()
    {
        using std::numbers::pi;
        QTest::addColumn<QByteArray>("fields");
        QTest::addColumn<double>("area");
        const auto row = [](const char* name, const QByteArray& fields, double area) {
            QTest::newRow(name) << fields << area;
        };
        const QByteArray line = R"("type": "outline", "filled": false, "points": [[0, 0, 0], [10, 0, 0]], )";
        const QByteArray frame =
            R"("type": "rectangle", "size": [4, 2, 1], "filled": false, "stroke": {"width": 1, "join": )";
        const QByteArray rings =
            R"("type": "outline", "closed": true, "stroke": {"width": 0}, "handles": [2, 2, 2, 2, 2, 2],
            "starts": [0, 0, 0, 2, 0, 0], "points": [[0, 0, 0], [8, 0, 0], [0, 8, 0], [1, 1, 0], [3, 1, 0], [1, 3, 0]])";
        row("rounded rectangle", R"("type": "rectangle", "size": [4, 2, 1], "cornerRadius": 0.5)", 8 - (4 - pi) / 4);
        row("pill", R"("type": "rectangle", "size": [4, 2, 1], "cornerRadius": 9)", 4 + pi);
        row("hexagon", R"("type": "polygon", "size": [2, 2, 1])", 1.5 * std::sqrt(3));
        row("star", R"("type": "star", "size": [2, 2, 1], "corners": 4, "innerRadius": 0.25)", std::sqrt(0.5));
        row("two contours", rings, 32);
        row("a hole", rings + R"(, "fill": {"rule": "even-odd"})", 30);
        row("mitred", frame + R"("miter"})", 12);
        row("bevelled", frame + R"("bevel"})", 11.5);
        row("round joins", frame + R"("round"})", 11 + pi / 4);
        row("square caps", line + R"("stroke": {"width": 2, "cap": "square"})", 24);
        row("dashes", line + R"("stroke": {"width": 1, "cap": "butt", "dash": 2, "gap": 1})", 7);
        row("shifted dashes", line + R"("stroke": {"width": 1, "cap": "butt", "dash": 2, "gap": 1, "dashOffset": 2})",
            6);
        row("trimmed", line + R"("stroke": {"width": 1, "cap": "butt"}, "trim": {"start": 0.1, "end": 0.4})", 3);
        row("trimmed round a ring", R"("type": "ellipse", "size": [4, 4, 1], "filled": false,
            "stroke": {"width": 0.5, "cap": "butt"}, "trim": {"end": 0.25, "offset": 0.9})",
            pi / 2);
    }

    void aShapeCoversTheAreaThatGeometryGives()
    {
        QFETCH(QByteArray, fields);
        QFETCH(double, area);
        const Pose pose = poseOf(sceneOf(R"("version": 2, "nodes": [{"id": "a", )" + fields + "}]"));
        const Surface surface = surfaceOf(pose, pose.nodes.front());
        COMPARE_NEAR(areaWithin(surface.worldPositions(), surface.mesh->indices), area, 2e-3 * area);
    }

    void aTracedMeshHoldsEveryOpaquePixelAndLittleElse()
    {
        Random random;
        for (int round = 0; round < 6; ++round) {
            constexpr int side = 160;
            std::vector<Vec3> discs(4);
            std::ranges::generate(
                discs, [&] { return Vec3(random.between(20, 140), random.between(20, 140), random.between(8, 30)); });
            Raster raster{side, side, QByteArray(qsizetype{4} * side * side, '\0'), true};
            std::vector<Vec2> opaque;
            for (int at = 0; at < side * side; ++at) {
                const auto [row, column] = std::div(at, side);
                const Vec2 pixel(column + 0.5, row + 0.5);
                if (std::ranges::any_of(discs,
                                        [&](const Vec3& disc) { return (pixel - disc.head<2>()).norm() < disc.z(); })) {
                    raster.rgba[4 * at + 3] = '\xff';
                    opaque.emplace_back(pixel.x() / side - 0.5, 0.5 - pixel.y() / side);
                }
            }
            const auto mesh = tracedMesh(AlphaMap(raster));
            validate(*mesh);
            const FlatMesh flat(*mesh);
            QVERIFY(std::ranges::all_of(opaque, [&](const Vec2& point) {
                return (flat.nearest(point).point.head<2>() - point).norm() < 1e-6;
            }));
            QVERIFY(areaWithin(mesh->positions.cast<double>(), mesh->indices) * side * side
                    < 1.35 * double(opaque.size()));
            QVERIFY(mesh->positions.cols() < 500);
        }
    }
};

KEYARC_TEST(FigureTest)
#include "FigureTest.moc"

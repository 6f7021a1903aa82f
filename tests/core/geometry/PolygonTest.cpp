#include "core/geometry/Polygon.h"

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class PolygonTest : public QObject {
    Q_OBJECT

private slots:
    void theTrianglesOfAStarCoverItOnce()
    {
        Random random;
        for (int trial = 0; trial < 40; ++trial) {
            const int count = 3 + random.below(30);
            const double step = 2 * std::numbers::pi / count;
            const Quat turn = random.rotation();
            std::vector<Vec3> corners;
            corners.reserve(count);
            for (int corner = 0; corner < count; ++corner) {
                corners.push_back(turn * Vec3(std::cos(corner * step), std::sin(corner * step), 0)
                                  * random.between(0.1, 1));
            }
            double area = 0; // Of the wedges about the centre.
            for (int corner = 0; corner < count; ++corner) {
                area += corners[corner].norm() * corners[(corner + 1) % count].norm() * std::sin(step) / 2;
            }
            const std::vector<int> triangles = triangulate(corners);
            QCOMPARE(std::ssize(triangles), 3 * (count - 2));
            for (std::size_t first = 0; first < triangles.size(); first += 3) {
                const Vec3& start = corners[triangles[first]];
                area -= (corners[triangles[first + 1]] - start).cross(corners[triangles[first + 2]] - start).norm() / 2;
            }
            COMPARE_NEAR(area, 0, 1e-12);
        }
    }

    void aTangleStillGivesAllItsTriangles()
    {
        Random random;
        std::vector<Vec3> corners(40);
        std::ranges::generate(corners, [&] { return random.vector(1); });
        QCOMPARE(triangulate(corners).size(), 3 * 38);
    }

    void aConvexOneIsAFan()
    {
        QCOMPARE(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}),
                 (std::vector{0, 1, 2, 0, 2, 3}));
    }
};

KEYARC_TEST(PolygonTest)
#include "PolygonTest.moc"

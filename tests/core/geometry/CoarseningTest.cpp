#include "core/geometry/Coarsening.h"

#include "core/geometry/Primitives.h"
#include "tests/support/Checks.h"

using namespace keyarc;

namespace {

struct Measures {
    double volume = 0;
    double longestEdge = 0;
    Vec3 openness = Vec3::Zero(); ///< The sum of area times normal, which is zero on a closed surface.
};

Measures measuresOf(const Points& positions, const std::vector<std::uint32_t>& indices)
{
    Measures measures;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto corner = [&](int which) { return Vec3(positions.col(indices[first + which]).cast<double>()); };
        measures.volume += corner(0).cross(corner(1)).dot(corner(2)) / 6;
        measures.longestEdge = std::max(measures.longestEdge, (corner(1) - corner(0)).norm());
        measures.openness += (corner(1) - corner(0)).cross(corner(2) - corner(0));
    }
    return measures;
}

} // namespace

class CoarseningTest : public QObject {
    Q_OBJECT

private slots:
    void aCubeStaysClosedAndFineEnoughToBend()
    {
        const Mesh cube = primitives::cube(96);
        const Triangles few = coarsened(cube, 9000);
        QVERIFY(few.indices.size() < cube.indices.size() / 8);
        QCOMPARE(few.parts.front().indexCount, std::ssize(few.indices));
        const Measures measures = measuresOf(cube.positions, few.indices);
        COMPARE_NEAR(measures.volume, 1, 1e-5);
        COMPARE_NEAR(measures.openness, Vec3::Zero(), 1e-6);
        QVERIFY(measures.longestEdge < 0.12);
    }

    void aMeshWithoutAreaIsKept()
    {
        const Mesh dot{.positions = Points::Zero(3, 3), .indices = {0, 1, 2}, .parts = {{0, 3}}};
        QCOMPARE(coarsened(dot, 1).indices, dot.indices);
    }
};

KEYARC_TEST(CoarseningTest)
#include "CoarseningTest.moc"

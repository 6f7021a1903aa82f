#include "core/base/Parallel.h"
#include "core/deform/Deform.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class SkinTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheDefinitionOnAnyNumberOfThreads_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<int>("influences");
        QTest::newRow("one vertex") << 1 << 4;
        QTest::newRow("one influence") << 9 << 1;
        QTest::newRow("eight influences") << 50 << 8;
        QTest::newRow("enough for threads") << 4099 << 4;
    }

    void followsTheDefinitionOnAnyNumberOfThreads()
    {
        QFETCH(int, count);
        QFETCH(int, influences);
        Random random;
        std::vector<Affine> palette(5);
        std::ranges::generate(palette, [&] {
            return Eigen::Translation3d(random.vector(2)) * random.rotation()
                * Eigen::Scaling(Vec3(Vec3::Ones() + random.vector(0.5)));
        });
        const auto anyNumber = [&] { return static_cast<float>(random.between(0, 1)); };
        Mesh mesh{Points::NullaryExpr(3, count, anyNumber), Points::NullaryExpr(3, count, anyNumber)};
        mesh.weights = Eigen::MatrixXf::NullaryExpr(influences, count, anyNumber) / influences;
        mesh.joints =
            decltype(mesh.joints)::NullaryExpr(influences, count, [&] { return std::uint16_t(random.below(5)); });

        limitThreads(1);
        const Vertices alone = skinned(mesh.positions, mesh.normals, mesh, palette);
        for (int vertex = count - 1; vertex >= 0; vertex -= 1 + count / 50) {
            Mat4 blend = Mat4::Zero();
            for (int influence = 0; influence < influences; ++influence) {
                blend += mesh.weights(influence, vertex) * palette[mesh.joints(influence, vertex)].matrix();
            }
            const Mat3 linear = blend.topLeftCorner<3, 3>();
            COMPARE_NEAR(alone.positions.col(vertex).cast<double>(),
                         linear * mesh.positions.col(vertex).cast<double>() + blend.col(3).head<3>(), 1e-5);
            COMPARE_NEAR(alone.normals.col(vertex).cast<double>(),
                         linear.determinant() * linear.inverse().transpose() * mesh.normals.col(vertex).cast<double>(),
                         1e-5);
        }
        limitThreads(4);
        const Vertices shared = skinned(mesh.positions, mesh.normals, mesh, palette);
        QVERIFY(shared.positions == alone.positions && shared.normals == alone.normals);
        QVERIFY(skinned(mesh.positions, {}, mesh, palette).positions == alone.positions);
    }
};

KEYARC_TEST(SkinTest)
#include "SkinTest.moc"

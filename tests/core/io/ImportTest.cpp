#include "core/geometry/Rotation.h"
#include "core/io/gltf/Gltf.h"
#include "core/view/Camera.h"
#include "tests/support/Checks.h"
#include "tests/support/Looks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

GltfBuilder animatedNode(const QString& path, const QString& interpolation, const std::vector<float>& times,
                         const std::vector<float>& values)
{
    GltfBuilder gltf;
    gltf.add("nodes", R"({"name": "n"})");
    gltf.floats("SCALAR", times);
    gltf.floats(path == "rotation" ? "VEC4" : "VEC3", values);
    gltf.add("animations",
             QString(R"({"samplers": [{"input": 0, "output": 1, "interpolation": "%1"}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "%2"}}]})")
                 .arg(interpolation, path));
    return gltf;
}

Document read(const GltfBuilder& gltf)
{
    return readGltf(gltf.file(), {}).document;
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void cubicSplinesFollowTheSpecification()
    {
        Random random;
        for (const int width : {3, 4}) {
            std::vector<float> numbers(6 * width);
            std::ranges::generate(numbers, [&] { return static_cast<float>(random.between(-1, 1)); });
            const Document scene =
                read(animatedNode(width == 4 ? "rotation" : "translation", "CUBICSPLINE", {0.5, 2.5}, numbers));
            const Eigen::MatrixXd rows = Eigen::Map<Eigen::MatrixXf>(numbers.data(), width, 6).cast<double>();
            // The Hermite basis a quarter of the way through two seconds.
            const Eigen::VectorXd value =
                (54 * rows.col(1) + 2 * 9 * rows.col(2) + 10 * rows.col(4) - 2 * 3 * rows.col(3)) / 64;
            const Affine expected = width == 4 ? Affine(toQuat(value)) : Affine(Eigen::Translation3d(Vec3(value)));
            COMPARE_NEAR(worldOf(scene, "n", scene.fps).matrix(), expected.matrix(), 1e-12);
        }
    }

    void keysLandOnWholeFramesAndKeepTheirInterpolation()
    {
        const std::vector<float> values{0, 0, 0, 2, 0, 0, 3, 0, 0};
        const std::vector<float> times{1 / 30.F, 7 / 30.F, 11 / 30.F};
        const Document stepped = read(animatedNode("translation", "STEP", times, values));
        QCOMPARE(stepped.fps, 30.0);
        QCOMPARE(stepped.clips[0]->channels.begin()->second.curve.keys.frames(), std::vector({1.0, 7.0, 11.0}));
        QCOMPARE(worldOf(stepped, "n", 4).translation().x(), 0.0);
        QCOMPARE(worldOf(read(animatedNode("translation", "LINEAR", times, values)), "n", 4).translation().x(), 1.0);
    }

    void aSkinFollowsItsJointsAndNotItsNode()
    {
        const Pose pose = Evaluator(read(skinnedArm()), 0).evaluate(24);
        const Eigen::Matrix3Xd points = surfaceOf(pose, pose.of(4)).worldPositions();
        COMPARE_NEAR(points.col(0), Vec3(-0.5, 0, 0), 1e-6);
        COMPARE_NEAR(points.col(5), Vec3(-2, 2.5, 0), 1e-6);
    }

    void morphsMaterialsAndCamerasAreRead()
    {
        GltfBuilder gltf;
        gltf.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
        gltf.floats("VEC2", {0, 0, 1, 0, 0, 1});
        gltf.add("images", R"({"uri": "gone.png"})");
        gltf.add("textures", R"({"source": 0})");
        gltf.add(
            "materials",
            R"({"pbrMetallicRoughness": {"baseColorFactor": [0.214041, 1, 0, 1], "baseColorTexture": {"index": 0}}})");
        gltf.add("meshes", R"({"weights": [0.5], "extras": {"targetNames": ["Grow"]},
            "primitives": [{"material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "targets": [{"POSITION": 0}]}]})");
        gltf.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1.5707963268, "znear": 0.5}})");
        gltf.add("nodes", R"({"mesh": 0})");
        gltf.add("nodes", R"({"camera": 0})");
        const Loaded loaded = readGltf(gltf.file(), {});
        const Pose pose = Evaluator(loaded.document, 0).evaluate(0);
        QCOMPARE(loaded.warnings, QStringList{"the texture \"gone.png\" is missing"});
        QCOMPARE(loaded.document.labelOf({1, Property::Weights, 0}), "Grow");
        COMPARE_NEAR(vertexBounds(pose).max(), Vec3(1.5, 1.5, 0), 1e-6);
        COMPARE_NEAR(paintIn(loaded.document, loaded.document.node(1)), Vec4(0.5, 1, 0, 1), 1e-5);
        COMPARE_NEAR(cameraOf(pose.of(2), {1, 1}).height, 2, 1e-9);
    }

    void badGltfNamesItsFault_data()
    {
        QTest::addColumn<QByteArray>("good");
        QTest::addColumn<QByteArray>("bad");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QByteArray& good, const QByteArray& bad, const char* cause) {
            QTest::newRow(name) << good << bad << cause;
        };
        row("long accessor", R"("count": 6)", R"("count": 600)", "past the end");
        row("no such mesh", R"("mesh": 0)", R"("mesh": 4)", "mesh 4");
        row("no such target", R"("node": 1)", R"("node": 77)", "node 77");
        row("no such view", R"("bufferView": 1)", R"("bufferView": 91)", "buffer view 91");
        row("extension", R"("asset")", R"("extensionsRequired": ["KHR_gaussian_splatting"], "asset")",
            "KHR_gaussian_splatting");
        row("loop", R"("name": "Hand")", R"("children": [0])", "its own ancestor");
    }

    void badGltfNamesItsFault()
    {
        QFETCH(QByteArray, good);
        QFETCH(QByteArray, bad);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return readGltf(skinnedArm().file().replace(good, bad), {}); }), cause);
    }
};

KEYARC_TEST(ImportTest)
#include "ImportTest.moc"

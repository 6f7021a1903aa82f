#include "core/io/gltf/Gltf.h"
#include "core/view/Navigation.h"
#include "tests/support/WindowDriver.h"

#include <QBuffer>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Ten units across 100 pixels, on black.
Camera frontCamera()
{
    return {Affine(Eigen::Translation3d(0, 0, 10)), true, 10, 0.1, 100, {100, 100}};
}

QColor colorAt(const QImage& picture, double x, double y)
{
    return picture.pixelColor(static_cast<int>(50 + 10 * x), static_cast<int>(50 - 10 * y));
}

Pose posed(const QByteArray& nodes, const QByteArray& more = {})
{
    return Evaluator(sceneOf(more + R"("background": [0, 0, 0], "nodes": [)" + nodes + "]"), 0).evaluate(0);
}

} // namespace

class RendererTest : public QObject {
    Q_OBJECT

private slots:
    void aFlatShapeHasExactlyItsColourFromBothSides()
    {
        const Pose pose = posed(
            R"({"id": "a", "type": "rectangle", "color": [1, 0.4, 0.2], "position": [2, 3, 0], "rotation": [0, 180, 0]})");
        const QImage picture = Renderer().draw({&pose, frontCamera()});
        QCOMPARE(colorAt(picture, 2, 3), QColor(255, 102, 51));
        QCOMPARE(colorAt(picture, 2, -3), QColor(Qt::black));
    }

    void shapesInOnePlaneStackFromAnyAngle()
    {
        Renderer renderer;
        Random random;
        for (int trial = 0; trial < 12; ++trial) {
            const Pose pose = posed(
                R"({"id": "a", "type": "ellipse", "color": [1, 0, 0], "size": [5, 5, 1], "order": )"
                + QByteArray::number(trial % 2 * 2 - 1)
                + R"(}, {"id": "b", "type": "rectangle", "color": [0, 0, 1], "size": [9, 7, 1], "rotation": [0, 0, 33]})");
            const QImage picture = renderer.draw(
                {&pose,
                 Viewpoint{{0, 0, 0}, random.between(-60, 60) + 180 * random.below(2), random.between(-50, 50)}.camera(
                     {100, 100})});
            for (int pixel = 0; pixel < 64; ++pixel) {
                QCOMPARE(picture.pixelColor(46 + pixel % 8, 46 + pixel / 8),
                         QColor(trial % 2 == 1 ? Qt::red : Qt::blue));
            }
        }
    }

    void depthStillDecidesBetweenPlanesAndSolids()
    {
        const Pose pose =
            posed(R"({"id": "near", "type": "rectangle", "color": [1, 0, 0], "position": [0, 0, 1], "size": [8, 1, 1]},
            {"id": "far", "type": "rectangle", "color": [0, 0, 1], "size": [9, 9, 1], "order": 9},
            {"id": "solid", "type": "cube", "color": [0, 1, 0], "position": [2, 0, 3]},
            {"id": "glass", "type": "rectangle", "color": [1, 1, 1], "position": [-2, 0, 2], "opacity": 0.4},
            {"id": "off", "type": "cube", "size": [9, 9, 9], "visible": false})");
        const QImage picture = Renderer().draw({&pose, frontCamera()});
        QCOMPARE(colorAt(picture, 0, 0), QColor(Qt::red));
        QCOMPARE(colorAt(picture, 0, 2), QColor(Qt::blue));
        QCOMPARE(colorAt(picture, -2, 0), QColor(255, 170, 170));
        QVERIFY(colorAt(picture, 2, 0).green() > 150 && colorAt(picture, 2, 0).red() == 0);
    }

    void picturesAreUprightAndKeepTheirAlpha()
    {
        QImage source(8, 8, QImage::Format_ARGB32);
        source.fill(Qt::transparent);
        for (int pixel = 0; pixel < 16; ++pixel) {
            source.setPixelColor(pixel % 4, pixel / 4, Qt::green);
        }
        QBuffer png;
        source.save(&png, "png");
        Renderer renderer;
        for (const QByteArray& file : {png.data(),
                                       QByteArray("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><rect "
                                                  "width='1' height='1' fill='#0f0'/></svg>")}) {
            const Pose pose = posed(
                R"({"id": "a", "type": "image", "image": 0, "size": [8, 8, 1], "order": 1}, {"id": "b", "type": "rectangle", "size": [9, 9, 1], "color": [1, 0, 0]})",
                "\"images\": [{\"data\": \"" + file.toBase64() + "\"}],");
            const QImage picture = renderer.draw({&pose, frontCamera()});
            QCOMPARE(colorAt(picture, -2, 2), QColor(Qt::green));
            QCOMPARE(colorAt(picture, -2, -2), QColor(Qt::red));
        }
    }

    void aLampFallsOffWithDistance()
    {
        const Pose pose = posed(R"({"id": "wall", "type": "cube", "color": [1, 1, 1], "size": [9, 9, 1]},
            {"id": "lamp", "type": "light", "light": "point", "position": [0, 0, 2.5], "color": [1, 0, 0]})",
                                R"("ambient": 0,)");
        const QColor lit = colorAt(Renderer().draw({&pose, frontCamera()}), 0, 0);
        COMPARE_NEAR(srgbToLinear(lit.redF()), 0.25, 0.01);
        QCOMPARE(lit.green(), 0);
    }

    void aSkinnedMeshHasGhostsUnderItsPresentPose()
    {
        Document arm = readGltf(skinnedArm().file(), {}).document;
        arm.scene.setNumber(Property::GhostStep, 24);
        const Evaluator evaluator(arm, 0);
        const Pose pose = evaluator.evaluate(24);
        const auto ghosts = ghostsAround(evaluator, pose, frontCamera());
        Renderer renderer;
        const QImage plain = renderer.draw({&pose, frontCamera()});
        const QImage haunted = renderer.draw({&pose, frontCamera(), ghosts});
        QVERIFY(colorAt(haunted, 0, 3.5).blue() > colorAt(plain, 0, 3.5).blue() + 50);
        QCOMPARE(colorAt(haunted, 0, 1), colorAt(plain, 0, 1));
        QCOMPARE(renderer.draw({&pose, frontCamera()}), plain);
    }

    void aGhostIsShadedFlatOrOnlyAnEdge()
    {
        Renderer renderer;
        const auto drawn = [&](const QByteArray& style) {
            const Evaluator evaluator(
                sceneOf(staged(R"({"id": "a", "type": "sphere", "size": [4, 4, 4]})", steady("a", "position.x", 3),
                               R"("ghosts": {"after": 0, "before": 1, "step": 1, "opacity": 0.4, "style": ")" + style
                                   + R"("},)")),
                0);
            const Pose pose = evaluator.evaluate(0);
            return renderer.draw({&pose, frontCamera(), ghostsAround(evaluator, pose, frontCamera())}, false);
        };
        const QImage solid = drawn("solid");
        QVERIFY(colorAt(solid, -3, 0).blue() > colorAt(solid, -3, 1.85).blue() + 15);
        const QImage silhouette = drawn("silhouette");
        QCOMPARE(colorAt(silhouette, -3, 0).blue(), 102); // Once, though the ball has a front and a back.
        QCOMPARE(colorAt(silhouette, -3, 1.85), colorAt(silhouette, -3, 0));
        const QImage outline = drawn("outline");
        QCOMPARE(colorAt(outline, -3, 0), QColor(Qt::black));
        QCOMPARE(colorAt(outline, -3, 2.05).blue(), 204);
        QCOMPARE(colorAt(outline, -3, 2.35), QColor(Qt::black));
        QVERIFY(colorAt(solid, -1.5, 0) == colorAt(outline, -1.5, 0)
                && colorAt(solid, -1.5, 0) == colorAt(silhouette, -1.5, 0));
    }
};

KEYARC_TEST(RendererTest)
#include "RendererTest.moc"

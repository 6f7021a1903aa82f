#include "core/view/Navigation.h"
#include "tests/widgets/render/Swatch.h"
#include "widgets/render/blur/Accumulation.h"

using namespace keyarc;
using namespace keyarc::test;

class ShadowTest : public QObject {
    Q_OBJECT

    static inline const QByteArray wall =
        R"({"id": "wall", "type": "cube", "color": [1, 1, 1], "size": [10, 10, 1], "position": [0, 0, -0.5]},)";

    [[nodiscard]] QImage drawn(const QByteArray& nodes) const
    {
        const Pose pose = poseOf(sceneOf(staged(nodes, {}, R"("ambient": 0,)")));
        return m_renderer->draw({&pose, cameraOf(*pose.camera(), {200, 200})}, false);
    }

    /// How dark a transparent picture of these nodes is at a point of the floor.
    [[nodiscard]] double floorAt(const Vec3& point, const QByteArray& nodes, const QByteArray& floor) const
    {
        const Pose pose = poseOf(sceneOf(staged(nodes, {}, R"("floor": {)" + floor + "},")));
        const Camera camera = Viewpoint{point, 0, -12, 4}.camera({101, 101});
        const QColor color =
            m_renderer->draw({.pose = &pose, .camera = camera, .transparent = true}, false).pixelColor(50, 50);
        return color.value() == 0 ? color.alphaF() : -1;
    }

    std::unique_ptr<Renderer> m_renderer;

private slots:
    void initTestCase() { m_renderer = std::make_unique<Renderer>(); }
    void cleanupTestCase() { m_renderer.reset(); }

    void aShadowLiesWhereGeometrySays_data()
    {
        QTest::addColumn<QByteArray>("light");
        QTest::addColumn<double>("left"); // The edges of the shadow of a tile from 0 to 2, which is 3 before the wall.
        QTest::addColumn<double>("right");
        QTest::newRow("sun") << sunAt(45) << -3.0 << -1.0;
        QTest::newRow("spot") << QByteArray(R"({"id": "spot", "type": "light", "light": "spot", "spotAngle": 130,
            "position": [3, 0, 7], "intensity": 50})")
                              << -2.25 << 1.25;
        QTest::newRow("the second of two")
            << R"({"id": "dim", "type": "light", "intensity": 0, "rotation": [0, -30, 0]},)" + sunAt(45) << -3.0
            << -1.0;
    }

    void aShadowLiesWhereGeometrySays()
    {
        QFETCH(QByteArray, light);
        QFETCH(double, left);
        QFETCH(double, right);
        const QByteArray tile = R"({"id": "tile", "type": "cube", "size": [2, 2, 0.01], "position": [1, 0, 3]},)";
        const QImage open = drawn(wall + light);
        const QImage shaded = drawn(wall + tile + light);
        for (int step = -45; step < 45; ++step) {
            const double x = step / 10.0 + 0.025;
            if (std::min(std::abs(x - left), std::abs(x - right)) > 0.12 && (x < 0 || x > 2)) {
                COMPARE_NEAR(lightSeenAt(shaded, x).x(), x > left && x < right ? 0 : lightSeenAt(open, x).x(), 0.005);
            }
        }
        QCOMPARE(lightSeenAt(drawn(wall + tile + sunAt(45, R"("shadows": false,)")), -2),
                 lightSeenAt(drawn(wall + sunAt(45)), -2));
    }

    void aSurfaceDoesNotShadowItself()
    {
        const QRect inside(10, 10, 180, 180); // Under a grazing light the filter reaches round the rim.
        for (const double degrees : {0, 35, 70, 86}) {
            const QByteArray turned = R"({"id": "turn", "rotation": [0, 0, 40]},)" + wall;
            QCOMPARE(drawn(turned + sunAt(degrees, R"("parent": "turn",)")).copy(inside),
                     drawn(turned + sunAt(degrees, R"("parent": "turn", "shadows": false,)")).copy(inside));
        }
    }

    void aShadowStartsAtTheFootOfASmallThingOnAWideGround()
    {
        const Pose pose = poseOf(sceneOf(staged(
            R"({"id": "ground", "type": "cube", "color": [1, 1, 1], "size": [400, 1, 400], "position": [0, -0.5, 0]},
            {"id": "post", "type": "cube", "size": [0.4, 1, 0.4], "position": [0.2, 0.5, 0]},
            {"id": "sun", "type": "light", "rotation": [-45, 90, 0]})",
            {}, R"("ambient": 0,)")));
        const Camera camera = Viewpoint{{0, 0, 0}, 0, -15, 4}.camera({400, 400});
        const QImage picture = m_renderer->draw({&pose, camera}, false);
        const auto levelAt = [&](double x) {
            const Vec2 pixel = camera.project({x, 0, 0}).value_or(Vec2::Zero());
            return picture.pixelColor(int(pixel.x()), int(pixel.y())).red();
        };
        QCOMPARE(levelAt(-0.15), 0);
        QCOMPARE(levelAt(-0.8), 0);
        QCOMPARE(levelAt(-1.2), 219); // cos 45°
    }

    void aMaskCutsItsShadowAndAFadeThinsIt()
    {
        Swatch swatch;
        swatch.others = wall + sunAt(45);
        swatch.fields = R"("position": [2, 0, 4], "scale": [0.5, 0.5, 1],)";
        swatch.set(Property::Transparency, int(AlphaMode::Mask));
        swatch.material.map(MapSlot::BaseColor) = stripes({Qt::white, Qt::transparent});
        const QImage cut = swatch.drawn(*m_renderer);
        COMPARE_NEAR(lightSeenAt(cut, -3).x(), 0.0, 0.005);
        COMPARE_NEAR(lightSeenAt(cut, -1).x(), std::sqrt(0.5), 0.01);
        swatch.fields += R"("opacity": 0.333,)";
        COMPARE_NEAR(lightSeenAt(swatch.drawn(*m_renderer), -3).x(), std::sqrt(0.5) * 2 / 3, 0.015);
    }

    void aFloorDarkensAsSomethingNearsIt()
    {
        const auto footAt = [](double height) {
            return R"({"id": "foot", "type": "cube", "position": [0, )" + QByteArray::number(height + 0.5) + ", 0]}";
        };
        const Vec3 toe(0, 0, 0.53);
        const double touching = floorAt(toe, footAt(0), R"("shadow": 1)");
        const double lifted = floorAt(toe, footAt(0.1), R"("shadow": 1)");
        const double high = floorAt(toe, footAt(2), R"("shadow": 1)");
        QVERIFY2(touching > lifted + 0.05 && lifted > high + 0.1 && high > 0,
                 qPrintable(QString("%1 %2 %3").arg(touching).arg(lifted).arg(high)));
        COMPARE_NEAR(floorAt({0, 2, 0.53}, footAt(2), R"("shadow": 0.5, "height": 2)"), touching / 2, 0.02);
        QCOMPARE(floorAt({0, 0, 2}, footAt(0), R"("shadow": 1)"), 0);
        QCOMPARE(floorAt(toe, footAt(0), R"("shadow": 0)"), 0);
    }

    void aFloorCatchesTheSunsShadow()
    {
        const QByteArray nodes = R"({"id": "box", "type": "cube", "position": [0, 4, 0]},
            {"id": "sun", "type": "light", "rotation": [-45, 90, 0]})";
        // The sky's 0.25 is left, of 0.25 + cos 45°.
        COMPARE_NEAR(floorAt({-4, 0, 0}, nodes, R"("shadow": 1)"), 1 - std::pow(0.25 / 0.957, 1 / 2.2), 0.01);
        QCOMPARE(floorAt({-2, 0, 0}, nodes, R"("shadow": 1)"), 0);
    }

    void aLensBlursWhatIsOutOfFocus_data()
    {
        QTest::addColumn<QByteArray>("focus");
        QTest::addColumn<int>("method");
        QTest::addColumn<double>("radius");
        // The opening's radius is 0.12, and a pixel is 0.005 wide at a distance of 1: 24 · (1/2 − 1/4) pixels.
        QTest::newRow("behind") << QByteArray(R"("distance": 4)") << int(BlurMethod::Off) << 6.0;
        QTest::newRow("with velocity blur") << QByteArray(R"("distance": 4)") << int(BlurMethod::Velocity) << 6.0;
        QTest::newRow("on the node") << QByteArray(R"("distance": 4, "node": "card")") << int(BlurMethod::Exact) << 0.0;
    }

    void aLensBlursWhatIsOutOfFocus()
    {
        QFETCH(QByteArray, focus);
        QFETCH(int, method);
        QFETCH(double, radius);
        const Document document = sceneOf(R"("background": [0, 0, 0], "nodes": [
            {"id": "card", "type": "rectangle", "color": [1, 1, 1], "position": [-1, 0, -2], "size": [2, 9, 1]},
            {"id": "cam", "type": "camera", "focalLength": 24, "fStop": 0.1, "focus": {)"
                                          + focus + "}}]");
        Shot shot = shotOf(document);
        shot.lens = [](const Pose& pose) { return cameraOf(*pose.camera(), {20, 200}); };
        Progress progress;
        const QImage picture =
            Accumulation(*m_renderer, ShutterSamples(shot, {BlurMethod(method)}, progress, true), {}).complete();
        for (int column = 0; column < 20; ++column) {
            // The share of a disc that lies beyond a chord.
            const double chord = std::clamp((column - 9.5) / std::max(radius, 1e-9), -1.0, 1.0);
            const double share = (std::acos(chord) - chord * std::sqrt(1 - chord * chord)) / std::numbers::pi;
            COMPARE_NEAR(srgbToLinear(picture.pixelColor(column, 100).redF()), share, 0.05);
        }
    }
};

KEYARC_TEST(ShadowTest)
#include "ShadowTest.moc"

#include "core/view/Navigation.h"
#include "tests/widgets/render/Swatch.h"
#include "widgets/render/Lighting.h"
#include "widgets/render/blur/Accumulation.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Unlit, and blended at this alpha.
Swatch veil(const Vec3& color, double alpha)
{
    Swatch swatch;
    swatch.set(Property::Shading, int(ShadingModel::Unlit));
    swatch.set(Property::Transparency, int(AlphaMode::Blend));
    swatch.set(Property::BaseAlpha, alpha);
    swatch.material.values.setVector(Property::BaseColor, color);
    return swatch;
}

/// Smooth, and lit from behind, so that it mirrors nothing.
Swatch pane(const Vec3& color)
{
    Swatch swatch;
    swatch.others = sunAt(180);
    swatch.set(Property::Roughness, 0);
    swatch.material.values.setVector(Property::BaseColor, color);
    swatch.material.setParameter("KHR_materials_transmission/transmissionFactor", 1);
    return swatch;
}

QByteArray wallOf(const QByteArray& color)
{
    return R"(, {"id": "wall", "type": "rectangle", "size": [9, 9, 1], "position": [0, 0, -1], "color": [)" + color
        + "]}";
}

/// In levels of 255, over all channels of all pixels.
int widestGap(const QImage& first, const QImage& second)
{
    const auto levels = [](const QImage& image) {
        return Eigen::Map<const Eigen::ArrayX<uchar>>(image.constBits(), image.sizeInBytes()).cast<int>();
    };
    return (levels(first) - levels(second)).abs().maxCoeff();
}

} // namespace

class BlendingTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QColor middleOf(const Swatch& swatch, bool transparent = false) const
    {
        return swatch.drawn(*m_renderer, {.transparent = transparent}).pixelColor(50, 50).toRgb();
    }

    std::unique_ptr<Renderer> m_renderer;

private slots:
    void initTestCase() { m_renderer = std::make_unique<Renderer>(); }
    void cleanupTestCase() { m_renderer.reset(); }

    void materialsAreMixedInLinearLight_data()
    {
        QTest::addColumn<Vec3>("color");
        QTest::addColumn<double>("alpha");
        QTest::addColumn<QByteArray>("behind");
        QTest::addColumn<QColor>("expected");
        // The sRGB of 0.25, 0.5, 0.6 and 0.75 is 137, 188, 203 and 225.
        QTest::newRow("white over black") << Vec3(1, 1, 1) << 0.5 << QByteArray() << QColor(188, 188, 188);
        QTest::newRow("black over green") << Vec3(0, 0, 0) << 0.4 << wallOf("0, 1, 0") << QColor(0, 203, 0);
        QTest::newRow("red over blue") << Vec3(1, 0, 0) << 0.25 << wallOf("0, 0, 1") << QColor(137, 0, 225);
    }

    void materialsAreMixedInLinearLight()
    {
        QFETCH(Vec3, color);
        QFETCH(double, alpha);
        QFETCH(QByteArray, behind);
        QFETCH(QColor, expected);
        Swatch swatch = veil(color, alpha);
        swatch.others += behind;
        const Document document = swatch.document();
        const Pose pose = poseOf(document);
        for (const bool multisampled : {false, true}) {
            const QImage picture = m_renderer->draw({&pose, cameraOf(*pose.camera(), {100, 100})}, multisampled);
            QCOMPARE(picture.pixelColor(50, 50), expected);
        }
        for (const BlurMethod method : {BlurMethod::Off, BlurMethod::Exact, BlurMethod::Velocity}) {
            Progress progress;
            Accumulation render(*m_renderer, ShutterSamples(shotOf(document), {method, 1}, progress), {});
            QCOMPARE(render.complete().pixelColor(100, 100), expected);
        }
    }

    void flatArtIsMixedInSrgbUnlessTheSceneHasASolid()
    {
        const auto middle = [this](const QByteArray& more) {
            const Pose pose = poseOf(
                sceneOf(staged(R"({"id": "card", "type": "rectangle", "color": [1, 1, 1], "opacity": 0.6})" + more)));
            return m_renderer->draw({&pose, cameraOf(*pose.camera(), {100, 100})}).pixelColor(50, 50).red();
        };
        QCOMPARE(middle({}), 153);
        QCOMPARE(middle(R"(, {"id": "box", "type": "cube", "position": [3, 0, 0]})"), 203);
        // So that the card does not change as the box comes and goes.
        QCOMPARE(middle(R"(, {"id": "box", "type": "cube", "visible": false})"), 203);
    }

    void everyLevelOfFlatColourStaysExactBesideAVeil()
    {
        Swatch swatch = veil(Vec3::Ones(), 0.5);
        swatch.fields = R"("position": [20, 0, 0],)";
        for (int level = 0; level < 256; ++level) {
            const auto [row, column] = std::div(level, 16);
            swatch.others += QString(R"(, {"id": "chip%1", "type": "rectangle", "size": [0.5, 0.5, 1],
                "color": [%2, %2, %2], "position": [%3, %4, 0]})")
                                 .arg(level)
                                 .arg(level / 255.0)
                                 .arg(column / 2.0 - 4.75)
                                 .arg(4.75 - row / 2.0)
                                 .toUtf8();
        }
        const QImage picture = swatch.drawn(*m_renderer);
        for (int level = 0; level < 256; ++level) {
            QCOMPARE(picture.pixelColor(level % 16 * 5 + 2, level / 16 * 5 + 2), QColor(level, level, level));
        }
    }

    void aTransparentPictureKeepsAVeilsOwnColour()
    {
        const Swatch swatch = veil({0.2, 0.6, 1}, 0.6);
        const QImage picture = swatch.drawn(*m_renderer, {.transparent = true});
        QCOMPARE(reinterpret_cast<const QRgb*>(picture.constScanLine(50))[50], qRgba(31, 92, 153, 153));
        QCOMPARE(reinterpret_cast<const QRgb*>(picture.constScanLine(2))[2], 0U);
    }

    void glassTintsWhatIsBehind()
    {
        // It mirrors 4%, and passes the rest by its colour.
        Swatch swatch = pane({1, linearToSrgb(0.5), 0});
        const QColor alone = middleOf(swatch, true);
        QVERIFY(alone.red() > 245 && alone.green() > 170 && alone.green() < 195 && alone.blue() == 0);
        swatch.others += wallOf("1, 1, 1");
        COMPARE_NEAR(lightSeenAt(swatch.drawn(*m_renderer), 0), Vec3(0.96, 0.48, 0), 0.01);
        swatch.material.setParameter("KHR_materials_transmission/transmissionFactor", 0);
        QCOMPARE(middleOf(swatch), QColor(Qt::black));
        COMPARE_NEAR(middleOf(pane(Vec3::Ones()), true).alphaF(), 0.04, 0.005);
    }

    void aFadingSolidStaysBehindWhatIsClear_data()
    {
        QTest::addColumn<double>("glass"); // Its transmission. At 0 it is a black veil that stops a quarter.
        QTest::addColumn<double>("opacity");
        QTest::addColumn<double>("expected");
        for (const double opacity : {1.0, 0.99, 0.5, 0.1}) {
            QTest::addRow("glass, at %g", opacity) << 1.0 << opacity << 0.96 * opacity;
            QTest::addRow("a veil, at %g", opacity) << 0.0 << opacity << 0.75 * opacity;
        }
    }

    /// The swatch leans back, so that its middle is behind all of the card, and its foot in front.
    void aFadingSolidStaysBehindWhatIsClear()
    {
        QFETCH(double, glass);
        QFETCH(double, opacity);
        QFETCH(double, expected);
        Swatch swatch = glass > 0 ? pane(Vec3::Ones()) : veil(Vec3::Zero(), 0.25);
        swatch.fields = R"("rotation": [-30, 0, 0],)";
        swatch.others += R"(, {"id": "card", "position": [0, -3, 1], "scale": [0.1, 0.1, 1], "color": [1, 1, 1]})";
        Document document = swatch.document();
        document.materials.emplace_back(Material{.id = firstMaterial + 1, .fileId = "white"});
        document.materials.back().edit().values.setNumber(Property::Shading, int(ShadingModel::Unlit));
        Node& card = document.editNode(idOf(document, "card"));
        card.type = NodeType::Mesh;
        card.mesh = std::make_shared<Mesh>(swatch.mesh);
        card.materials = {firstMaterial + 1};
        card.values.setNumber(Property::Opacity, opacity);
        const Pose pose = poseOf(document);
        const QImage picture = m_renderer->draw({&pose, cameraOf(*pose.camera(), {100, 100})}, false);
        COMPARE_NEAR(lightSeenAt(picture, 0, -3).x(), expected, 0.01);
    }

    /// A red sheet in front of a blue one, in one mesh and in that order.
    void aBlendedMeshHidesItselfOnlyWhereItsMapIsOpaque()
    {
        Swatch swatch = veil(Vec3::Ones(), 1);
        swatch.material.map(MapSlot::BaseColor) = stripes({Qt::red, QColor(255, 0, 0, 51), Qt::blue, Qt::blue});
        Mesh& mesh = swatch.mesh;
        mesh.positions = mesh.positions.replicate(1, 2).eval();
        mesh.positions.rightCols(4).row(2).setConstant(-1);
        mesh.normals = mesh.normals.replicate(1, 2).eval();
        mesh.uvs = (mesh.uvs / 2).replicate(1, 2).eval();
        mesh.uvs.rightCols(4).array() += 0.5F;
        mesh.indices = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
        mesh.parts = {{.indexCount = 12}};
        const QImage picture = swatch.drawn(*m_renderer);
        COMPARE_NEAR(lightSeenAt(picture, -2), Vec3(1, 0, 0), 0.01);
        QVERIFY(lightSeenAt(picture, 2).z() >= 0.79);
    }

    void glassCastsAThinContactShadow()
    {
        const auto darkness = [](Swatch swatch) {
            swatch.scene += R"("floor": {"shadow": 1, "height": -4},)";
            const Pose pose = poseOf(swatch.document());
            ContactShadows contacts;
            Picture picture{&pose, cameraOf(*pose.camera(), {100, 100})};
            const std::vector<Surface> surfaces{surfaceOf(pose, pose.nodes[0])};
            picture.surfaces = surfaces;
            return -std::log(1.0 - Lighting(picture, contacts).contact->darkness.maxCoeff());
        };
        COMPARE_NEAR(darkness(pane(Vec3::Ones())) / darkness(Swatch()), 0.2, 0.01);
    }

    void nothingElseChangesAsAFadeBegins_data()
    {
        QTest::addColumn<Vec3>("background");
        QTest::addColumn<bool>("transparent");
        QTest::addColumn<double>("floor");
        QTest::newRow("dark") << Vec3(0.16, 0.17, 0.2) << false << 0.0;
        QTest::newRow("pale") << Vec3(0.9, 0.9, 0.85) << false << 0.0;
        QTest::newRow("with a floor") << Vec3(0.9, 0.9, 0.85) << false << 0.6;
        QTest::newRow("transparent") << Vec3(0.5, 0.5, 0.5) << true << 0.6;
    }

    void nothingElseChangesAsAFadeBegins()
    {
        QFETCH(Vec3, background);
        QFETCH(bool, transparent);
        QFETCH(double, floor);
        const auto drawn = [&](const QByteArray& opacity, double shadow, bool withGrid) {
            Document document = sceneOf(staged(R"({"id": "ball", "type": "sphere", "position": [0, 2.2, 0]},
                    {"id": "box", "type": "cube", "position": [0, 0.5, 0]},
                    {"id": "unseen", "type": "cube", "position": [0, 0, 90], "opacity": )"
                                                   + opacity + "}",
                                               steady("ball", "position.x", 1.5),
                                               R"("ghosts": {"before": 1, "after": 1, "step": 1},)"));
            document.scene.setVector(Property::Background, background);
            document.scene.setNumber(Property::FloorShadow, shadow);
            const Evaluator evaluator(document, 0);
            const Pose pose = evaluator.evaluate(0);
            const Camera camera = Viewpoint{Vec3(0, 0.5, 0), 0, -5, 6}.camera({200, 200});
            const std::vector<Ghost> ghosts = withGrid ? std::vector<Ghost>() : ghostsAround(evaluator, pose, camera);
            return m_renderer->draw({&pose, camera, ghosts,
                                     withGrid ? Grid{.normal = 2, .step = 10} : std::optional<Grid>(), false,
                                     transparent},
                                    false);
        };
        QVERIFY(widestGap(drawn("1", floor, false), drawn("0.9", floor, false)) <= 6);
        // Ink is matched over the bare background, so lines that lie on each other match less well.
        QVERIFY(widestGap(drawn("1", 0, true), drawn("0.9", 0, true)) <= 16);
    }
};

KEYARC_TEST(BlendingTest)
#include "BlendingTest.moc"
